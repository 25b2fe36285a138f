// String helpers for the row parsers.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <string_view>

namespace knockon::parsing {

inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}
inline bool is_line_break(char c) {
    return c == '\n' || c == '\r';
}

inline std::string_view trim_blanks(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Whether `text` is empty or the NULL of a database export. "NA" and "null" may be real names.
inline bool is_null_name(std::string_view text) {
    return text.empty() || text == "NULL" || text == "\\N";
}

/// Whether `text` is empty, a null marker of R, pandas or a database, or a date of zeros.
bool is_null_time(std::string_view text);

/// Equivalent to `text.rfind(byte)`, but vectorized.
inline std::size_t find_last(std::string_view text, char byte) {
    const void* found = text.empty() ? nullptr : ::memrchr(text.data(), byte, text.size());
    return found ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

/// Counts the line terminators in `text`: CR, LF or CRLF.
std::size_t count_lines(std::string_view text);

/// Formats `value` for a message: quoted, truncated, with control characters escaped.
std::string quote_value(std::string_view value);

/// Formats up to 100 `names` for a message.
std::string quote_names(std::span<const std::string> names);

}  // namespace knockon::parsing
