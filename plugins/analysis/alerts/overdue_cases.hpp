// Detects open cases whose next event is overdue.
#pragma once

#include <queue>

#include "alert.hpp"
#include "event_log/open_cases.hpp"
#include "statistics/running_baseline.hpp"
#include "time/week_clock.hpp"

namespace knockon::alerts {

/// A case is overdue when the time since its last activity exceeds that activity's extreme
/// threshold, and nearly all cases continue after that activity.
class OverdueCases final {
public:
    struct Options : statistics::BaselineOptions {
        Duration case_timeout = std::chrono::days{90};
        std::vector<std::string> end_activities;
        double overdue_rate = 0.3;
    };

    struct CompletedWait {
        Symbol predecessor;  ///< Absent at the first event of a case.
        double working_seconds = 0;
    };

    /// Appends alerts to `alerts`. The arguments must outlive this object.
    OverdueCases(const Options& options, const time::WeekClock& clock, std::vector<Alert>& alerts)
        : options_{options},
          clock_{clock},
          alerts_{alerts},
          cases_{{options.case_timeout, options.end_activities}} {}

    /// First reports the cases that are overdue at `now`. The clock must have added the event.
    CompletedWait add_completion(std::string_view id, Symbol activity, Time now);

    /// Retains the baselines, and discards the open cases.
    void restart();

    /// Returns the number of overdue cases without an alert since the previous call.
    std::int64_t take_suppressed_count() { return std::exchange(suppressed_count_, 0); }

    // Checkpoint format 1 has other fields of the stage between these two parts.

    void state(Archive& archive);
    void transfer_extension(Archive& archive) {
        archive(mean_wait_seconds_, wait_count_, spent_tokens_, token_time_);
    }

private:
    static constexpr Time never = Time::max();

    struct CaseState {
        Symbol activity;
        Time activity_time;
        Time deadline = never;
        /// At most `deadline`. One timer is reused across the events of a case.
        Time timer = never;

        void state(Archive& archive) { archive(activity, activity_time, deadline, timer); }
    };

    /// The statistics of the durations that follow one activity.
    struct ActivityState {
        statistics::RunningBaseline baseline;
        double max_working_seconds = 0;
        std::int64_t entered_count = 0;
        std::int64_t stalled_count = 0;  ///< Waiting cases with a missed deadline or none.
        Time week_end = Time::min();
        std::int64_t overdue_this_week = 0;

        void state(Archive& archive) {
            archive(baseline, max_working_seconds, entered_count, stalled_count, week_end,
                    overdue_this_week);
        }
    };

    using Timer = std::pair<Time, std::string>;

    void advance_to(Time now);
    CompletedWait leave_activity(CaseState& open_case, Time now);
    void enter_activity(CaseState& open_case, std::string_view id, Symbol activity, Time now);
    double get_allowed_seconds(const ActivityState& activity_state) const {
        return std::max(activity_state.max_working_seconds, mean_wait_seconds_);
    }
    void check_deadline(CaseState& open_case, const std::string& id, Time now);
    void handle_missed_deadline(CaseState& open_case, const std::string& id, Time now);
    bool try_take_token(Time now, bool is_first_of_week);

    const Options& options_;
    const time::WeekClock& clock_;
    std::vector<Alert>& alerts_;
    event_log::OpenCases<CaseState> cases_;
    boost::unordered_flat_map<Symbol, ActivityState, std::hash<Symbol>> activities_;
    std::priority_queue<Timer, std::vector<Timer>, std::greater<>> timers_;
    double mean_wait_seconds_ = 0;  ///< Over all activities; the minimum of any deadline.
    double wait_count_ = 0;
    double spent_tokens_ = 0;  ///< Of the token bucket that limits the alert rate.
    std::optional<Time> token_time_;
    std::int64_t suppressed_count_ = 0;
};

}  // namespace knockon::alerts
