#include "parsing/csv/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "parsing/csv/splitter.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "text/formula.hpp"

namespace knockon::parsing {
namespace {

constexpr std::size_t max_sample_rows = 100;

struct SampleRow {
    std::vector<std::string> values;
    std::size_t end = 0;

    /// The value count, excluding trailing empty values.
    std::size_t get_nonempty_width() const {
        const auto last = std::find_if(values.rbegin(), values.rend(),
                                       [](const std::string& value) { return !value.empty(); });
        return values.rend() - last;
    }
};

/// The first non-empty rows, each truncated to `max_columns + 1` values.
std::vector<SampleRow> read_sample_rows(std::string_view text, char delimiter) {
    CsvIndex index;
    split_csv(text, delimiter, index);
    std::vector<SampleRow> rows;
    std::size_t field = 0;
    std::size_t start = 0;
    for (std::size_t row = 0; row < index.rows && rows.size() < max_sample_rows; ++row) {
        SampleRow sample;
        for (std::string scratch; field < index.row_ends[row]; ++field) {
            const std::string_view raw = text.substr(start, index.field_ends[field] - start);
            if (sample.values.size() <= max_columns) {
                sample.values.emplace_back(decode_csv_field(raw, scratch));
            }
            start = index.field_ends[field] + 1;
        }
        sample.end = start + text.substr(start - 1).starts_with("\r\n");
        if (sample.get_nonempty_width() > 0) rows.push_back(std::move(sample));
    }
    return rows;
}

CsvHeader make_header(std::span<const SampleRow> rows, std::size_t position, char delimiter) {
    const SampleRow& names = rows[position];
    const auto data_rows = rows.subspan(position + 1);
    CsvHeader header{delimiter, names.values, names.values.size(), names.end, position};
    for (std::size_t column = 1; column < header.columns.size(); ++column) {
        const auto has_value = [&](const SampleRow& row) {
            return column < row.values.size() && !row.values[column].empty();
        };
        if (header.columns[column].empty() && std::ranges::any_of(data_rows, has_value)) {
            header.columns[column] = format_unnamed_column(column);
        }
    }
    while (header.columns.back().empty()) header.columns.pop_back();
    header.has_formula_guards = header.columns.size() > 1 &&
                                header.columns[0] == "case:concept:name" &&
                                header.columns[1] == "concept:name";
    if (header.has_formula_guards) {
        for (std::string& name : header.columns)
            name = std::string{text::remove_formula_guard(name)};
    }

    const auto matches_first_row = [&](const SampleRow& row) {
        return row.values.size() == data_rows.front().values.size() &&
               row.get_nonempty_width() <= header.columns.size();
    };
    if (!data_rows.empty() && std::ranges::all_of(data_rows, matches_first_row)) {
        header.width = std::max(header.columns.size(), data_rows.front().values.size());
    }
    return header;
}

/// A higher score means that the row is more likely the header.
auto score_header(std::span<const SampleRow> rows, std::size_t position,
                  const ByRole<std::string>& configured_names) {
    const SampleRow& row = rows[position];
    const ColumnSelection selection = select_columns(row.values, configured_names);
    const bool complete = selection[Role::case_id] && selection[Role::activity];
    if (complete) return std::tuple{true, false, false, std::size_t{0}};

    const bool next_has_same_width =
        position + 1 == rows.size() || rows[position + 1].values.size() == row.values.size();
    const bool has_role = selection[Role::time] || selection[Role::case_id];
    return std::tuple{false, next_has_same_width && row.get_nonempty_width() > 1,
                      has_role && next_has_same_width, row.get_nonempty_width()};
}

}  // namespace

std::string format_unnamed_column(std::size_t column) {
    return fmt::format("column {}", column + 1);
}

std::optional<CsvHeader> find_csv_header(std::string_view start, std::optional<char> delimiter,
                                         const ByRole<std::string>& configured_names) {
    std::string padded{start};
    padded.append(1 + text_padding, '\n');
    const std::string_view text{padded.data(), start.size() + 1};

    std::optional<CsvHeader> best;
    std::tuple<bool, bool, bool, std::size_t> best_score;
    for (const char candidate : delimiter ? std::string(1, *delimiter) : ",;\t|") {
        const std::vector<SampleRow> rows = read_sample_rows(text, candidate);
        for (std::size_t position = 0; position < rows.size(); ++position) {
            const auto score = score_header(rows, position, configured_names);
            if (best && score <= best_score) continue;
            best = make_header(rows, position, candidate);
            best->bytes = std::min(best->bytes, start.size());
            best_score = score;
            if (std::get<0>(score)) return best;
        }
    }
    return best;
}

}  // namespace knockon::parsing
