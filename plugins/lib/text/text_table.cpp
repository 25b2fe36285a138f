#include "text/text_table.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace knockon::text {

std::vector<std::string> align_columns(const std::vector<TextRow>& rows) {
    std::vector<std::string> lines(rows.size());
    for (std::size_t column = 0; column < rows[0].size(); ++column) {
        std::size_t width = 0;
        for (const TextRow& row : rows) width = std::max(width, row[column].size());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            lines[row] += column == 0 ? fmt::format("{:<{}}", rows[row][column], width)
                                      : fmt::format("  {:>{}}", rows[row][column], width);
        }
    }
    return lines;
}

}  // namespace knockon::text
