// Summarizes a column's values, so that a sink can select one encoding for all of them.
#pragma once

#include <knockon/batch.hpp>

namespace knockon::tabular {

/// Does not depend on the order or the boundaries of batches.
class ColumnProfile final {
public:
    /// The profile that fits values which cannot be inspected in advance.
    static ColumnProfile make_for_unknown_values();

    void add_type(Type type) { declared_types_ |= get_type_bit(type); }
    void add_values(AnyColumn column, RowRange rows);

    /// The type that represents every value exactly; `Type::text` for symbols and mixed types.
    Type get_common_type() const;

    /// The number of decimals that the seconds of the times require: 0, 3 or 6.
    int get_time_precision() const { return time_precision_; }

    /// Whether a number requires a decimal point or an exponent.
    bool has_decimals() const { return has_decimals_; }

private:
    static unsigned get_type_bit(Type type) { return 1U << static_cast<unsigned>(type); }

    unsigned declared_types_ = 0;
    unsigned value_types_ = 0;
    int time_precision_ = 0;
    bool has_decimals_ = false;
    bool has_long_integers_ = false;
};

/// Returns 0, 3 or 6.
inline int count_time_decimals(Time time) {
    const std::int64_t microseconds = time.time_since_epoch().count();
    if (microseconds % 1'000'000 == 0) return 0;
    return microseconds % 1000 == 0 ? 3 : 6;
}

/// Whether `number` has more than the 15 digits that a double and a spreadsheet preserve.
inline bool is_long_integer(std::int64_t number) {
    constexpr std::int64_t limit = 1'000'000'000'000'000;
    return number >= limit || number <= -limit;
}

/// Whether the shortest text of `number` has neither a decimal point nor an exponent.
inline bool is_integral(double number) {
    return number > -1e16 && number < 1e16 &&
           number == static_cast<double>(static_cast<std::int64_t>(number));
}

}  // namespace knockon::tabular
