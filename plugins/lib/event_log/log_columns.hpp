// Maps the attribute names of a log file to column names of the `log` type, and back.
#pragma once

#include <string>
#include <string_view>

namespace knockon::event_log {

inline constexpr std::string_view case_prefix = "case:";
inline constexpr std::string_view event_prefix = "event:";

/// An event attribute keeps its name unless that is reserved in the `log` or `segments` type.
inline std::string make_event_column_name(std::string_view attribute) {
    auto unprefixed = attribute;
    while (unprefixed.starts_with(event_prefix)) unprefixed.remove_prefix(event_prefix.size());
    bool is_reserved = unprefixed.starts_with(case_prefix);
    for (const std::string_view name :
         {"case", "activity", "time", "start_time", "lifecycle", "bridged", "resource"}) {
        is_reserved = is_reserved || unprefixed == name;
    }
    return std::string{is_reserved ? event_prefix : ""}.append(attribute);
}

inline std::string make_case_column_name(std::string_view attribute) {
    return std::string{case_prefix}.append(attribute);
}

/// The inverse of `make_event_column_name` and `make_case_column_name`.
inline std::string_view get_attribute_name(std::string_view column) {
    if (column.starts_with(case_prefix)) return column.substr(case_prefix.size());
    if (!column.starts_with(event_prefix)) return column;
    const auto attribute = column.substr(event_prefix.size());
    return make_event_column_name(attribute) == column ? attribute : column;
}

}  // namespace knockon::event_log
