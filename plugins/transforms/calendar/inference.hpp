// Infers the time zone, working hours and holidays from event timestamps.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include "schedule.hpp"

namespace knockon::calendar {

inline constexpr int slot_minutes = 15;
inline constexpr int slots_per_day = minutes_per_day / slot_minutes;

/// A histogram of events in 15-minute slots.
class EventCounts final {
public:
    using Days = std::map<std::chrono::sys_days, std::array<std::uint32_t, slots_per_day>>;

    void add(std::chrono::sys_time<std::chrono::microseconds> time) {
        const auto day = std::chrono::floor<std::chrono::days>(time);
        Days::value_type*& cached =
            day_cache_[day.time_since_epoch().count() & (day_cache_.size() - 1)];
        if (cached == nullptr || cached->first != day) cached = &*days_.try_emplace(day).first;
        ++cached->second[(time - day) / std::chrono::minutes{slot_minutes}];
    }

    /// Removes the days more than 30 years from the median day, such as placeholders in 1970 or
    /// 9999.
    void remove_outlying_days();

    const Days& get_days() const { return days_; }

private:
    Days days_;
    std::array<Days::value_type*, 1024> day_cache_{};
};

/// Returns UTC, unless the daily histogram follows a region's daylight saving time. In that case,
/// returns the region's zone in which activity is centred closest to 13:00.
cctz::time_zone infer_zone(const EventCounts& counts);

/// Sets every minute if activity is continuous or the log is too small for inference.
WeeklyHours infer_hours(const EventCounts& counts, const cctz::time_zone& zone);

/// Returns the working days on which both the events and the arrivals of cases nearly stopped. If
/// cases kept arriving, the stop is an outage, whose backlog must show as a finding.
std::set<cctz::civil_day> infer_holidays(const EventCounts& counts,
                                         const EventCounts& arrival_counts,
                                         const Schedule& schedule);

}  // namespace knockon::calendar
