#include "pipeline/syntax_error.hpp"

#include <fmt/core.h>

#include <boost/locale/utf.hpp>

#include "base/diagnostics.hpp"

namespace knockon::host {
namespace {

/// Returns the 1-based line of the first byte that is not UTF-8, or 0.
std::size_t find_invalid_utf8_line(std::string_view text) {
    namespace utf = boost::locale::utf;
    std::size_t line = 1;
    for (auto next = text.begin(); next != text.end();) {
        const utf::code_point code_point = utf::utf_traits<char>::decode(next, text.end());
        if (!utf::is_valid_codepoint(code_point)) return line;
        line += code_point == '\n' ? 1 : 0;
    }
    return 0;
}

/// Returns the offset of `position`, whose column counts code points.
std::size_t find_byte_offset(std::string_view text, toml::source_position position) {
    std::size_t offset = text.starts_with("\uFEFF") ? 3 : 0;
    for (toml::source_position current{1, 1}; offset < text.size(); ++offset) {
        if ((text[offset] & 0xC0) == 0x80) continue;
        if (current >= position) break;
        current = text[offset] == '\n' ? toml::source_position{current.line + 1, 1}
                                       : toml::source_position{current.line, current.column + 1};
    }
    return offset;
}

/// `before` is the line up to the error, and `rest` is the text from there on.
std::string describe_cause(std::string_view before, std::string_view rest,
                           std::string_view description) {
    if (rest.starts_with("```")) return "``` is a Markdown code fence; delete the line";
    for (const std::string_view quote : {"“", "”", "„", "‘", "’", "«", "»"}) {
        if (rest.starts_with(quote)) {
            return fmt::format("{} is a typographic quotation mark; replace it with \"", quote);
        }
    }
    if (description.contains("escape") || description.contains("unicode scalar")) {
        return R"(a backslash in double quotes starts an escape sequence; write a path with /, )"
               R"(or in single quotes: 'logs\orders.csv')";
    }
    if (!rest.empty() && (rest[0] & 0x80) != 0) {
        return describe_non_ascii_character(rest) + " is allowed only in quotes and comments";
    }
    if ((before.ends_with('\r') && !rest.starts_with('\n')) ||
        (rest.starts_with('\r') && !rest.starts_with("\r\n"))) {
        return "a line ends with CR, and others with LF; save the file with one kind of line end";
    }
    const bool is_after_digit = !before.empty() && before.back() >= '0' && before.back() <= '9';
    if (is_after_digit && rest.starts_with(',')) return "write a decimal point, not a comma";
    if (before.contains('=') && !before.contains('"') && !before.contains('\'')) {
        return fmt::format(R"({}; text and durations need quotes, as in "7d", and true and false )"
                           "are lowercase",
                           description);
    }
    return std::string{description};
}

}  // namespace

std::string describe_syntax_error(std::string_view text, const toml::parse_error& error) {
    if (text.contains('\0')) {
        return "this is not TOML in UTF-8: it has NUL bytes, as UTF-16 does (\"Unicode\" in "
               "Notepad, > in Windows PowerShell); save it as UTF-8";
    }
    if (const std::size_t line = find_invalid_utf8_line(text)) {
        return fmt::format(
            "this is not TOML in UTF-8: line {} has another encoding, such as Windows-1252; save "
            "the file as UTF-8",
            line);
    }
    const std::size_t offset = find_byte_offset(text, error.source().begin);
    const std::string_view before = text.substr(0, offset);
    return "this is not TOML: " + describe_cause(before.substr(before.rfind('\n') + 1),
                                                 text.substr(offset), error.description());
}

}  // namespace knockon::host
