#include "graph/graphs.hpp"

#include <fmt/core.h>

namespace knockon::graph {

GraphRows::GraphRows(const Batch& batch)
    : graphs{batch.root()},
      nodes{batch.table("nodes")},
      edges{batch.table("edges")},
      members{batch.table("members")},
      ids{graphs.column<std::int64_t>("id")},
      from{nodes.column<Symbol>("from")},
      to{nodes.column<Symbol>("to")},
      outliers{nodes.optional<std::int64_t>("outliers")},
      sources{edges.column<std::int64_t>("source")},
      targets{edges.column<std::int64_t>("target")} {}

SegmentGraph GraphRows::read_graph(std::size_t row) const {
    SegmentGraph graph{ids[row], {}, {}};
    for (const std::uint32_t node : nodes.rows_of(row)) graph.nodes.push_back(get_segment(node));
    const auto check_node_index = [&](std::int64_t node) {
        if (node >= 0 && node < std::ssize(graph.nodes)) return static_cast<std::uint32_t>(node);
        throw std::runtime_error{fmt::format("graph {} has an edge at node {}, but only {} nodes",
                                             graph.id, node, graph.nodes.size())};
    };
    for (const std::uint32_t edge : edges.rows_of(row)) {
        graph.edges.push_back({check_node_index(sources[edge]), check_node_index(targets[edge])});
    }
    return graph;
}

}  // namespace knockon::graph
