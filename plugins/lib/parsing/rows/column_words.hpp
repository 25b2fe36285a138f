// The words in a column's name that hint at the meaning of its times.
#pragma once

#include <string_view>

namespace knockon::parsing {

enum class NameHint {
    start,
    end,
    clock,     ///< a time of day
    duration,  ///< looks like a time of day, but is a length
    deadline,  ///< a date at which nothing happened in the process
    plan,      ///< when something was intended to happen
};

/// Ignores letter case, and splits `column` at non-letters and in camel case.
bool has_name_hint(std::string_view column, NameHint hint);

}  // namespace knockon::parsing
