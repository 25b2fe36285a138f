// Infers a process's inactive hours of the week incrementally from its events.
#pragma once

#include <array>
#include <knockon/archive.hpp>

namespace knockon::time {

/// A working-time clock in which an inactive hour has weight 1/4096, so that a duration that spans
/// a weekend is not an outlier. An hour has weight 1 until it has been observed in two weeks.
///
/// The clock also stops during pauses. Until the weekly profile is known, a pause is a long gap
/// between events; afterwards, in a process with inactive hours, it is an inactive working day.
class WeekClock final {
public:
    WeekClock() { update_cumulative_seconds(); }

    /// Counts an event. The hour weights are updated at the first event of each day.
    void add_event(Time time);

    /// Incremented whenever an hour weight changes.
    std::uint32_t get_revision() const { return revision_; }

    double compute_working_seconds(Time start, Time end) const {
        return to_working_seconds(end) - to_working_seconds(start);
    }

    /// Like `compute_working_seconds`, but includes pauses.
    double compute_scheduled_seconds(Time start, Time end) const {
        return to_scheduled_seconds(end) - to_scheduled_seconds(start);
    }

    /// Returns the time `seconds` of scheduled time after `start`, at most `start + max_elapsed`.
    Time add_scheduled_seconds(Time start, double seconds, Duration max_elapsed) const;

    bool has_weekly_profile() const { return has_weekly_profile_; }
    double get_week_seconds() const { return cumulative_seconds_.back(); }

    // Checkpoint format 1 has other fields of the stage between these two parts.

    void state(Archive& archive);
    void transfer_pauses(Archive& archive);

private:
    static constexpr std::int64_t hours_per_week = 7 * 24;

    struct Pause {
        Time start;
        Time end;
        double previous_seconds = 0;  ///< The scheduled seconds in all earlier pauses.

        void state(Archive& archive) { archive(start, end, previous_seconds); }
    };

    /// Up to 24 consecutive active hours.
    struct Shift {
        std::int64_t hour_count = 0;
        double event_count = 0;
        double expected_count = 0;

        void state(Archive& archive) { archive(hour_count, event_count, expected_count); }
    };

    double to_scheduled_seconds(Time time) const;
    double to_working_seconds(Time time) const;
    void detect_long_gap(Time time);
    void detect_holidays(std::int64_t current_hour);
    void add_pause(Time start, Time end);
    double get_hour_weight(std::size_t hour) const;
    void update_inactive_hours(std::int64_t current_hour);
    void update_cumulative_seconds();

    std::array<double, hours_per_week> event_counts_{};  ///< Exponentially decayed.
    std::array<bool, hours_per_week> is_inactive_{};
    /// The working seconds from the start of the week to each hour.
    std::array<double, hours_per_week + 1> cumulative_seconds_{};
    std::optional<std::int64_t> first_hour_;
    std::int64_t day_ = 0;
    std::uint32_t revision_ = 0;

    bool has_weekly_profile_ = false;
    std::vector<Pause> pauses_;  ///< Disjoint and ascending.
    std::optional<Time> last_event_time_;
    double hour_event_count_ = 0;  ///< In the hour of `last_event_time_`.
    Shift shift_;
};

}  // namespace knockon::time
