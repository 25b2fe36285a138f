// Weekly working hours, their text format, and their expansion to time intervals.
#pragma once

#include <cctz/time_zone.h>

#include <bitset>
#include <chrono>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace knockon::calendar {

inline constexpr int minutes_per_day = 24 * 60;
inline constexpr int minutes_per_week = 7 * minutes_per_day;

/// One bit for each minute from Monday 00:00, local time.
using WeeklyHours = std::bitset<minutes_per_week>;

/// Parses "Mon-Fri 09:00-17:00, Sat 09:00-13:00". A day without a time range is a full day, and a
/// range may cross midnight. Throws `std::invalid_argument`.
WeeklyHours parse_hours(std::string_view text);

/// The inverse of `parse_hours`.
std::string format_hours(const WeeklyHours& hours);

/// 0 for Monday.
inline int get_day_of_week(cctz::civil_day day) {
    return static_cast<int>(cctz::get_weekday(day));
}

inline int get_minute_of_week(cctz::civil_minute time) {
    return get_day_of_week(cctz::civil_day{time}) * minutes_per_day + time.hour() * 60 +
           time.minute();
}

struct Schedule {
    WeeklyHours hours;
    cctz::time_zone zone;
    std::set<cctz::civil_day> holidays;
};

struct WorkingInterval {
    std::chrono::sys_seconds start;
    std::chrono::sys_seconds end;
};

/// Returns the working intervals of the local days in [`first`, `last`], sorted and merged.
std::vector<WorkingInterval> list_working_intervals(const Schedule& schedule, cctz::civil_day first,
                                                    cctz::civil_day last);

}  // namespace knockon::calendar
