#include "report/comparisons.hpp"

#include "report/figure.hpp"

namespace knockon::visualization {
namespace {

constexpr std::size_t max_drawn_pairs = 6;
constexpr std::size_t max_matched = 6;
constexpr std::size_t max_unmatched = 3;  // Per side.

/// Selects the first matches of each kind: both graphs, left only, right only.
std::vector<std::uint32_t> select_matches(Table matches, std::uint32_t pair) {
    const auto left = matches.optional<std::int64_t>("left_id");
    const auto right = matches.optional<std::int64_t>("right_id");
    std::array<std::size_t, 3> quotas{max_matched, max_unmatched, max_unmatched};
    std::vector<std::uint32_t> selected;
    for (const std::uint32_t row : matches.rows_of(pair)) {
        std::size_t& remaining = quotas[!left.has(row) ? 2 : !right.has(row) ? 1 : 0];
        if (remaining == 0) continue;
        --remaining;
        selected.push_back(row);
    }
    return selected;
}

bool is_on_both_sides(Table elements, std::uint32_t row) {
    return elements.column<bool>("left")[row] && elements.column<bool>("right")[row];
}

graph::Drawing build_union_drawing(const Batch& batch, std::uint32_t match) {
    const Table nodes = batch.table("nodes");
    const Table edges = batch.table("edges");
    graph::Drawing drawing{.top_down = true};
    for (const std::uint32_t node : nodes.rows_of(match)) {
        const std::string label = graph::format_segment_label(
            {nodes.column<Symbol>("from")[node], nodes.column<Symbol>("to")[node]});
        drawing.nodes.push_back({label, "box", is_on_both_sides(nodes, node) ? 1.0 : 0.0});
    }
    for (const std::uint32_t row : edges.rows_of(match)) {
        graph::Drawing::Edge& edge = drawing.add_edge(edges, row);
        edge.label = " ";  // Lengthens the edge, so that its dash pattern is visible.
        edge.weight = is_on_both_sides(edges, row) ? 0.3 : 0;
    }
    return drawing;
}

void write_match(JsonWriter& json, const Batch& batch, std::uint32_t match) {
    constexpr LayoutLimits limits{12, 20};
    const graph::Drawing drawing = build_union_drawing(batch, match);
    const Excerpt excerpt = extract_excerpt(drawing, limits);
    const auto write_sides = [&](std::string_view name, std::span<const std::uint32_t> indices) {
        const Table elements = batch.table(name);
        json.write_objects(name, indices, [&](std::uint32_t index) {
            const std::uint32_t row = elements.rows_of(match).first + index;
            json.write_member("left", elements.column<bool>("left")[row]);
            json.write_member("right", elements.column<bool>("right")[row]);
        });
    };
    json.write_row_members(batch.table("matches"), match);
    write_sides("nodes", excerpt.node_indices);
    write_sides("edges", excerpt.edge_indices);
    write_figure(json, excerpt.drawing, limits);
}

void write_comparison(JsonWriter& json, const Batch& batch, std::uint32_t row) {
    const auto write_rows = [&](std::string_view name, std::uint32_t parent_row) {
        const Table table = batch.table(name);
        json.write_objects(name, table.rows_of(parent_row), [&](std::uint32_t child_row) {
            json.write_row_members(table, child_row);
        });
    };
    const Table matches = batch.table("matches");
    const RowRange pairs = batch.table("pairs").rows_of(row);
    json.write_row_members(batch.root(), row);
    write_rows("sides", row);
    json.write_objects("pairs", pairs, [&](std::uint32_t pair) {
        json.write_row_members(batch.table("pairs"), pair);
        write_rows("overlaps", pair);
        json.write_member("match_count", matches.rows_of(pair).size());
        const bool is_drawn = pair - pairs.first < max_drawn_pairs;
        json.write_objects("matches",
                           is_drawn ? select_matches(matches, pair) : std::vector<std::uint32_t>{},
                           [&](std::uint32_t match) { write_match(json, batch, match); });
    });
}

}  // namespace

void write_comparisons(JsonWriter& json, ReportInputs& inputs) {
    json.write_array("comparisons", [&] {
        inputs.for_each(InputRole::comparison, [&](const Batch& batch) {
            for (const std::uint32_t row : batch.root().rows()) {
                json.write_value([&] { write_comparison(json, batch, row); });
            }
        });
    });
}

}  // namespace knockon::visualization
