// Writes the CSV through which converted formats enter the row parser.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace knockon::log_readers {

inline void append_csv_field(std::string& out, std::string_view value, char delimiter) {
    const auto needs_quotes = [=](char c) {
        return c == delimiter || c == '"' || c == '\n' || c == '\r';
    };
    if (std::ranges::none_of(value, needs_quotes)) {
        out += value;
        return;
    }
    out += '"';
    for (const char c : value) out.append(c == '"' ? 2 : 1, c);
    out += '"';
}

}  // namespace knockon::log_readers
