#include "graph/drawing.hpp"

#include <fmt/core.h>

#include "graph/graphs.hpp"
#include "text/number_text.hpp"
#include "time/time_text.hpp"

namespace knockon::graph {
namespace {

Drawing build_diagram_drawing(const Batch& batch, std::size_t row) {
    const Table nodes = batch.table("nodes");
    const Table edges = batch.table("edges");
    const auto get_text = [](Table table, std::string_view name, std::size_t index) {
        return std::string{table.optional<Text>(name)[index].view()};
    };
    Drawing drawing{get_text(batch.root(), "title", row),
                    batch.root().optional<bool>("top_down")[row]};
    for (const std::uint32_t node : nodes.rows_of(row)) {
        drawing.nodes.push_back({get_text(nodes, "label", node), get_text(nodes, "shape", node),
                                 nodes.optional<double>("weight")[node]});
    }
    for (const std::uint32_t edge : edges.rows_of(row)) {
        Drawing::Edge& drawn_edge = drawing.add_edge(edges, edge);
        drawn_edge.label = get_text(edges, "label", edge);
        drawn_edge.weight = edges.optional<double>("weight")[edge];
    }
    return drawing;
}

std::string format_graph_title(const Batch& batch, std::size_t row) {
    const Table graphs = batch.root();
    std::string title = fmt::format("{} {}", batch.is(types::patterns()) ? "Pattern" : "Cascade",
                                    graphs.column<std::int64_t>("id")[row]);
    if (const auto cascades = graphs.optional<std::int64_t>("cascades").get(row)) {
        title += ", in " + text::format_count(*cascades, "cascade");
    }
    if (const auto start = graphs.optional<Time>("start").get(row)) {
        const std::string timestamp = time::format_iso_time(*start);
        title += ", from " + timestamp.substr(0, timestamp.find('T'));
    }
    return title;
}

Drawing build_graph_drawing(const Batch& batch, std::size_t row) {
    const GraphRows rows{batch};
    Drawing drawing{format_graph_title(batch, row)};
    double max_outlier_count = 1;
    for (const std::uint32_t node : rows.nodes.rows_of(row)) {
        max_outlier_count = std::max<double>(max_outlier_count, rows.outliers[node]);
    }
    for (const std::uint32_t node : rows.nodes.rows_of(row)) {
        std::string label = format_segment_label(rows.get_segment(node));
        if (rows.outliers.has(node)) {
            label += '\n' + text::format_count(rows.outliers[node], "outlier");
        }
        drawing.nodes.push_back({std::move(label), "box", rows.outliers[node] / max_outlier_count});
    }
    const auto support = rows.edges.optional<std::int64_t>("cascades");
    const double cascade_count =
        std::max<double>(rows.graphs.optional<std::int64_t>("cascades")[row], 1);
    for (const std::uint32_t edge : rows.edges.rows_of(row)) {
        Drawing::Edge& drawn_edge = drawing.add_edge(rows.edges, edge);
        drawn_edge.label = support.has(edge) ? text::format_integer(support[edge]) : "";
        drawn_edge.weight = support[edge] / cascade_count;
    }
    return drawing;
}

}  // namespace

Drawing::Edge& Drawing::add_edge(Table edge_table, std::size_t row) {
    const auto get_endpoint = [&](std::string_view name) {
        const std::int64_t node = edge_table.column<std::int64_t>(name)[row];
        if (node >= 0 && node < std::ssize(nodes)) return static_cast<std::uint32_t>(node);
        throw std::runtime_error{fmt::format("an edge refers to node {}, but its graph has {}",
                                             node, text::format_count(std::ssize(nodes), "node"))};
    };
    return edges.emplace_back(Edge{get_endpoint("source"), get_endpoint("target")});
}

std::string format_segment_label(Segment segment) {
    return fmt::format("{}\n→ {}", segment.from.text(), segment.to.text());
}

Drawing build_drawing(const Batch& batch, std::size_t row) {
    return batch.is(types::diagram()) ? build_diagram_drawing(batch, row)
                                      : build_graph_drawing(batch, row);
}

}  // namespace knockon::graph
