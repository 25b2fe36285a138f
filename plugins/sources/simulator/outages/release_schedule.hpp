// Maps the completions inside an outage to times just after it.
#pragma once

#include "window_selection.hpp"

namespace knockon::simulator::outages {

/// Spreads the postponed completions, in order, over the times of the log's first events after the
/// window: as many as half a day has on average. The new times therefore follow the log's working
/// hours and time resolution.
class ReleaseSchedule final {
public:
    ReleaseSchedule(const OutageWindow& window, const DailyCounts& event_counts);

    bool contains_time(Timestamp time) const { return start_ <= time && time < end_; }

    /// Takes every event of the log. `is_affected` marks a completion of the window's activity.
    void add_event(Timestamp time, bool is_affected);

    /// Must be called after the last `add_event` and before `compute_release_time`.
    void sort_times();

    /// Is non-decreasing in `time`, and never before the window's end.
    Timestamp compute_release_time(Timestamp time) const;

private:
    Timestamp start_;
    Timestamp end_;
    std::size_t max_slot_count_;
    std::vector<Timestamp> completion_times_;
    /// The earliest event times from `end_` on; a max-heap until `sort_times`.
    std::vector<Timestamp> slots_;
};

}  // namespace knockon::simulator::outages
