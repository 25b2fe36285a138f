#include "xes/value_parser.hpp"

#include <fast_float/fast_float.h>

#include <bit>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <cmath>

namespace knockon::log_readers::xes {
namespace {

/// XML Schema allows spaces around every type but a string.
std::string_view trim_spaces(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

std::string_view strip_plus_sign(std::string_view text) {
    return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

bool parse_xes_integer(std::string_view text, std::int64_t& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

/// pm4py writes "nan" for a missing value.
bool parse_xes_real(std::string_view text, std::int64_t& bits) {
    double real = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), real);
    bits = std::bit_cast<std::int64_t>(real);
    return error == std::errc{} && end == text.data() + text.size() && !std::isnan(real);
}

/// Sets `canonical_text` to "true" or "false".
bool parse_xes_boolean(std::string_view text, std::string_view& canonical_text) {
    const auto is = [&](std::string_view word, std::string_view digit) {
        if (text != word && text != digit && !boost::iequals(text, word)) return false;
        canonical_text = word;
        return true;
    };
    return text == "false" || is("true", "1") || is("false", "0");
}

/// XES requires ISO 8601. Other formats are accepted only if they are unambiguous.
bool parse_xes_time(time::TimeParser& parser, std::string_view text, std::int64_t& number) {
    const auto [time, form, is_date_only] = parser.parse(text);
    number = time.time_since_epoch().count();
    return form != time::TimeFormat::invalid && form != time::TimeFormat::ambiguous;
}

}  // namespace

ValueParser::ValueParser(const std::vector<std::string>& time_keys, std::string_view time_format,
                         const std::string& zone)
    : event_times_{time_format, zone}, other_times_{"", zone} {
    for (const std::string& key : time_keys) time_keys_.add(key);
}

bool ValueParser::parse(Tag type, bool is_event_time, std::string_view text, Value& value) {
    text = trim_spaces(text);
    value.text = text;
    switch (type) {
        case Tag::date:
            return parse_xes_time(is_event_time ? event_times_ : other_times_, text, value.number);
        case Tag::integer: return parse_xes_integer(strip_plus_sign(text), value.number);
        case Tag::real: return parse_xes_real(strip_plus_sign(text), value.number);
        default: return parse_xes_boolean(text, value.text);
    }
}

}  // namespace knockon::log_readers::xes
