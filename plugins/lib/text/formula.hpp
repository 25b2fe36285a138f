// Protection against CSV formula injection.
#pragma once

#include <string_view>

namespace knockon::text {

/// Whether `text` starts with =, +, -, @, a tab or a line break, after any apostrophes and then
/// spaces. Writers prepend an apostrophe to such text, and readers remove it from csv_sink's logs.
inline bool looks_like_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ', text.find_first_not_of('\''));
    if (first == std::string_view::npos) return false;
    const char c = text[first];
    return c == '=' || c == '+' || c == '-' || c == '@' || c == '\t' || c == '\r' || c == '\n';
}

inline std::string_view remove_formula_guard(std::string_view text) {
    return text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text;
}

}  // namespace knockon::text
