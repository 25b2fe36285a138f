#include "comparison_input.hpp"

namespace knockon::evaluation {
namespace {

void add_outliers(ComparisonInput& side, const Batch& batch) {
    const SegmentRows rows{batch};
    const auto scores = rows.table.column<double>("score");
    for (const std::uint32_t row : rows.rows()) {
        side.outliers[rows.segment(row)].emplace_back(rows.starts[row], scores[row]);
        side.segments.try_emplace(rows.segment(row), ComparisonInput::DominantGroup{0, 0});
    }
}

void join_members(const Batch& batch, std::size_t first_group, OutlierJoin& outlier_join) {
    const graph::GraphRows rows{batch};
    const schemas::OutlierColumns members{rows.members};
    for (const std::uint32_t row : rows.get_rows()) {
        for (const std::uint32_t node : rows.nodes.rows_of(row)) {
            for (const std::uint32_t member : rows.members.rows_of(node)) {
                schemas::OutlierRow outlier = members.get_row(member);
                outlier.segment = rows.get_segment(node);
                outlier_join.add(batch.input(), outlier, first_group + row);
            }
        }
    }
}

void add_graph(ComparisonInput& side, const graph::GraphRows& rows, std::uint32_t row) {
    for (const std::uint32_t node : rows.nodes.rows_of(row)) {
        const ComparisonInput::DominantGroup candidate{
            static_cast<std::uint32_t>(side.graphs.size()), rows.outliers[node]};
        ComparisonInput::DominantGroup& dominant =
            side.segments.try_emplace(rows.get_segment(node), candidate).first->second;
        if (candidate.outlier_count > dominant.outlier_count) dominant = candidate;
    }
    const graph::SegmentGraph& graph = side.graphs.emplace_back(rows.read_graph(row));
    for (const auto [source, target] : graph.edges) {
        ++side.links[{graph.nodes[source], graph.nodes[target]}];
    }
    side.labelled_graphs.push_back(graph::make_labelled_graph(graph));
}

}  // namespace

void ComparisonInput::add(const Batch& batch) {
    row_count += batch.size();
    if (batch.is(types::outliers())) return add_outliers(*this, batch);
    const graph::GraphRows rows{batch};
    for (const std::uint32_t row : rows.get_rows()) add_graph(*this, rows, row);
}

void join_outliers(const Batch& batch, std::size_t first_group, OutlierJoin& outlier_join) {
    if (batch.is(types::cascades())) join_members(batch, first_group, outlier_join);
    if (!batch.is(types::outliers())) return;
    const schemas::OutlierColumns outliers{batch.root()};
    for (const std::uint32_t row : batch.root().rows()) {
        outlier_join.add(batch.input(), outliers.get_row(row), 0);
    }
}

}  // namespace knockon::evaluation
