#include "event_log/xes_format.hpp"

#include <algorithm>

namespace knockon::event_log::xes {
namespace {

constexpr auto xml_escapes = [] {
    std::array<const char*, 256> table{};
    for (std::size_t control = 0; control < ' '; ++control) table[control] = "";
    table['\t'] = "&#9;";
    table['\n'] = "&#10;";
    table['\r'] = "&#13;";
    table['&'] = "&amp;";
    table['<'] = "&lt;";
    table['>'] = "&gt;";
    table['"'] = "&quot;";
    table[0xEF] = "\xEF\xBF\xBD";
    return table;
}();

/// U+FFFE or U+FFFF.
bool starts_with_noncharacter(std::string_view text) {
    return text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
}

}  // namespace

bool needs_no_escaping(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return xml_escapes[c] == nullptr; });
}

std::size_t append_escaped(std::string& out, std::string_view text) {
    std::size_t replaced = 0;
    std::size_t copied = 0;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char* const escape = xml_escapes[static_cast<unsigned char>(text[index])];
        if (escape == nullptr) continue;
        if (text[index] == '\xEF' && !starts_with_noncharacter(text.substr(index))) continue;
        out.append(text, copied, index - copied).append(escape);
        if (text[index] == '\xEF') {
            index += 2;
            ++replaced;
        } else if (*escape == '\0') {
            out.append("\xE2\x90").push_back(static_cast<char>(0x80 + text[index]));
            ++replaced;
        }
        copied = index + 1;
    }
    out.append(text.data() + copied, text.size() - copied);
    return replaced;
}

}  // namespace knockon::event_log::xes
