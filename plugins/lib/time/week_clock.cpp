#include "time/week_clock.hpp"

#include <cmath>
#include <numeric>
#include <ranges>

#include "time/floor_divide.hpp"
#include "time/inactivity.hpp"

namespace knockon::time {
namespace {

constexpr double seconds_per_hour = 3600;
constexpr double inactive_hour_weight = 1.0 / 4096;
constexpr double daily_decay_factor = 0.993;

/// An inactive hour becomes active at this share of the mean event count. It is above the share in
/// `is_inactive`, for hysteresis.
constexpr double activation_share = 0.3;

/// Below this mean event count, an hour can be empty by chance.
constexpr double min_mean_event_count = 3;

std::int64_t get_epoch_hour(Time time) {
    return std::chrono::floor<std::chrono::hours>(time).time_since_epoch().count();
}

}  // namespace

void WeekClock::add_event(Time time) {
    const std::int64_t hour = get_epoch_hour(time);
    const std::int64_t day = floor_divide(hour, 24).quotient;
    if (!first_hour_) {
        first_hour_ = hour;
        day_ = day;
    }
    if (last_event_time_ && hour != get_epoch_hour(*last_event_time_)) {
        if (!has_weekly_profile_) {
            detect_long_gap(time);
        } else if (std::ranges::contains(is_inactive_, true)) {
            detect_holidays(hour);
        }
        hour_event_count_ = 0;
    }
    last_event_time_ = time;
    hour_event_count_ += 1;
    if (day > day_) {
        day_ = day;
        update_inactive_hours(hour);
    }
    event_counts_[floor_divide(hour, hours_per_week).remainder] += 1;
}

void WeekClock::detect_long_gap(Time time) {
    constexpr Duration min_gap = std::chrono::hours{6};
    constexpr double min_mean_gap_ratio = 10;
    const Duration gap = time - *last_event_time_;
    if (gap < min_gap) return;
    const Seconds observed =
        last_event_time_->time_since_epoch() - std::chrono::hours{*first_hour_};
    const double event_count = std::accumulate(event_counts_.begin(), event_counts_.end(), 0.0);
    if (gap * event_count >= min_mean_gap_ratio * observed) add_pause(*last_event_time_, time);
}

/// Evaluates the hours from that of the last event up to, but without, `current_hour`.
void WeekClock::detect_holidays(std::int64_t current_hour) {
    constexpr double min_expected_count = 10;
    constexpr std::int64_t max_hour_count = 53 * hours_per_week;
    const std::int64_t first_hour = get_epoch_hour(*last_event_time_);
    if (current_hour < first_hour || current_hour - first_hour > max_hour_count) {
        shift_ = {};
        return;
    }
    const double day_count = std::max(7.0, static_cast<double>(first_hour - *first_hour_) / 24);
    const double week_count =
        (1 - std::pow(daily_decay_factor, day_count)) / (1 - std::pow(daily_decay_factor, 7));
    for (std::int64_t hour = first_hour; hour < current_hour; ++hour) {
        const std::int64_t slot = floor_divide(hour, hours_per_week).remainder;
        if (is_inactive_[slot]) continue;
        ++shift_.hour_count;
        shift_.event_count += hour == first_hour ? hour_event_count_ : 0;
        shift_.expected_count += event_counts_[slot] / week_count;
        if (shift_.hour_count < 24 && !is_inactive_[(slot + 1) % hours_per_week]) continue;
        const Shift shift = std::exchange(shift_, {});
        if (shift.expected_count >= min_expected_count &&
            is_inactive(shift.event_count, shift.expected_count)) {
            const Time end{std::chrono::hours{hour + 1}};
            add_pause(end - std::chrono::hours{shift.hour_count}, end);
        }
    }
}

void WeekClock::add_pause(Time start, Time end) {
    constexpr std::size_t max_pause_count = 1024;
    double previous_seconds = 0;
    if (!pauses_.empty()) {
        const Pause& last = pauses_.back();
        if (start < last.end) return;
        previous_seconds = last.previous_seconds + compute_scheduled_seconds(last.start, last.end);
    }
    if (pauses_.size() == max_pause_count) pauses_.erase(pauses_.begin());
    pauses_.push_back({start, end, previous_seconds});
}

void WeekClock::update_inactive_hours(std::int64_t current_hour) {
    const double mean =
        std::accumulate(event_counts_.begin(), event_counts_.end(), 0.0) / hours_per_week;
    const auto previous = is_inactive_;
    for (std::int64_t hour = 0; hour < hours_per_week; ++hour) {
        const std::int64_t first_time =
            *first_hour_ + floor_divide(hour - *first_hour_, hours_per_week).remainder;
        if (first_time + hours_per_week < current_hour && mean >= min_mean_event_count) {
            const double count = event_counts_[hour];
            is_inactive_[hour] =
                is_inactive_[hour] ? count < activation_share * mean : is_inactive(count, mean);
        }
        event_counts_[hour] *= daily_decay_factor;
    }
    bool has_changed = is_inactive_ != previous;
    if (!has_weekly_profile_ && mean >= min_mean_event_count &&
        *first_hour_ + 2 * hours_per_week < current_hour) {
        has_weekly_profile_ = true;
        has_changed |= !std::exchange(pauses_, {}).empty();
    }
    if (!has_changed) return;
    ++revision_;
    update_cumulative_seconds();
    for (const Pause& pause : std::exchange(pauses_, {})) add_pause(pause.start, pause.end);
}

double WeekClock::get_hour_weight(std::size_t hour) const {
    return is_inactive_[hour] ? inactive_hour_weight : 1;
}

void WeekClock::update_cumulative_seconds() {
    for (std::size_t hour = 0; hour < hours_per_week; ++hour) {
        cumulative_seconds_[hour + 1] =
            cumulative_seconds_[hour] + get_hour_weight(hour) * seconds_per_hour;
    }
}

double WeekClock::to_working_seconds(Time time) const {
    if (pauses_.empty()) return to_scheduled_seconds(time);
    const auto next = std::ranges::upper_bound(pauses_, time, {}, &Pause::start);
    if (next == pauses_.begin()) return to_scheduled_seconds(time) - next->previous_seconds;
    const Pause& pause = next[-1];
    return to_scheduled_seconds(pause.start) - pause.previous_seconds +
           (time > pause.end ? compute_scheduled_seconds(pause.end, time) : 0);
}

double WeekClock::to_scheduled_seconds(Time time) const {
    const std::int64_t epoch_hour = get_epoch_hour(time);
    const auto [week, hour] = floor_divide(epoch_hour, hours_per_week);
    const Seconds into_hour = time.time_since_epoch() - std::chrono::hours{epoch_hour};
    return static_cast<double>(week) * cumulative_seconds_.back() + cumulative_seconds_[hour] +
           get_hour_weight(hour) * into_hour.count();
}

Time WeekClock::add_scheduled_seconds(Time start, double seconds, Duration max_elapsed) const {
    if (seconds >= Seconds{max_elapsed}.count()) return start + max_elapsed;
    if (revision_ == 0) return start + std::chrono::ceil<Duration>(Seconds{seconds});
    const double target = to_scheduled_seconds(start) + seconds;
    const double week = std::floor(target / cumulative_seconds_.back());
    const double into_week = target - week * cumulative_seconds_.back();
    const std::size_t hour = std::upper_bound(cumulative_seconds_.begin() + 1,
                                              cumulative_seconds_.end() - 1, into_week) -
                             cumulative_seconds_.begin() - 1;
    const Seconds since_epoch{(week * hours_per_week + static_cast<double>(hour)) *
                                  seconds_per_hour +
                              (into_week - cumulative_seconds_[hour]) / get_hour_weight(hour)};
    return std::clamp(Time{std::chrono::ceil<Duration>(since_epoch)}, start, start + max_elapsed);
}

void WeekClock::state(Archive& archive) {
    archive(event_counts_, is_inactive_, first_hour_, day_, revision_);
    update_cumulative_seconds();
}

void WeekClock::transfer_pauses(Archive& archive) {
    archive(has_weekly_profile_, pauses_, last_event_time_, hour_event_count_, shift_);
}

}  // namespace knockon::time
