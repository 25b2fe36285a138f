#include "tabular/column_profile.hpp"

#include <algorithm>

namespace knockon::tabular {

ColumnProfile ColumnProfile::make_for_unknown_values() {
    ColumnProfile profile;
    profile.time_precision_ = 6;
    profile.has_decimals_ = true;
    return profile;
}

void ColumnProfile::add_values(AnyColumn column, RowRange rows) {
    add_type(column.type());
    with_type(column.type(), [&]<class T>(T) {
        const Values<T> values = column.as<T>();
        for (const std::uint32_t row : rows) {
            if (!values.has(row)) continue;
            value_types_ |= get_type_bit(type_of<T>);
            if constexpr (std::is_same_v<T, Time>) {
                time_precision_ = std::max(time_precision_, count_time_decimals(values[row]));
            } else if constexpr (std::is_same_v<T, double>) {
                has_decimals_ |= !is_integral(values[row]);
            } else if constexpr (std::is_same_v<T, std::int64_t>) {
                has_long_integers_ |= is_long_integer(values[row]);
            } else {
                break;
            }
        }
    });
}

Type ColumnProfile::get_common_type() const {
    const unsigned types = value_types_ != 0 ? value_types_ : declared_types_;
    for (const Type type : {Type::integer, Type::number, Type::time, Type::boolean}) {
        if (types == get_type_bit(type)) return type;
    }
    const bool is_numeric = types == (get_type_bit(Type::integer) | get_type_bit(Type::number));
    return is_numeric && !has_long_integers_ ? Type::number : Type::text;
}

}  // namespace knockon::tabular
