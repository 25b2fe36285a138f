#include "sweep/result_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace knockon::host {
namespace {

using Cells = std::vector<std::string>;

bool is_same_value(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

class ResultColumnList final {
public:
    explicit ResultColumnList(std::size_t combinations) : combinations_{combinations} {}

    /// A new column is filled with `default_value`.
    ResultColumn& find_or_add(const Stage& stage, const std::string& name,
                              double default_value = NAN) {
        const std::string qualified_name = stage.name + '.' + name;
        const auto known = std::ranges::find(columns_, qualified_name, &ResultColumn::name);
        if (known != columns_.end()) return *known;
        const auto is_sibling = [&](const ResultColumn& other) {
            return other.name.starts_with(stage.name + '.');
        };
        const auto last = std::find_if(columns_.rbegin(), columns_.rend(), is_sibling);
        const auto position = last == columns_.rend() ? columns_.end() : last.base();
        return *columns_.insert(position,
                                {qualified_name, std::vector(combinations_, default_value)});
    }

    std::vector<ResultColumn> take_columns() { return std::move(columns_); }

private:
    std::size_t combinations_;
    std::vector<ResultColumn> columns_;
};

void add_stage_results(const Stage& stage, std::size_t combination, ResultColumnList& list) {
    for (const Output& output : stage.outputs) {
        if (!output.counted) continue;
        const std::string name =
            &output == stage.outputs.data() ? "rows" : fmt::format("{}.rows", output.port->name);
        list.find_or_add(stage, name).values[combination] = static_cast<double>(output.rows[0]);
    }
    for (const auto& [name, value] : stage.metrics) {
        ResultColumn& result_column = list.find_or_add(stage, name);
        result_column.values[combination] = value;
        result_column.is_score = name.ends_with("f1") || name.ends_with("score");
    }
    for (const auto& [name, amount] : stage.counters) {
        if (amount > 0)
            list.find_or_add(stage, name, 0).values[combination] = static_cast<double>(amount);
    }
}

/// Returns the header row, then one row per combination.
std::vector<Cells> make_cells(const Grid& grid, const std::vector<ResultColumn>& result_columns,
                              std::string (*format_number)(double)) {
    std::vector<Cells> rows(1);
    for (const Axis& axis : grid.get_axes()) rows[0].push_back(axis.key);
    for (const ResultColumn& result_column : result_columns) rows[0].push_back(result_column.name);
    for (std::size_t combination = 0; combination < grid.size(); ++combination) {
        Cells& row = rows.emplace_back();
        for (std::size_t axis = 0; axis < grid.get_axes().size(); ++axis) {
            row.push_back(grid.get_label(combination, axis));
        }
        for (const ResultColumn& result_column : result_columns) {
            const double value = result_column.values[combination];
            row.push_back(std::isnan(value) ? "" : format_number(value));
        }
    }
    return rows;
}

/// A leading apostrophe prevents a spreadsheet from evaluating text as a formula.
std::string escape_csv_field(std::string text) {
    double number = 0;
    const char* const end = text.data() + text.size();
    const bool is_number = std::from_chars(text.data(), end, number).ptr == end;
    if (!std::isfinite(number) || !is_number) {
        if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, 1, '\'');
    }
    if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
    std::string quoted = "\"";
    for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

}  // namespace

bool ResultColumn::is_varying() const {
    return !std::ranges::all_of(values,
                                [&](double each) { return is_same_value(each, values[0]); });
}

std::optional<std::size_t> ResultColumn::find_best_combination() const {
    const auto rank = [](double value) { return std::isfinite(value) ? value : -INFINITY; };
    const auto highest = std::ranges::max_element(values, {}, rank);
    if (!std::isfinite(*highest)) return std::nullopt;
    return highest - values.begin();
}

std::vector<ResultColumn> collect_result_columns(const AffectedStages& affected) {
    ResultColumnList list{affected.size()};
    for (std::size_t combination = 0; combination < affected.size(); ++combination) {
        for (const Stage* stage : affected[combination])
            add_stage_results(*stage, combination, list);
    }
    return list.take_columns();
}

std::vector<ResultColumn> select_informative_columns(
    const std::vector<ResultColumn>& result_columns) {
    std::vector<ResultColumn> selected;
    for (const ResultColumn& result_column : result_columns) {
        const std::string stage = result_column.name.substr(0, result_column.name.find('.') + 1);
        const auto is_duplicate = [&](const ResultColumn& earlier) {
            return earlier.name == stage + "rows" &&
                   std::ranges::equal(earlier.values, result_column.values, is_same_value);
        };
        if (!result_column.is_score && !result_column.is_varying()) continue;
        std::erase_if(selected, is_duplicate);
        selected.push_back(result_column);
    }
    return selected.empty() ? result_columns : selected;
}

std::string format_sweep_csv(const Grid& grid, const std::vector<ResultColumn>& result_columns) {
    std::string text;
    for (Cells& row :
         make_cells(grid, result_columns, [](double n) { return fmt::format("{}", n); })) {
        std::ranges::transform(row, row.begin(), escape_csv_field);
        text += join_strings(row, ",") + '\n';
    }
    return text;
}

std::string format_sweep_table(const Grid& grid, const std::vector<ResultColumn>& result_columns) {
    constexpr std::size_t max_rows = 60;
    if (grid.size() > max_rows) return "";
    std::vector<Cells> rows = make_cells(grid, result_columns, format_rounded);
    // The header has two lines: the stage name, then the rest.
    rows.insert(rows.begin(), rows[0]);
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
        const std::size_t dot = rows[0][column].find('.');
        rows[0][column].erase(dot);
        rows[1][column].erase(0, dot + 1);
        std::size_t width = 0;
        for (const Cells& row : rows) width = std::max(width, row[column].size());
        for (Cells& row : rows) row[column] = fmt::format("{:>{}}", row[column], width);
    }
    std::string text;
    for (const Cells& row : rows) text += join_strings(row, "  ") + '\n';
    return text;
}

std::string format_best_settings(const Grid& grid,
                                 const std::vector<ResultColumn>& result_columns) {
    std::string text;
    for (const ResultColumn& result_column : result_columns) {
        const std::optional<std::size_t> best = result_column.find_best_combination();
        if (!result_column.is_score || !best) continue;
        const auto tie_count =
            std::ranges::count(result_column.values, result_column.values[*best]);
        text +=
            fmt::format("best {} is {}{} with {}\n", result_column.name,
                        format_rounded(result_column.values[*best]),
                        tie_count > 1 ? fmt::format(" (the first of {} that tie)", tie_count) : "",
                        grid.format_flags(*best));
    }
    return text;
}

std::string format_rounded(double value) {
    const bool is_integral = value == std::round(value) || std::abs(value) >= 1000;
    return is_integral ? fmt::format("{:.0f}", value) : fmt::format("{:.4g}", value);
}

}  // namespace knockon::host
