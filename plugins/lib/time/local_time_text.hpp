// Dates and times of day for display, in a given zone.
#pragma once

#include <chrono>
#include <string>

#include "time/time_text.hpp"

namespace knockon::time {

/// "4 Mar 2025".
std::string format_local_date(Instant time, const std::string& zone);

/// "Tue 4 Mar 2025 09:10", or less or more precise, as suits an interval of `length`: the date
/// alone from three weeks on, and seconds or milliseconds below half an hour.
std::string format_local_time(Instant time, const std::string& zone,
                              std::chrono::duration<double> length);

/// "from Tue 4 Mar 2025 09:10 to Thu 6 Mar 14:00". The end omits what it shares with the start.
std::string format_local_interval(Instant start, Instant end, const std::string& zone);

}  // namespace knockon::time
