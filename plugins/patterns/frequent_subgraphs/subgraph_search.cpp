#include "frequent_subgraphs/subgraph_search.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "storage/sort_distinct.hpp"

namespace knockon::patterns {

SubgraphSearch::SubgraphSearch(std::span<const graph::SegmentGraph> graphs, std::size_t min_support)
    : min_support_{min_support} {
    std::map<SegmentEdge, std::vector<std::size_t>> supporting_graphs;
    for (std::size_t index = 0; index < graphs.size(); ++index) {
        const auto& [id, nodes, edges] = graphs[index];
        for (const auto [source, target] : edges) {
            std::vector<std::size_t>& graph_indices =
                supporting_graphs[{nodes[source], nodes[target]}];
            if (graph_indices.empty() || graph_indices.back() != index)
                graph_indices.push_back(index);
        }
    }
    for (auto& [edge, graph_indices] : supporting_graphs) {
        if (graph_indices.size() < min_support) continue;
        incident_edges_[edge.first].push_back(edges_.size());
        if (edge.second != edge.first) incident_edges_[edge.second].push_back(edges_.size());
        edges_.push_back(edge);
        supporting_graphs_.push_back(std::move(graph_indices));
    }
}

bool SubgraphSearch::for_each_subgraph(std::size_t max_count, const Visit& visit) {
    max_count_ = max_count;
    visited_count_ = 0;
    subgraph_.clear();
    for (first_edge_ = 0; first_edge_ < edges_.size(); ++first_edge_) {
        const Candidate seed{first_edge_, supporting_graphs_[first_edge_]};
        if (!extend_subgraph({&seed, 1}, visit)) return false;
    }
    return true;
}

// A subgraph is extended from its smallest edge. No subgraph is visited twice, because an edge
// becomes a candidate only when the first of its endpoints joins the subgraph.
bool SubgraphSearch::extend_subgraph(std::span<const Candidate> candidates, const Visit& visit) {
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        const auto& [edge, supporting_graphs] = candidates[index];
        // A connected graph with n edges has at least n (n + 1) / 2 connected subgraphs.
        const std::size_t size = subgraph_.size() + 1;
        if (++visited_count_ > max_count_ || size * (size + 1) / 2 > max_count_) return false;

        std::vector<Candidate> next_candidates;
        for (const Candidate& later : candidates.subspan(index + 1)) {
            add_candidate(later.edge, later.supporting_graphs, supporting_graphs, next_candidates);
        }
        const auto [source, target] = edges_[edge];
        std::vector<std::size_t> incident_edges =
            contains_node(source) ? incident_edges_[target] : incident_edges_[source];
        if (subgraph_.empty()) {
            incident_edges.insert(incident_edges.end(), incident_edges_[target].begin(),
                                  incident_edges_[target].end());
            storage::sort_distinct(incident_edges);
        }
        for (const std::size_t other : incident_edges) {
            if (other <= first_edge_) continue;
            if (contains_node(edges_[other].first) || contains_node(edges_[other].second)) continue;
            add_candidate(other, supporting_graphs_[other], supporting_graphs, next_candidates);
        }

        subgraph_.push_back(edges_[edge]);
        visit(subgraph_, supporting_graphs);
        if (!extend_subgraph(next_candidates, visit)) return false;
        subgraph_.pop_back();
    }
    return true;
}

void SubgraphSearch::add_candidate(std::size_t edge, const std::vector<std::size_t>& edge_graphs,
                                   std::span<const std::size_t> supporting_graphs,
                                   std::vector<Candidate>& candidates) const {
    std::vector<std::size_t> common;
    std::ranges::set_intersection(edge_graphs, supporting_graphs, std::back_inserter(common));
    if (common.size() >= min_support_) candidates.push_back({edge, std::move(common)});
}

bool SubgraphSearch::contains_node(Segment node) const {
    return std::ranges::any_of(subgraph_, [&](const SegmentEdge& edge) {
        return edge.first == node || edge.second == node;
    });
}

std::size_t find_min_support(std::span<const graph::SegmentGraph> graphs, std::size_t lower_bound,
                             std::size_t max_count) {
    const auto exceeds_max_count = [&](std::size_t support) {
        return !SubgraphSearch{graphs, support}.for_each_subgraph(max_count, [](auto, auto) {});
    };
    if (!exceeds_max_count(lower_bound)) return lower_bound;
    return *std::ranges::partition_point(std::views::iota(lower_bound + 1, graphs.size() + 1),
                                         exceeds_max_count);
}

}  // namespace knockon::patterns
