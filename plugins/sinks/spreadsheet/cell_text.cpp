#include "cell_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <optional>

namespace knockon::spreadsheet {
namespace {

/// The number of UTF-16 code units of the character that starts with the UTF-8 `byte`.
std::size_t count_code_units(unsigned char byte) {
    if (byte >= 0xF0) return 2;
    return (byte & 0xC0U) == 0x80 ? 0 : 1;
}

bool starts_with_escape_sequence(std::string_view text) {
    return text.starts_with("_x") && text.size() >= 6 &&
           text.find_first_not_of("0123456789ABCDEFabcdef", 2) >= 6;
}

/// Removes the first character of `text` and returns its code, if it requires an escape sequence.
std::optional<unsigned> consume_special_character(std::string_view& text) {
    const unsigned char byte = text.front();
    if ((byte < ' ' && byte != '\t' && byte != '\n') || starts_with_escape_sequence(text)) {
        text.remove_prefix(1);
        return byte;
    }
    if (!text.starts_with("\uFFFE") && !text.starts_with("\uFFFF")) return std::nullopt;
    const unsigned code = text.starts_with("\uFFFE") ? 0xFFFE : 0xFFFF;
    text.remove_prefix(3);
    return code;
}

std::string sanitize_sheet_name(std::string_view title, std::size_t max_length) {
    std::string name;
    for (std::size_t length = 0; !title.empty();) {
        const bool is_special = consume_special_character(title).has_value();
        const char byte = is_special ? ' ' : title.front();
        if (!is_special) title.remove_prefix(1);
        length += count_code_units(byte);
        if (length > max_length) break;
        name += std::string_view{"[]:*?/\\\t\n"}.contains(byte) ? ' ' : byte;
    }
    boost::trim_if(name, [](char byte) { return byte == ' ' || byte == '\''; });
    return name.empty() ? "Sheet" : name;
}

}  // namespace

bool escape_cell_text(std::string_view text, std::string& escaped) {
    escaped.clear();
    for (std::size_t length = 0; !text.empty();) {
        const std::optional<unsigned> code = consume_special_character(text);
        length += code ? std::string_view{"_x0000_"}.size() : count_code_units(text.front());
        if (length > max_cell_length) return false;
        if (code) {
            escaped += fmt::format("_x{:04X}_", *code);
        } else {
            escaped += text.front();
            text.remove_prefix(1);
        }
    }
    return true;
}

std::string SheetNames::add_name(std::string_view title) {
    constexpr std::size_t max_name_length = 31;
    const std::locale unicode{"C.UTF-8"};
    for (int number = 1;; ++number) {
        const std::string suffix = number > 1 ? fmt::format(" ({})", number) : "";
        std::string name = sanitize_sheet_name(title, max_name_length - suffix.size()) + suffix;
        const std::wstring wide_name = boost::locale::conv::utf_to_utf<wchar_t>(name);
        if (lowercase_names_.insert(boost::to_lower_copy(wide_name, unicode)).second) return name;
    }
}

}  // namespace knockon::spreadsheet
