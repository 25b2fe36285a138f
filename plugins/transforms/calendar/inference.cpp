#include "inference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "statistics/quantile.hpp"
#include "time/inactivity.hpp"
#include "time/time_zone.hpp"

namespace knockon::calendar {
namespace {

using Histogram = std::vector<double>;

/// The minimum expected event count at which a low observed count indicates inactivity.
constexpr double min_significant_events = 20;

constexpr int slots_per_hour = 60 / slot_minutes;
constexpr int slots_per_week = 7 * slots_per_day;

template <typename Visitor>
void for_each_slot(const EventCounts& counts, const cctz::time_zone& zone, Visitor visit) {
    for (const auto& [day, slots] : counts.get_days()) {
        // UTC offsets change at night, so the offset at noon is used for the entire day.
        const auto noon = std::chrono::sys_seconds{day} + std::chrono::hours{12};
        const auto start = cctz::civil_minute{cctz::convert(noon, zone)} - minutes_per_day / 2;
        for (int slot = 0; slot < slots_per_day; ++slot) {
            if (slots[slot] > 0) visit(start + slot * slot_minutes, slots[slot]);
        }
    }
}

Histogram build_week_histogram(const EventCounts& counts, const cctz::time_zone& zone) {
    Histogram week(slots_per_week);
    for_each_slot(counts, zone, [&week](cctz::civil_minute time, double events) {
        week[get_minute_of_week(time) / slot_minutes] += events;
    });
    return week;
}

Histogram build_day_histogram(const Histogram& week) {
    Histogram day(slots_per_day);
    for (int slot = 0; slot < slots_per_week; ++slot) day[slot % slots_per_day] += week[slot];
    return day;
}

/// Returns the sum of `length` slots from `first`, wrapping at the end.
double sum_slots(const Histogram& histogram, int first, int length) {
    double sum = 0;
    for (int slot = first; slot < first + length; ++slot) sum += histogram[slot % histogram.size()];
    return sum;
}

/// Returns the value of one-based `rank` in descending order: a peak level robust to spikes.
double select_nth_largest(Histogram values, int rank) {
    std::ranges::sort(values, std::greater{});
    return values[rank - 1];
}

/// Whether the timestamps have no time of day, or a constant one.
bool has_dates_only(const Histogram& day) {
    return select_nth_largest(day, 1) + select_nth_largest(day, 2) >=
           0.9 * sum_slots(day, 0, slots_per_day);
}

/// Returns the mean log-likelihood per event, which is higher for a more peaked histogram.
double compute_log_likelihood(const Histogram& day) {
    const double total = sum_slots(day, 0, slots_per_day);
    double sum = 0;
    for (const double events : day) sum += events > 0 ? events * std::log(events / total) : 0;
    return sum / total;
}

/// Returns the circular concentration of the events around `hour`.
double compute_concentration(const Histogram& day, double hour) {
    const double cap = select_nth_largest(day, has_dates_only(day) ? 1 : 2 * slots_per_hour);
    double sum = 0;
    for (int slot = 0; slot < slots_per_day; ++slot) {
        sum += std::min(day[slot], cap) *
               std::cos(2 * std::numbers::pi * (1.0 * slot / slots_per_day - hour / 24));
    }
    return sum;
}

/// Returns the slot that separates two working days: the centre of the least active six hours.
int find_day_boundary(const Histogram& day) {
    constexpr int window_slots = 6 * slots_per_hour;
    int min_slot = 0;
    for (int slot = 1; slot < slots_per_day; ++slot) {
        if (sum_slots(day, slot, window_slots) < sum_slots(day, min_slot, window_slots)) {
            min_slot = slot;
        }
    }
    return (min_slot + window_slots / 2) % slots_per_day;
}

/// Inverts each run of `value` that is shorter than `min_length`.
void flip_short_runs(std::vector<bool>& open, bool value, double min_length) {
    for (auto first = open.begin(); first != open.end();) {
        first = std::find(first, open.end(), value);
        const auto last = std::find(first, open.end(), !value);
        if (static_cast<double>(last - first) < min_length) std::fill(first, last, !value);
        first = last;
    }
}

/// Returns the working slots of `day`, which must start at the day boundary.
std::vector<bool> find_open_slots(const Histogram& day) {
    const double peak_count = select_nth_largest(day, 4 * slots_per_hour);
    std::vector<bool> open;
    for (const double events : day) open.push_back(!time::is_inactive(events, peak_count));
    flip_short_runs(open, false, std::max(3.0, min_significant_events / std::max(peak_count, 0.1)));
    // A spike at midnight or a nightly job is not a working interval.
    flip_short_runs(open, true, 1.5 * slots_per_hour);
    return open;
}

/// Clears the slots that are inactive on this weekday only, such as a Saturday afternoon.
void close_inactive_slots(std::vector<bool>& open, const Histogram& day) {
    const double peak_count = select_nth_largest(day, 2 * slots_per_hour);
    if (peak_count < min_significant_events) return;
    std::vector<bool> used(slots_per_day);
    for (int slot = 0; slot < slots_per_day; ++slot) {
        used[slot] = !open[slot] || day[slot] >= 0.02 * peak_count;
    }
    flip_short_runs(used, false, 2 * slots_per_hour);
    for (int slot = 0; slot < slots_per_day; ++slot) open[slot] = open[slot] && used[slot];
}

struct WorkingDay {
    cctz::civil_day date;
    double events = 0;
    double arrivals = 0;
};

std::map<cctz::civil_day, double> count_by_day(const EventCounts& counts,
                                               const Schedule& schedule) {
    std::map<cctz::civil_day, double> by_day;
    for_each_slot(counts, schedule.zone, [&](cctz::civil_minute time, double count) {
        by_day[cctz::civil_day{time}] += schedule.hours[get_minute_of_week(time)] ? count : 0;
    });
    return by_day;
}

std::vector<WorkingDay> list_working_days(const EventCounts& counts,
                                          const EventCounts& arrival_counts,
                                          const Schedule& schedule) {
    std::map<cctz::civil_day, double> events = count_by_day(counts, schedule);
    std::map<cctz::civil_day, double> arrivals = count_by_day(arrival_counts, schedule);
    std::array<bool, 7> is_working_day{};
    for (int minute = 0; minute < minutes_per_week; ++minute) {
        is_working_day[minute / minutes_per_day] |= schedule.hours[minute];
    }
    std::vector<WorkingDay> days;
    for (auto date = events.begin()->first; date <= events.rbegin()->first; ++date) {
        if (is_working_day[get_day_of_week(date)]) {
            days.push_back({date, events.contains(date) ? events[date] : 0, arrivals[date]});
        }
    }
    return days;
}

/// Returns the median of `count` on the same weekday in nearby weeks.
double compute_weekday_median(const std::vector<WorkingDay>& days, std::size_t index,
                              double WorkingDay::* count) {
    constexpr std::size_t window_radius = 28;
    Histogram same_weekday_counts;
    const std::size_t end = std::min(days.size(), index + window_radius + 1);
    for (std::size_t other = index - std::min(index, window_radius); other < end; ++other) {
        if ((days[other].date - days[index].date) % 7 == 0) {
            same_weekday_counts.push_back(days[other].*count);
        }
    }
    return statistics::compute_quantile(same_weekday_counts, 0.5);
}

}  // namespace

void EventCounts::remove_outlying_days() {
    if (days_.empty()) return;
    const auto median_day = std::next(days_.begin(), std::ssize(days_) / 2)->first;
    std::erase_if(days_, [median_day](const auto& day) {
        return abs(day.first - median_day) > std::chrono::years{30};
    });
    day_cache_ = {};
}

cctz::time_zone infer_zone(const EventCounts& counts) {
    // The zones of one region have the same daylight saving transition dates.
    const std::vector<std::vector<const char*>> regions{
        {"Europe/London", "Europe/Berlin", "Europe/Helsinki"},
        {"America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"},
        {"Australia/Sydney"},
        {"Pacific/Auckland"}};
    const auto build_histogram_in = [&counts](const char* name) {
        return build_day_histogram(build_week_histogram(counts, time::load_time_zone(name)));
    };
    const Histogram utc_histogram = build_histogram_in("UTC");
    const double events = sum_slots(utc_histogram, 0, slots_per_day);
    if (events == 0) return cctz::utc_time_zone();

    const char* best = "UTC";
    double best_log_likelihood = compute_log_likelihood(utc_histogram) +
                                 std::max(0.005, 2 * min_significant_events / events);
    for (const auto& zones : regions) {
        const Histogram day = build_histogram_in(zones.front());
        if (compute_log_likelihood(day) <= best_log_likelihood) continue;
        best_log_likelihood = compute_log_likelihood(day);
        const double centre = has_dates_only(day) ? 0 : 13;
        best = std::ranges::max(zones, {}, [&](const char* name) {
            return compute_concentration(build_histogram_in(name), centre);
        });
    }
    return time::load_time_zone(best);
}

WeeklyHours infer_hours(const EventCounts& counts, const cctz::time_zone& zone) {
    constexpr std::size_t min_day_count = 8;
    if (counts.get_days().size() < min_day_count) return WeeklyHours{}.set();

    Histogram week = build_week_histogram(counts, zone);
    const bool dates_only = has_dates_only(build_day_histogram(week));
    const int boundary = dates_only ? 0 : find_day_boundary(build_day_histogram(week));
    std::ranges::rotate(week, week.begin() + boundary);
    const std::vector<bool> default_open_slots = dates_only
                                                     ? std::vector<bool>(slots_per_day, true)
                                                     : find_open_slots(build_day_histogram(week));

    Histogram totals(7);
    for (int slot = 0; slot < slots_per_week; ++slot) {
        if (default_open_slots[slot % slots_per_day]) totals[slot / slots_per_day] += week[slot];
    }
    const double peak_day_count = select_nth_largest(totals, 3);

    WeeklyHours hours;
    for (int day = 0; day < 7; ++day) {
        if (peak_day_count >= min_significant_events &&
            time::is_inactive(totals[day], peak_day_count)) {
            continue;
        }
        std::vector<bool> open = default_open_slots;
        const auto first = week.begin() + day * slots_per_day;
        close_inactive_slots(open, {first, first + slots_per_day});
        for (int minute = 0; minute < minutes_per_day; ++minute) {
            const int week_minute = boundary * slot_minutes + day * minutes_per_day + minute;
            hours[week_minute % minutes_per_week] = open[minute / slot_minutes];
        }
    }
    return hours.none() ? hours.set() : hours;
}

std::set<cctz::civil_day> infer_holidays(const EventCounts& counts,
                                         const EventCounts& arrival_counts,
                                         const Schedule& schedule) {
    constexpr double max_arrival_share = 0.35;
    constexpr double max_stray_arrival_count = 1;
    // A process that works round the clock has quiet days, but no holidays short of a full stop.
    constexpr double max_continuous_share = 0.01;
    const bool is_continuous = schedule.hours.all();
    if (counts.get_days().empty() ||
        (is_continuous &&
         has_dates_only(build_day_histogram(build_week_histogram(counts, schedule.zone))))) {
        return {};
    }
    const std::vector<WorkingDay> days = list_working_days(counts, arrival_counts, schedule);

    std::set<cctz::civil_day> holidays;
    // Quiet days before the first active one, or after the last, are the edges of the log.
    bool has_begun = false;
    std::vector<cctz::civil_day> pending;
    for (std::size_t index = 0; index < days.size(); ++index) {
        const WorkingDay& day = days[index];
        const double median = compute_weekday_median(days, index, &WorkingDay::events);
        if (median < min_significant_events) continue;
        const bool is_quiet = is_continuous ? day.events <= max_continuous_share * median
                                            : time::is_inactive(day.events, median);
        const double max_arrivals =
            max_arrival_share * compute_weekday_median(days, index, &WorkingDay::arrivals);
        if (!is_quiet) {
            has_begun = true;
            holidays.insert_range(std::exchange(pending, {}));
        } else if (has_begun && day.arrivals <= std::max(max_stray_arrival_count, max_arrivals)) {
            pending.push_back(day.date);
        }
    }
    return holidays;
}

}  // namespace knockon::calendar
