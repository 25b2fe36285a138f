// Runs the detectors that read events rather than outliers, on one working-time clock.
#pragma once

#include "overdue_cases.hpp"
#include "stalled_activities.hpp"
#include "stream_silence.hpp"

namespace knockon::alerts {

class EventMonitor final {
public:
    struct Options : OverdueCases::Options {
        std::optional<Duration> silence_timeout;
    };

    /// Appends alerts to `alerts`. `options` and `alerts` must outlive this object.
    EventMonitor(const Options& options, std::vector<Alert>& alerts)
        : alerts_{alerts},
          overdue_{options, clock_, alerts},
          stalls_{clock_, options.half_life, alerts},
          silence_{clock_, options.silence_timeout, alerts} {}

    /// Buffers a batch of `types::log()`. All history must precede the first events.
    void add_history(const Batch& log);

    /// Fits the baselines to the buffered history, if any, without alerts.
    void replay_history();

    void add_events(const Batch& events);

    /// For an empty batch, which a source emits while it waits for input.
    std::optional<Alert> check_idle_time() {
        const auto idle_time = std::chrono::steady_clock::now() - last_batch_wall_time_;
        return silence_.check_idle_time(floor<Duration>(idle_time));
    }

    Time get_latest_time() const { return latest_time_; }
    std::int64_t take_suppressed_count() { return overdue_.take_suppressed_count(); }

    // Checkpoint format 1 has other fields of the stage between these two parts.

    void state(Archive& archive) { archive(clock_, overdue_, latest_time_); }
    void transfer_extension(Archive& archive);

private:
    struct HistoryEvent {
        Time time;
        std::uint64_t case_index = 0;
        Symbol activity;
    };

    void add_completion(std::string_view case_id, Symbol activity, Time now);

    std::vector<Alert>& alerts_;
    event_log::LifecycleClassifier lifecycles_;
    time::WeekClock clock_;
    OverdueCases overdue_;
    StalledActivities stalls_;
    StreamSilence silence_;
    Time latest_time_ = Time::min();
    std::chrono::steady_clock::time_point last_batch_wall_time_ = std::chrono::steady_clock::now();
    std::vector<HistoryEvent> history_;
    std::uint64_t history_case_count_ = 0;
};

}  // namespace knockon::alerts
