// Conversion between calendar time and the simulation's seconds of working time.
#pragma once

#include <algorithm>
#include <chrono>

namespace knockon::simulator::queueing {

/// Starts on Monday, 1 January 2024. Office hours are Monday to Friday, 09:00 to 17:00 UTC.
class WorkingClock final {
public:
    explicit WorkingClock(bool has_office_hours) : has_office_hours_{has_office_hours} {}

    /// With office hours, a week is five working days and a day is one.
    double to_working_seconds(std::chrono::microseconds length) const {
        using Seconds = std::chrono::duration<double>;
        if (!has_office_hours_) return Seconds{length}.count();
        constexpr std::chrono::weeks week{1};
        const Seconds remainder = std::min<Seconds>(length % week, std::chrono::days{5});
        return (length / week * 5 * working_day + remainder / 3).count();
    }

    std::chrono::sys_time<std::chrono::microseconds> to_calendar_time(double seconds) const {
        constexpr std::chrono::sys_days origin{std::chrono::year{2024} / 1 / 1};
        const auto elapsed =
            std::chrono::round<std::chrono::microseconds>(std::chrono::duration<double>{seconds});
        if (!has_office_hours_) return origin + elapsed;
        const auto day = elapsed / working_day;
        return origin + std::chrono::days{day / 5 * 7 + day % 5} + std::chrono::hours{9} +
               elapsed % working_day;
    }

private:
    static constexpr std::chrono::hours working_day{8};

    bool has_office_hours_;
};

}  // namespace knockon::simulator::queueing
