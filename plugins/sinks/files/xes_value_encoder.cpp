#include "xes_value_encoder.hpp"

#include <charconv>
#include <cmath>

#include "event_log/xes_format.hpp"

namespace knockon::files {

void XesValueEncoder::add(TextBuffer& out, double value) {
    if (std::isnan(value)) return out.append("NaN");
    if (std::isinf(value)) return out.append(value > 0 ? "INF" : "-INF");
    char digits[32];
    out.append({digits, std::to_chars(digits, std::end(digits), value).ptr});
}

void XesValueEncoder::add(TextBuffer& out, Symbol value) {
    if (value.id() >= symbols_.size()) symbols_.resize(value.id() + 1);
    EncodedSymbol& encoded = symbols_[value.id()];
    if (encoded.text.empty()) {
        encoded.replaced_count = event_log::xes::append_escaped(encoded.text, value.text());
    }
    out.append(encoded.text);
    replaced_count_ += encoded.replaced_count;
}

void XesValueEncoder::add(TextBuffer& out, Text value) {
    if (event_log::xes::needs_no_escaping(value)) return out.append(value.view());
    std::string escaped;
    replaced_count_ += event_log::xes::append_escaped(escaped, value);
    out.append(escaped);
}

}  // namespace knockon::files
