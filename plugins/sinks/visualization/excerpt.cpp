#include "excerpt.hpp"

#include <fmt/core.h>

#include "text/number_text.hpp"
#include "top_k.hpp"

namespace knockon::visualization {

namespace {

/// Graphviz assigns nodes to ranks and routes an edge through every rank that it spans, so layout
/// time depends on the total span. This estimates the ranks by depth-first search.
std::size_t estimate_rank_span(const graph::Drawing& drawing) {
    std::vector<std::vector<std::uint32_t>> targets(drawing.nodes.size());
    for (const auto& edge : drawing.edges) targets[edge.source].push_back(edge.target);
    std::vector<bool> visited(targets.size());
    std::vector<std::int64_t> height(targets.size(), -1);
    const auto visit = [&](this const auto& self, std::uint32_t node) -> void {
        if (visited[node]) return;
        visited[node] = true;
        std::int64_t max_child_height = -1;
        for (const std::uint32_t target : targets[node]) {
            self(target);
            max_child_height = std::max(max_child_height, height[target]);
        }
        height[node] = max_child_height + 1;
    };
    for (std::uint32_t node = 0; node < targets.size(); ++node) visit(node);
    std::size_t total_span = 0;
    for (const auto& edge : drawing.edges) {
        total_span += std::abs(height[edge.source] - height[edge.target]);
    }
    return total_span;
}

Excerpt select_heaviest_subgraph(const graph::Drawing& graph, LayoutLimits limits) {
    constexpr std::uint32_t no_index = UINT32_MAX;
    Excerpt excerpt{{graph.title, graph.top_down}};
    excerpt.node_indices =
        select_top_k_in_index_order(graph.nodes.size(), limits.max_nodes,
                                    [&](std::uint32_t node) { return graph.nodes[node].weight; });
    std::vector<std::uint32_t> excerpt_indices(graph.nodes.size(), no_index);
    for (const std::uint32_t node : excerpt.node_indices) {
        excerpt_indices[node] = excerpt.drawing.nodes.size();
        excerpt.drawing.nodes.push_back(graph.nodes[node]);
    }

    std::vector<std::uint32_t> induced_edges;
    std::vector<std::uint32_t> heaviest_incoming(graph.nodes.size(), no_index);
    for (std::uint32_t i = 0; i < graph.edges.size(); ++i) {
        const graph::Drawing::Edge& edge = graph.edges[i];
        if (excerpt_indices[edge.source] == no_index || excerpt_indices[edge.target] == no_index) {
            continue;
        }
        induced_edges.push_back(i);
        std::uint32_t& heaviest = heaviest_incoming[edge.target];
        if (heaviest == no_index || edge.weight > graph.edges[heaviest].weight) heaviest = i;
    }
    const auto get_priority = [&](std::uint32_t i) {
        const graph::Drawing::Edge& edge = graph.edges[induced_edges[i]];
        return std::pair{heaviest_incoming[edge.target] == induced_edges[i], edge.weight};
    };
    for (const std::uint32_t i :
         select_top_k_in_index_order(induced_edges.size(), limits.max_edges, get_priority)) {
        excerpt.edge_indices.push_back(induced_edges[i]);
        auto& edge = excerpt.drawing.edges.emplace_back(graph.edges[induced_edges[i]]);
        edge.source = excerpt_indices[edge.source];
        edge.target = excerpt_indices[edge.target];
    }
    return excerpt;
}

}  // namespace

Excerpt extract_excerpt(const graph::Drawing& graph, LayoutLimits limits) {
    Excerpt excerpt = select_heaviest_subgraph(graph, limits);
    while (estimate_rank_span(excerpt.drawing) > limits.max_rank_span) {
        limits.max_edges = excerpt.edge_indices.size() * 9 / 10;
        excerpt = select_heaviest_subgraph(graph, limits);
    }
    if (excerpt.node_indices.size() < graph.nodes.size() ||
        excerpt.edge_indices.size() < graph.edges.size()) {
        excerpt.drawing.title += fmt::format(
            " (showing {} of {} and {} of {})", excerpt.node_indices.size(),
            text::format_count(std::ssize(graph.nodes), "node"), excerpt.edge_indices.size(),
            text::format_count(std::ssize(graph.edges), "edge"));
    }
    return excerpt;
}

}  // namespace knockon::visualization
