// Infers the column type that represents all values of an attribute losslessly.
#pragma once

#include <charconv>
#include <knockon/values.hpp>

#include "time/time_text.hpp"

namespace knockon::parsing {

/// A bit set of the kinds seen among a column's values.
using ValueKinds = std::uint8_t;

inline constexpr ValueKinds integer_kind = 1;
inline constexpr ValueKinds long_integer_kind = 2;  ///< May not be exact as a double.
inline constexpr ValueKinds number_kind = 4;
inline constexpr ValueKinds boolean_kind = 8;
inline constexpr ValueKinds time_kind = 16;
inline constexpr ValueKinds text_kind = 32;

/// The type that the file format declares for a value. CSV declares none.
enum class DeclaredType { none, text, number };

/// Unless declared as numbers, "007", "1.10" and "+1" are text, because they would not round-trip.
/// A time must be ISO 8601 with an offset. `value` must not be empty.
ValueKinds classify_value(std::string_view value, DeclaredType declared);

Type select_column_type(ValueKinds kinds);

/// Calls `consume` with `text` parsed as `type`, which `classify_value` must have allowed.
template <class Consume>
void read_value(Type type, std::string_view text, Consume consume) {
    const auto number = [&](auto value) {
        std::from_chars(text.data(), text.data() + text.size(), value);
        return value;
    };
    switch (type) {
        case Type::integer: return consume(number(std::int64_t{}));
        case Type::number: return consume(number(double{}));
        case Type::boolean: return consume(text == "true");
        case Type::time: return consume(time::parse_iso_time(text)->clock);
        default: return consume(Text{text});
    }
}

}  // namespace knockon::parsing
