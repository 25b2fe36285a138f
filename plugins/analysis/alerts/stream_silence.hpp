// Detects a stream that has no events for much longer than its ordinary gaps.
#pragma once

#include <deque>

#include "alert.hpp"
#include "time/week_clock.hpp"

namespace knockon::alerts {

class StreamSilence final {
public:
    /// Without `timeout`, it is estimated. `clock` and `alerts` must outlive this object.
    StreamSilence(const time::WeekClock& clock, std::optional<Duration> timeout,
                  std::vector<Alert>& alerts)
        : clock_{clock}, timeout_{timeout}, alerts_{alerts} {}

    /// Reports the gap before `now`, if it is a silence. Call it before the clock adds the event.
    void add_event(Time now);

    /// Returns an alert, at most one between two events, if `idle_time` of wall time is a silence.
    std::optional<Alert> check_idle_time(Duration idle_time);

    /// The time until the next event is no gap.
    void restart() { last_time_.reset(); }

    void state(Archive& archive) {
        archive(last_time_, gap_count_, total_gap_, longest_gaps_, reported_start_);
    }

private:
    using Gap = std::pair<Time, Time>;

    /// The time at which the gap since the last event becomes a silence. The source may
    /// still buffer events up to `max_lag` after that event.
    Time compute_deadline(Duration max_lag = {}) const;
    double measure_gap(Gap gap) const {
        return clock_.compute_scheduled_seconds(gap.first, gap.second);
    }
    void record_gap(Gap gap);
    Alert make_silence_alert(Time deadline) const;

    const time::WeekClock& clock_;
    std::optional<Duration> timeout_;
    std::vector<Alert>& alerts_;

    std::optional<Time> last_time_;
    std::int64_t gap_count_ = 0;
    Duration total_gap_{};
    std::deque<Gap> longest_gaps_;        ///< One for each recent week.
    std::optional<Time> reported_start_;  ///< Of the latest silence.
};

}  // namespace knockon::alerts
