#include "io/json_writer.hpp"

#include <fmt/core.h>

namespace knockon::io {
namespace {

bool needs_json_escape(char c) {
    return static_cast<unsigned char>(c) < ' ' || c == '"' || c == '\\';
}

void append_json_escape(TextBuffer& out, char c) {
    switch (c) {
        case '"': return out.append("\\\"");
        case '\\': return out.append("\\\\");
        case '\n': return out.append("\\n");
        case '\r': return out.append("\\r");
        case '\t': return out.append("\\t");
        default: return out.append(fmt::format("\\u{:04x}", int{c}));
    }
}

}  // namespace

void append_json_string(TextBuffer& out, std::string_view text) {
    out.append('"');
    while (true) {
        const std::size_t prefix_size =
            std::ranges::find_if(text, needs_json_escape) - text.begin();
        out.append(text.substr(0, prefix_size));
        if (prefix_size == text.size()) break;
        append_json_escape(out, text[prefix_size]);
        text.remove_prefix(prefix_size + 1);
    }
    out.append('"');
}

std::string encode_json_key(std::string_view name) {
    TextBuffer key;
    key.append(',');
    append_json_string(key, name);
    key.append(':');
    return std::string{key.get_view()};
}

}  // namespace knockon::io
