#include "parsing/rows/value_kind.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "time/time_text.hpp"

namespace knockon::parsing {
namespace {

constexpr std::size_t exact_digits = 15;

std::size_t count_leading_digits(std::string_view text) {
    return std::ranges::find_if(text, [](char c) { return c < '0' || c > '9'; }) - text.begin();
}

template <class Number>
bool is_shortest_form(std::string_view value) {
    Number number{};
    std::from_chars(value.data(), value.data() + value.size(), number);
    std::array<char, 32> text{};
    return value ==
           std::string_view{text.data(), std::to_chars(text.begin(), text.end(), number).ptr};
}

/// Matches the spreadsheet form "1.25E+03". Without the sign, "12E3" is more likely an identifier.
bool is_scientific(std::string_view value) {
    const char* end = value.data() + value.size();
    double number = 0;
    const auto read = std::from_chars(value.data(), end, number);
    return read.ptr == end && read.ec == std::errc{} && value.find_first_of("+-", 1) < value.size();
}

ValueKinds classify_text(std::string_view value) {
    const std::string_view size = value.substr(value.front() == '-');
    const std::size_t integer_digits = count_leading_digits(size);
    if (integer_digits == 0) return value == "true" || value == "false" ? boolean_kind : text_kind;

    const std::string_view rest = size.substr(integer_digits);
    if (!rest.empty() && rest.front() != '.' && (rest.front() | 0x20) != 'e') {
        const auto time = time::parse_iso_time(value);
        return time && time->has_offset ? time_kind : text_kind;
    }
    if ((size.front() == '0' && integer_digits > 1) || value == "-0") return text_kind;
    if (rest.empty()) {
        if (integer_digits <= exact_digits) return integer_kind;
        return is_shortest_form<std::int64_t>(value) ? long_integer_kind : text_kind;
    }
    const bool is_decimal = rest.front() == '.' && rest.size() > 1 &&
                            count_leading_digits(rest.substr(1)) == rest.size() - 1;
    if (is_decimal && size.size() <= exact_digits + 1) {
        return rest.back() != '0' || rest == ".0" ? number_kind : text_kind;
    }
    return is_scientific(value) || is_shortest_form<double>(value) ? number_kind : text_kind;
}

}  // namespace

ValueKinds classify_value(std::string_view value, DeclaredType declared) {
    const ValueKinds kind = classify_text(value);
    if (declared == DeclaredType::text) return kind == time_kind ? kind : text_kind;
    const bool is_fraction =
        declared == DeclaredType::number && value.find_first_of(".eE") < value.size();
    return is_fraction ? number_kind : kind;
}

Type select_column_type(ValueKinds kinds) {
    const auto has_only = [&](ValueKinds allowed) { return kinds != 0 && (kinds & ~allowed) == 0; };
    if (has_only(integer_kind | long_integer_kind)) return Type::integer;
    if (has_only(integer_kind | number_kind)) return Type::number;
    if (has_only(boolean_kind)) return Type::boolean;
    return has_only(time_kind) ? Type::time : Type::text;
}

}  // namespace knockon::parsing
