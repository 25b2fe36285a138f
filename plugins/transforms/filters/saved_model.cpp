#include "saved_model.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <knockon/types.hpp>

namespace knockon::filters {
namespace {

template <class Value>
Value get_field(simdjson::dom::element row, const char* name) {
    Value value{};
    if (row[name].get(value) == simdjson::SUCCESS) return value;
    throw std::invalid_argument{fmt::format("a row has no valid \"{}\"", name)};
}

/// Throws std::invalid_argument unless `row` is a cell of the dependency matrix.
Dependency parse_cell(simdjson::dom::element row, event_log::ActivityIndex& activities) {
    const auto get_activity = [&](const char* name) {
        return activities.intern(Symbol{get_field<std::string_view>(row, name)});
    };
    const auto get_ratio = [&](const char* name, double minimum) {
        const auto value = get_field<double>(row, name);
        if (value >= minimum && value <= 1) return value;
        throw std::invalid_argument{fmt::format("\"{}\" is not between {} and 1", name, minimum)};
    };
    return {.from = get_activity("from"),
            .to = get_activity("to"),
            .count = get_field<std::int64_t>(row, "count"),
            .degree = get_ratio("degree", -1),
            .local = get_ratio("local", 0),
            .global = get_ratio("global", 0),
            .mixed = get_ratio("mixed", 0),
            .parallel = get_field<bool>(row, "parallel")};
}

/// Accepts a JSON array of rows, or JSON Lines.
std::vector<Dependency> parse_cells(const std::string& json, event_log::ActivityIndex& activities) {
    const simdjson::padded_string padded{json};
    simdjson::dom::parser parser;
    simdjson::dom::document_stream documents;
    const auto check_syntax = [](simdjson::error_code error) {
        if (error == simdjson::SUCCESS) return;
        throw std::invalid_argument{
            fmt::format("it is not JSON ({})", simdjson::error_message(error))};
    };
    // A document must fit in one batch, and an array is one document.
    const std::size_t batch_size = std::max(json.size(), simdjson::dom::DEFAULT_BATCH_SIZE);
    check_syntax(parser.parse_many(padded, batch_size).get(documents));

    std::vector<Dependency> cells;
    for (auto result : documents) {
        simdjson::dom::element document;
        check_syntax(result.get(document));
        if (simdjson::dom::array rows; document.get(rows) == simdjson::SUCCESS) {
            for (const simdjson::dom::element row : rows) {
                cells.push_back(parse_cell(row, activities));
            }
        } else {
            cells.push_back(parse_cell(document, activities));
        }
    }
    if (!json.empty() && documents.truncated_bytes() > 0) {
        throw std::invalid_argument{"its JSON is truncated"};
    }
    if (cells.empty()) throw std::invalid_argument{"it has no rows"};
    return cells;
}

}  // namespace

void emit_dependencies(Context context, std::size_t output, std::vector<Dependency> cells,
                       const event_log::ActivityIndex& activities) {
    const std::vector<std::string> names = activities.get_names();
    std::ranges::sort(cells, {}, [&](const Dependency& cell) {
        return std::tie(names[cell.from], names[cell.to]);
    });
    BatchBuilder rows{types::table()};
    rows.table("header").add_row().set("title", "Dependencies between activities");
    for (const Dependency& cell : cells) {
        rows.root()
            .add_row()
            .set("from", activities.get_name(cell.from))
            .set("to", activities.get_name(cell.to))
            .set("count", cell.count)
            .set("degree", cell.degree)
            .set("local", cell.local)
            .set("global", cell.global)
            .set("mixed", cell.mixed)
            .set("parallel", cell.parallel);
        context.emit_if_full(rows, output);
    }
    context.emit(rows, output);
}

std::vector<Dependency> parse_dependencies(const std::string& json, const std::string& path,
                                           event_log::ActivityIndex& activities) {
    try {
        return parse_cells(json, activities);
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error{
            fmt::format("{} is not a DGF model: {}; give the file that a json_sink wrote from a "
                        "dgf_filter's output \"dependencies\"",
                        path, error.what())};
    }
}

}  // namespace knockon::filters
