// The counters through which a filter tells the summary and the report what it removed.
#pragma once

#include <string_view>

namespace knockon::schemas {

inline constexpr std::string_view removed_cases_counter = "cases removed";
inline constexpr std::string_view removed_events_counter = "events removed";

}  // namespace knockon::schemas
