// Adapts text to the limits of Excel's cells and sheet names.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace knockon::spreadsheet {

/// In UTF-16 code units.
inline constexpr std::size_t max_cell_length = 32'767;

/// Sets `escaped` to `text` as an ST_Xstring of ECMA-376, which encodes characters that XML lacks
/// as _xHHHH_. Returns false if it had to be truncated to `max_cell_length`.
bool escape_cell_text(std::string_view text, std::string& escaped);

/// Generates valid sheet names that differ in more than letter case.
class SheetNames final {
public:
    /// Returns `title` without forbidden characters, truncated, and numbered if it is in use.
    std::string add_name(std::string_view title);

private:
    std::set<std::wstring> lowercase_names_{L"history"};  // Excel reserves this name.
};

}  // namespace knockon::spreadsheet
