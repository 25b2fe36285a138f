#include "graph/graph_match.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "storage/sort_distinct.hpp"
#include "text/number_text.hpp"

namespace knockon::graph {
namespace {

template <typename Item>
double count_common_items(const std::vector<Item>& a, const std::vector<Item>& b) {
    if (a.size() > b.size()) return count_common_items(b, a);
    return std::ranges::count_if(a,
                                 [&b](Item item) { return std::ranges::binary_search(b, item); });
}

/// One input's graphs, and the indices of the unpaired ones.
struct UnpairedGraphs {
    std::span<const LabelledGraph> graphs;
    std::vector<std::size_t> indices;

    void retain_largest(std::size_t count) {
        std::ranges::stable_sort(indices, std::greater{},
                                 [&](std::size_t index) { return graphs[index].nodes.size(); });
        indices.resize(std::min(indices.size(), count));
    }
};

/// Stores the indices of the remaining graphs in `left` and `right`, in ascending order.
std::vector<GraphPair> pair_equal_graphs(UnpairedGraphs& left, UnpairedGraphs& right) {
    using Graph = std::reference_wrapper<const LabelledGraph>;
    const auto is_less = [](Graph a, Graph b) { return a.get() < b.get(); };
    std::multimap<Graph, std::size_t, decltype(is_less)> unmatched;
    for (const LabelledGraph& graph : right.graphs) unmatched.emplace(graph, unmatched.size());

    std::vector<GraphPair> pairs;
    for (std::size_t index = 0; index < left.graphs.size(); ++index) {
        const auto equal_graph = unmatched.lower_bound(left.graphs[index]);
        if (equal_graph == unmatched.end() || equal_graph->first.get() != left.graphs[index]) {
            left.indices.push_back(index);
            continue;
        }
        pairs.push_back({index, equal_graph->second, {1, 1, 1}});
        unmatched.erase(equal_graph);
    }
    for (const auto& [graph, index] : unmatched) right.indices.push_back(index);
    std::ranges::sort(right.indices);
    return pairs;
}

std::vector<GraphPair> find_overlapping_pairs(const UnpairedGraphs& left,
                                              const UnpairedGraphs& right) {
    std::map<LabelledGraph::Node, std::vector<std::size_t>> graphs_by_node;
    for (std::size_t position = 0; position < right.indices.size(); ++position) {
        for (const auto node : right.graphs[right.indices[position]].nodes) {
            graphs_by_node[node].push_back(position);
        }
    }
    std::vector<GraphPair> pairs;
    for (const std::size_t index : left.indices) {
        std::vector<std::size_t> positions;
        for (const auto node : left.graphs[index].nodes) {
            positions.insert(positions.end(), graphs_by_node[node].begin(),
                             graphs_by_node[node].end());
        }
        storage::sort_distinct(positions);
        for (const std::size_t position : positions) {
            pairs.push_back({index, right.indices[position], {}});
        }
        if (pairs.size() <= max_overlapping_pairs) continue;
        throw std::runtime_error{
            fmt::format("more than {} pairs of unequal graphs share a segment, which exceeds the "
                        "limit for one-to-one matching; score patterns instead of cascades",
                        text::format_integer(max_overlapping_pairs))};
    }
    for (GraphPair& pair : pairs) {
        pair.similarity = compute_similarity(left.graphs[pair.left], right.graphs[pair.right]);
    }
    return pairs;
}

void pair_greedily(const UnpairedGraphs& left, const UnpairedGraphs& right,
                   std::vector<GraphPair>& pairs) {
    std::vector<GraphPair> candidates = find_overlapping_pairs(left, right);
    std::ranges::stable_sort(candidates, std::greater{},
                             [](const GraphPair& pair) { return pair.similarity.f1; });
    std::vector<bool> left_paired(left.graphs.size());
    std::vector<bool> right_paired(right.graphs.size());
    for (const GraphPair& pair : candidates) {
        if (left_paired[pair.left] || right_paired[pair.right]) continue;
        left_paired[pair.left] = true;
        right_paired[pair.right] = true;
        pairs.push_back(pair);
    }
}

}  // namespace

LabelledGraph make_labelled_graph(const SegmentGraph& graph) {
    LabelledGraph result;
    result.nodes.reserve(graph.nodes.size());
    result.edges.reserve(graph.edges.size());
    for (const Segment node : graph.nodes) result.nodes.push_back(node.key());
    for (const auto [source, target] : graph.edges) {
        result.edges.emplace_back(result.nodes[source], result.nodes[target]);
    }
    storage::sort_distinct(result.nodes);
    storage::sort_distinct(result.edges);
    return result;
}

Similarity compute_similarity(const LabelledGraph& a, const LabelledGraph& b) {
    const double nodes = count_common_items(a.nodes, b.nodes);
    if (nodes == 0) return {};
    const double all_nodes = a.nodes.size() + b.nodes.size();
    const double all_edges = a.edges.size() + b.edges.size();
    return {.node_f1 = 2 * nodes / all_nodes,
            .f1 = 2 * (nodes + count_common_items(a.edges, b.edges)) / (all_nodes + all_edges),
            .mcs = nodes / static_cast<double>(std::max(a.nodes.size(), b.nodes.size()))};
}

GraphMatch match_graphs(std::span<const LabelledGraph> left, std::span<const LabelledGraph> right,
                        std::optional<std::size_t> max_unequal_graphs) {
    if (left.empty() && right.empty()) return {{}, {1, 1, 1}};
    UnpairedGraphs lefts{left, {}};
    UnpairedGraphs rights{right, {}};
    GraphMatch match{pair_equal_graphs(lefts, rights), {}};
    if (max_unequal_graphs) {
        lefts.retain_largest(*max_unequal_graphs);
        rights.retain_largest(*max_unequal_graphs);
    }
    pair_greedily(lefts, rights, match.pairs);

    Similarity sum;
    for (const GraphPair& pair : match.pairs) {
        sum.node_f1 += pair.similarity.node_f1;
        sum.f1 += pair.similarity.f1;
        sum.mcs += pair.similarity.mcs;
    }
    const double scored_count = left.size() + right.size() - match.pairs.size();
    match.mean = {sum.node_f1 / scored_count, sum.f1 / scored_count, sum.mcs / scored_count};
    return match;
}

}  // namespace knockon::graph
