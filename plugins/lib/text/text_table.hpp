// Formats rows of text as aligned columns.
#pragma once

#include <string>
#include <vector>

namespace knockon::text {

using TextRow = std::vector<std::string>;

/// Returns one line for each row. All rows must have the same cell count. The first column is
/// left-aligned and the others are right-aligned.
std::vector<std::string> align_columns(const std::vector<TextRow>& rows);

}  // namespace knockon::text
