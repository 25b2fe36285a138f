// Reduces a graph to a subgraph that is legible and fast to lay out.
#pragma once

#include "graph/drawing.hpp"

namespace knockon::visualization {

struct LayoutLimits {
    std::size_t max_nodes;
    std::size_t max_edges;
    /// The sum over all edges of the ranks that they span. It bounds the layout time.
    std::size_t max_rank_span = 400;
};

/// A process model is useful only if complete, so its limits allow a layout time of 1 to 2 s.
inline constexpr LayoutLimits diagram_limits{400, 600, 3000};

struct Excerpt {
    graph::Drawing drawing;
    /// The index in the original graph of each node and edge of `drawing`.
    std::vector<std::uint32_t> node_indices;
    std::vector<std::uint32_t> edge_indices;
};

/// Selects the nodes with the highest weights. Among their edges, each node's heaviest incoming
/// edge has priority, to keep the graph connected. Preserves order, and appends the numbers of
/// selected and original nodes and edges to the title if they differ.
Excerpt extract_excerpt(const graph::Drawing& graph, LayoutLimits limits);

}  // namespace knockon::visualization
