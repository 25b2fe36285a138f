// Recognizes the dates that databases and spreadsheets write for a missing value.
#pragma once

#include <knockon/values.hpp>

namespace knockon::event_log {

/// Whether `time` is a minimum or maximum of a date type (years 1, 1753, 1899 and 1900; 2099 and
/// later), or midnight of the Unix epoch in any zone.
inline bool resembles_placeholder(Time time) {
    using std::chrono::sys_days, std::chrono::year;
    constexpr Time first_real_time = sys_days{year{1901} / 1 / 1};
    constexpr Time first_late_placeholder = sys_days{year{2098} / 12 / 31};
    if (time.time_since_epoch() > std::chrono::hours{14}) return time >= first_late_placeholder;
    return time < first_real_time ||
           (time.time_since_epoch() >= std::chrono::hours{-14} &&
            time.time_since_epoch() % std::chrono::minutes{15} == Duration::zero());
}

/// Whether `time` is a placeholder in a case whose times cover `case_span`. Simulated logs start at
/// the epoch and anonymized ones may lie after 2100, so those dates count only beside others.
inline bool is_placeholder(Time time, Duration case_span) {
    using std::chrono::sys_days, std::chrono::year;
    return resembles_placeholder(time) &&
           (case_span > std::chrono::years{10} || time < sys_days{year{1900} / 1 / 2} ||
            time >= sys_days{year{2300} / 1 / 1});
}

}  // namespace knockon::event_log
