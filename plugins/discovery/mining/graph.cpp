#include "mining/graph.hpp"

#include <algorithm>
#include <limits>

namespace knockon::discovery {
namespace {

std::vector<Activity> compute_postorder(const Graph& graph) {
    std::vector<Activity> postorder;
    std::vector<bool> visited(graph.size());
    std::vector<std::size_t> next_edge_index(graph.size());
    std::vector<Activity> path;
    const auto visit = [&](Activity activity) {
        if (!visited[activity]) path.push_back(activity);
        visited[activity] = true;
    };
    for (Activity root = 0; root < graph.size(); ++root) {
        visit(root);
        while (!path.empty()) {
            const Activity current = path.back();
            if (next_edge_index[current] < graph.successors[current].size()) {
                visit(graph.successors[current][next_edge_index[current]++]);
            } else {
                postorder.push_back(current);
                path.pop_back();
            }
        }
    }
    return postorder;
}

}  // namespace

bool Graph::has_edge(Activity from, Activity to) const {
    return std::ranges::binary_search(successors[from], to);
}

Graph build_graph(const event_log::DirectlyFollows& counts, double noise_threshold) {
    const auto pairs = counts.get_pairs();
    std::vector<std::int64_t> max_outgoing_counts;
    std::int64_t max_start_count = 0;
    for (const auto& activity_counts : counts.get_activity_counts()) {
        max_outgoing_counts.push_back(activity_counts.ends);
        max_start_count = std::max(max_start_count, activity_counts.starts);
    }
    for (const auto& pair : pairs) {
        max_outgoing_counts[pair.from] = std::max(max_outgoing_counts[pair.from], pair.count);
    }

    Graph graph;
    graph.successors.resize(max_outgoing_counts.size());
    for (const auto& pair : pairs) {
        if (pair.count > noise_threshold * max_outgoing_counts[pair.from]) {
            graph.successors[pair.from].push_back(pair.to);
        }
    }
    for (const auto& activity_counts : counts.get_activity_counts()) {
        graph.starts.push_back(activity_counts.starts > noise_threshold * max_start_count);
        graph.ends.push_back(activity_counts.ends > 0);
    }
    return graph;
}

ReducedGraphs::ReducedGraphs(const Variants& log, const Graph& graph)
    : graph_{graph}, bypass_edges_(graph.size()) {
    const Activity boundary = graph.size();
    for (std::size_t variant = 0; variant < log.size(); ++variant) {
        const Sequence trace = log[variant];
        Activity before = boundary;
        for (std::size_t position = 0; position < trace.size(); ++position) {
            const Activity after = position + 1 < trace.size() ? trace[position + 1] : boundary;
            if (after == trace[position]) continue;
            bypass_edges_[trace[position]].emplace(before, after);
            before = trace[position];
        }
    }
}

Graph ReducedGraphs::build_without(Activity removed) const {
    const Activity boundary = graph_.size();
    Graph graph = graph_;
    for (const auto& [before, after] : bypass_edges_[removed]) {
        if (before != boundary && after != boundary) {
            auto& successors = graph.successors[before];
            const auto position = std::ranges::lower_bound(successors, after);
            if (position == successors.end() || *position != after) {
                successors.insert(position, after);
            }
        } else if (after != boundary) {
            graph.starts[after] = true;
        } else if (before != boundary) {
            graph.ends[before] = true;
        }
    }
    graph.successors.erase(graph.successors.begin() + removed);
    graph.starts.erase(graph.starts.begin() + removed);
    graph.ends.erase(graph.ends.begin() + removed);
    for (auto& successors : graph.successors) {
        std::erase(successors, removed);
        for (Activity& successor : successors) successor -= successor > removed ? 1 : 0;
    }
    return graph;
}

// Kosaraju's algorithm.
std::vector<std::uint32_t> find_strong_components(const Graph& graph) {
    std::vector<std::vector<Activity>> predecessors(graph.size());
    for (Activity from = 0; from < graph.size(); ++from) {
        for (const Activity to : graph.successors[from]) predecessors[to].push_back(from);
    }

    constexpr auto unassigned = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> components(graph.size(), unassigned);
    std::uint32_t count = 0;
    for (auto roots = compute_postorder(graph); !roots.empty(); roots.pop_back()) {
        if (components[roots.back()] != unassigned) continue;
        std::vector<Activity> pending{roots.back()};
        while (!pending.empty()) {
            const Activity current = pending.back();
            pending.pop_back();
            if (components[current] != unassigned) continue;
            components[current] = count;
            pending.append_range(predecessors[current]);
        }
        ++count;
    }
    return components;
}

}  // namespace knockon::discovery
