#include "single_activity_days.hpp"

#include <algorithm>
#include <ranges>

namespace knockon::calendar {

void close_single_activity_days(const ActivityHours& activity_hours, const EventCounts& counts,
                                Schedule& schedule) {
    constexpr double min_day_count = 100;
    constexpr double max_other_share = 0.05;
    constexpr double min_busy_other_share = 0.4;
    constexpr int week_length = ActivityHours::hours_per_week;
    if (counts.get_days().empty()) return;
    const int utc_offset =
        schedule.zone.lookup(std::chrono::sys_seconds{counts.get_days().begin()->first}).offset /
        3600;

    std::array<std::vector<double>, 7> by_day;
    std::array<double, 7> totals{};
    for (const ActivityHours::Week& week : activity_hours.get_weeks()) {
        for (std::vector<double>& day : by_day) day.push_back(0);
        for (const auto [hour, count] : std::views::enumerate(week)) {
            const std::size_t day = (hour + utc_offset + week_length) % week_length / 24;
            by_day[day].back() += count;
            totals[day] += count;
        }
    }
    const std::size_t busiest = std::ranges::max_element(totals) - totals.begin();
    for (std::size_t day = 0; day < by_day.size(); ++day) {
        const std::size_t main_activity =
            std::ranges::max_element(by_day[day]) - by_day[day].begin();
        const auto compute_other_share = [&](std::size_t other_day) {
            return 1 - by_day[other_day][main_activity] / totals[other_day];
        };
        if (totals[day] < min_day_count || compute_other_share(day) > max_other_share ||
            compute_other_share(busiest) < min_busy_other_share) {
            continue;
        }
        for (int minute = 0; minute < minutes_per_day; ++minute)
            schedule.hours.reset(day * minutes_per_day + minute);
    }
}

}  // namespace knockon::calendar
