#include "report/segment_graph.hpp"

#include "report/figure.hpp"

namespace knockon::visualization {
namespace {

constexpr LayoutLimits data_limits{SegmentGraph::max_nodes, 90, SIZE_MAX};
constexpr LayoutLimits figure_limits{16, 26};

/// Builds the graph without labels. The origin, if any, has infinite weight.
graph::Drawing build_unlabelled_drawing(const Batch& batch, std::size_t row,
                                        Values<std::int64_t> support) {
    const Table nodes = batch.table("nodes");
    const Table edges = batch.table("edges");
    const auto outliers = nodes.optional<std::int64_t>("outliers");
    const auto origin = batch.root().optional<std::int64_t>("origin").get(row);
    graph::Drawing drawing;
    for (const std::uint32_t node : nodes.rows_of(row)) {
        const bool is_origin = origin == std::ssize(drawing.nodes);
        drawing.nodes.push_back({.weight = is_origin ? HUGE_VAL : double(outliers[node])});
    }
    for (const std::uint32_t edge : edges.rows_of(row)) {
        drawing.add_edge(edges, edge).weight = double(support[edge]);
    }
    return drawing;
}

}  // namespace

SegmentGraph::SegmentGraph(const Batch& batch, std::size_t row) {
    const Table node_table = batch.table("nodes");
    const Table edge_table = batch.table("edges");
    auto support = edge_table.optional<std::int64_t>("cascades");
    if (!support) support = edge_table.optional<std::int64_t>("observed");
    const Excerpt excerpt =
        extract_excerpt(build_unlabelled_drawing(batch, row, support), data_limits);
    total_node_count = node_table.rows_of(row).size();
    total_edge_count = edge_table.rows_of(row).size();

    for (const std::uint32_t index : excerpt.node_indices) {
        const std::uint32_t node = node_table.rows_of(row).first + index;
        nodes.push_back(
            {index,
             {node_table.column<Symbol>("from")[node], node_table.column<Symbol>("to")[node]},
             node_table.optional<std::int64_t>("outliers")[node],
             node_table.optional<std::int64_t>("cases").get(node),
             node_table.optional<double>("excess").get(node)});
    }
    for (const auto [index, drawn_edge] :
         std::views::zip(excerpt.edge_indices, excerpt.drawing.edges)) {
        const std::uint32_t edge = edge_table.rows_of(row).first + index;
        edges.push_back({drawn_edge.source, drawn_edge.target, support.get(edge),
                         edge_table.optional<double>("lag").get(edge)});
    }
}

void SegmentGraph::write(JsonWriter& json, NameDictionary& dictionary,
                         const std::function<void(std::size_t)>& write_extra_members) const {
    json.write_member("node_count", total_node_count);
    json.write_member("edge_count", total_edge_count);
    json.write_objects("nodes", nodes, [&](const Node& node) {
        json.write_member("index", node.index);
        json.write_member("segment", dictionary.intern_segment(node.segment));
        json.write_member("outlier_count", node.outlier_count);
        json.write_member("case_count", node.case_count);
        json.write_member("excess", round_to_thousandths(node.excess));
        if (write_extra_members) write_extra_members(&node - nodes.data());
    });
    json.write_array("edges", [&] {
        for (const Edge& edge : edges) {
            json.write_tuple(edge.source, edge.target, edge.support,
                             round_to_thousandths(edge.lag));
        }
    });
}

void SegmentGraph::write_drawing(JsonWriter& json) const {
    graph::Drawing drawing;
    for (const Node& node : nodes) {
        const std::string label =
            graph::format_segment_label(node.segment) + "\n0,000 cases · 0,000 days";
        drawing.nodes.push_back({label, "box", double(node.outlier_count)});
    }
    double max_support = 3;  // Keeps edges with support 1 thin.
    for (const Edge& edge : edges) {
        max_support = std::max<double>(max_support, edge.support.value_or(0));
    }
    for (const Edge& edge : edges) {
        drawing.edges.push_back({edge.source, edge.target,
                                 edge.support ? " +00 hours \n 000 times \n " : " +00 hours \n ",
                                 edge.support.value_or(0) / max_support});
    }
    write_figure(json, drawing, figure_limits);
}

}  // namespace knockon::visualization
