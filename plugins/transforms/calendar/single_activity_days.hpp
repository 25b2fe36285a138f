// Weekdays on which only an automatic job, or only the intake, is active.
#pragma once

#include <vector>

#include "inference.hpp"

namespace knockon::calendar {

/// For each activity, its events in each hour of the week from Monday 00:00 UTC.
class ActivityHours final {
public:
    static constexpr int hours_per_week = 7 * 24;
    using Week = std::array<std::uint32_t, hours_per_week>;

    /// `activity` is any small number.
    void add(std::uint32_t activity, std::chrono::sys_time<std::chrono::microseconds> time) {
        if (activity >= week_indices_.size()) week_indices_.resize(activity + 1);
        if (week_indices_[activity] == 0) {
            weeks_.emplace_back();
            week_indices_[activity] = weeks_.size();
        }
        // 1 January 1970 was a Thursday.
        const std::int64_t hour =
            std::chrono::floor<std::chrono::hours>(time).time_since_epoch().count() + 3 * 24;
        ++weeks_[week_indices_[activity] - 1]
                [(hour % hours_per_week + hours_per_week) % hours_per_week];
    }

    const std::vector<Week>& get_weeks() const { return weeks_; }

private:
    /// From 1; 0 for an activity without events.
    std::vector<std::uint32_t> week_indices_;
    std::vector<Week> weeks_;
};

/// Removes from `schedule` each weekday on which one activity has nearly all events, while the
/// other activities have a large share of the events on the busiest weekday.
void close_single_activity_days(const ActivityHours& activity_hours, const EventCounts& counts,
                                Schedule& schedule);

}  // namespace knockon::calendar
