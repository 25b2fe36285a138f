#include "report/tables_and_diagrams.hpp"

#include <map>

#include "report/figure.hpp"
#include "report/timeline.hpp"
#include "top_k.hpp"

namespace knockon::visualization {
namespace {

constexpr std::size_t max_table_rows = 1000;
constexpr std::size_t max_removal_totals = 200;
constexpr std::size_t max_diagrams = 20;

void write_rows(JsonWriter& json, storage::RowBuffer& buffer) {
    BatchBuilder first_rows{types::table()};
    buffer.for_each_batch([&](const Batch& batch) {
        const std::uint32_t row_count = std::min(batch.size(), max_table_rows - first_rows.size());
        first_rows.append_headers(batch);
        first_rows.append(batch, row_list({0, row_count}));
    });
    const Batch batch = first_rows.view();
    for (const Text title : batch.table("header").column<Text>("title") | std::views::take(1)) {
        json.write_member("title", title);
    }
    json.write_member("row_count", buffer.get_total_row_count());
    json.write_objects("columns", batch.root().columns(), [&](AnyColumn column) {
        json.write_member("name", column.name());
        json.write_member("type", name_of(column.type()));
        json.write_member("is_attribute", column.is_attribute());
        json.write_array("values", [&] {
            for (const std::uint32_t row : batch.root().rows()) {
                if (!column.visit(row, [&](auto cell) { json.write_value(cell); })) {
                    json.write_null();
                }
            }
        });
    });
}

void write_removal_totals(JsonWriter& json, storage::RowBuffer& removed) {
    using RemovalKey = std::tuple<std::string, std::string, std::string_view>;
    struct Total {
        std::int64_t rows = 0;
        std::int64_t events = 0;
    };
    std::map<RemovalKey, Total> totals_by_key;
    removed.for_each_batch([&](const Batch& batch) {
        const auto levels = batch.root().optional<Text>("removed");
        const auto reasons = batch.root().optional<Text>("reason");
        const auto activities = batch.root().optional<Symbol>("activity");
        const auto events = batch.root().optional<std::int64_t>("events");
        for (const std::uint32_t row : batch.root().rows()) {
            const std::string_view activity = activities.has(row) ? activities[row].text() : "";
            Total& total =
                totals_by_key[RemovalKey{levels[row].view(), reasons[row].view(), activity}];
            ++total.rows;
            total.events += events[row];
        }
    });
    const auto totals = std::ranges::to<std::vector<std::pair<RemovalKey, Total>>>(totals_by_key);
    const auto get_event_count = [&](std::uint32_t i) { return totals[i].second.events; };
    json.write_member("removal_count", totals.size());
    json.write_objects("removals", select_top_k(totals.size(), max_removal_totals, get_event_count),
                       [&](auto i) {
                           const auto& [key, total] = totals[i];
                           json.write_member("removed", std::get<0>(key));
                           json.write_member("reason", std::get<1>(key));
                           json.write_member("activity", std::get<2>(key));
                           json.write_member("rows", total.rows);
                           json.write_member("events", total.events);
                       });
}

}  // namespace

void write_tables(JsonWriter& json, ReportInputs& inputs, const Provenance& provenance) {
    json.write_array("tables", [&] {
        for (ReportInputs::Source& source : inputs.get_sources()) {
            if (source.role != InputRole::table || is_activity_table(source)) continue;
            json.write_value([&] {
                json.write_member("name", source.name);
                json.write_member("is_unfiltered", provenance.is_unfiltered(source.name));
                write_rows(json, source.rows);
                if (source.name.ends_with(".removed")) write_removal_totals(json, source.rows);
            });
        }
    });
}

void write_diagrams(JsonWriter& json, ReportInputs& inputs) {
    std::size_t diagram_count = 0;
    json.write_array("diagrams", [&] {
        inputs.for_each(InputRole::diagram, [&](const Batch& batch) {
            for (const std::uint32_t row : batch.root().rows()) {
                if (++diagram_count > max_diagrams) continue;
                const graph::Drawing drawing = graph::build_drawing(batch, row);
                json.write_value([&] { write_figure(json, drawing, diagram_limits); });
            }
        });
    });
    json.write_member("diagram_count", diagram_count);
}

}  // namespace knockon::visualization
