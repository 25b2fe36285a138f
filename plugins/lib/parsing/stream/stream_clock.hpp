// The progress of event time in a stream, robust against stray timestamps.
#pragma once

#include <array>
#include <knockon/archive.hpp>

namespace knockon::parsing {

/// The clock advances to a time that two consecutive events have reached, or 16 if the step is
/// longer than `max_step`.
class StreamClock final {
public:
    static constexpr Duration max_step = std::chrono::days{7};

    explicit StreamClock(Time start = Time::min()) : now_{start} {
        recent_times_.fill(Time::min());
    }

    /// `Time::min()` until two events have been added.
    Time get_time() const { return now_; }

    Time get_last_event_time() const {
        return event_count_ == 0 ? now_ : recent_times_[(event_count_ - 1) % recent_times_.size()];
    }

    /// Whether `time` is over 30 years behind the clock, or over a year ahead of it and later than
    /// the system clock.
    bool is_stray(Time time) const {
        if (now_ == Time::min()) return false;
        return time < now_ - std::chrono::years{30} ||
               (time > now_ + std::chrono::years{1} && is_in_future(time));
    }

    void add_event(Time time);

    void state(Archive& archive) { archive(now_, recent_times_, event_count_); }

private:
    static bool is_in_future(Time time);

    Time now_;
    std::array<Time, 16> recent_times_{};  ///< A ring buffer, indexed by `event_count_`.
    std::uint64_t event_count_ = 0;
};

/// An allowed lateness between a minute and an hour, which about one event in 1,000 exceeds.
class AdaptiveLateness final {
public:
    Duration get_lateness() const { return lateness_; }

    void add_late_event() { target_ = std::min(2 * target_, max_lateness); }

    /// The lateness grows by at most half of `clock_step`, so that the watermark keeps advancing.
    void add_timely_event(Duration clock_step) {
        constexpr std::int64_t decay_event_count = 1500;
        target_ = std::max(target_ - target_ / decay_event_count, min_lateness);
        lateness_ = std::min(target_, lateness_ + clock_step / 2);
    }

    void state(Archive& archive) { archive(lateness_, target_); }

private:
    static constexpr Duration min_lateness = std::chrono::minutes{1};
    static constexpr Duration max_lateness = std::chrono::hours{1};

    Duration lateness_ = min_lateness;
    Duration target_ = min_lateness;
};

}  // namespace knockon::parsing
