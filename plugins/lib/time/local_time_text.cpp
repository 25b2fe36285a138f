#include "time/local_time_text.hpp"

#include <cctz/time_zone.h>

#include "time/time_zone.hpp"

namespace knockon::time {
namespace {

using namespace std::chrono_literals;

/// Empty if the time of day does not matter.
std::string select_clock_pattern(std::chrono::duration<double> length) {
    if (length >= std::chrono::weeks{3}) return "";
    if (length >= 30min) return "%H:%M";
    if (length >= 30s) return "%H:%M:%S";
    return length >= 30ms ? "%H:%M:%E3S" : "%H:%M:%E6S";
}

/// The names of days and months are English, since the program never sets a locale.
std::string format_in_zone(Instant time, const cctz::time_zone& zone,
                           const std::string& clock_pattern, bool has_year) {
    const std::string day = std::to_string(cctz::convert(time, zone).day());
    const std::string date_pattern = day + (has_year ? " %b %Y" : " %b");
    return cctz::format(
        clock_pattern.empty() ? date_pattern : "%a " + date_pattern + ' ' + clock_pattern, time,
        zone);
}

}  // namespace

std::string format_local_date(Instant time, const std::string& zone) {
    return format_in_zone(time, load_time_zone(zone), "", true);
}

std::string format_local_time(Instant time, const std::string& zone,
                              std::chrono::duration<double> length) {
    return format_in_zone(time, load_time_zone(zone), select_clock_pattern(length), true);
}

std::string format_local_interval(Instant start, Instant end, const std::string& zone) {
    const cctz::time_zone local = load_time_zone(zone);
    const std::string clock_pattern = select_clock_pattern(end - start);
    const cctz::civil_day first_day{cctz::convert(start, local)};
    const cctz::civil_day last_day{cctz::convert(end, local)};
    const bool has_year = clock_pattern.empty() || first_day.year() != last_day.year();
    return "from " + format_in_zone(start, local, clock_pattern, true) + " to " +
           (first_day == last_day ? cctz::format(clock_pattern, end, local)
                                  : format_in_zone(end, local, clock_pattern, has_year));
}

}  // namespace knockon::time
