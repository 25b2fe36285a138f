#include "parsing/rows/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knockon::parsing {

bool is_null_time(std::string_view text) {
    constexpr std::string_view markers[] = {"NA",  "N/A",  "n/a",  "#N/A", "NaT",     "NaN",
                                            "nan", "null", "None", "-",    "00000000"};
    return is_null_name(text) || std::ranges::contains(markers, text) ||
           text.starts_with("0000-00-00") || text.starts_with("00.00.0000");
}

std::size_t count_lines(std::string_view text) {
    std::size_t lines = 0;
    char previous = 0;
    for (const char c : text) {
        lines += (c == '\r') | ((c == '\n') & (previous != '\r'));
        previous = c;
    }
    return lines;
}

std::string quote_value(std::string_view value) {
    constexpr std::size_t max_length = 60;
    std::string text = "\"";
    for (const char c : value) {
        const auto byte = static_cast<unsigned char>(c);
        const bool starts_character = (byte & 0xC0) != 0x80;
        if (text.size() > max_length && starts_character) return text + "...\"";
        text += byte < 0x20 || byte == 0x7F ? fmt::format("\\x{:02X}", byte) : std::string(1, c);
    }
    return text + '"';
}

std::string quote_names(std::span<const std::string> names) {
    constexpr std::size_t max_names = 100;
    std::string list;
    for (const std::string& name : names.first(std::min(max_names, names.size()))) {
        list += (list.empty() ? "" : ", ") + quote_value(name);
    }
    return names.empty() ? "none" : names.size() > max_names ? list + ", ..." : list;
}

}  // namespace knockon::parsing
