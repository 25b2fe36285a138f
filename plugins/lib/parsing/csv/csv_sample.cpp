#include "parsing/csv/csv_sample.hpp"

#include <ranges>

#include "parsing/csv/splitter.hpp"
#include "parsing/rows/limits.hpp"

namespace knockon::parsing {

ColumnSample sample_csv_columns(std::string_view rows, const CsvHeader& header) {
    ColumnSample sample;
    const std::size_t width = header.columns.size();
    if (width > max_columns) return sample;
    sample.values.resize(width);
    std::string& text = sample.storage.emplace_back();
    text.reserve(rows.size() + 1 + text_padding);
    text.append(rows).append(1 + text_padding, '\n');
    CsvIndex index;
    split_csv({text.data(), rows.size() + 1}, header.delimiter, index);
    std::string& scratch = sample.storage.emplace_back();
    scratch.reserve(rows.size());

    std::vector<std::string_view> row(width);
    std::size_t first_field = 0;
    for (const std::uint32_t row_end : std::span{index.row_ends}.first(index.rows)) {
        const std::size_t field = std::exchange(first_field, row_end);
        if (row_end - field < width) continue;
        std::size_t start = field == 0 ? 0 : index.field_ends[field - 1] + 1;
        std::size_t value_count = 0;
        for (std::size_t column = 0; column < width; ++column) {
            const std::size_t end = index.field_ends[field + column];
            row[column] = decode_csv_field({&text[start], end - start}, scratch);
            value_count += row[column].empty() ? 0 : 1;
            start = end + 1;
        }
        if (value_count < 2) continue;
        const auto is_name = [&](std::string_view value) {
            return !value.empty() && std::ranges::contains(header.columns, value);
        };
        if (is_name(row.back()) && is_name(row[width - 2])) {
            if (row.back() == header.columns.back() &&
                row[width - 2] == header.columns[width - 2] &&
                row.front().ends_with(header.columns.front())) {
                continue;
            }
            break;
        }
        for (auto [values, value] : std::views::zip(sample.values, row)) values.push_back(value);
        if (sample.values.front().size() * width >= ColumnSample::max_values) break;
    }
    return sample;
}

}  // namespace knockon::parsing
