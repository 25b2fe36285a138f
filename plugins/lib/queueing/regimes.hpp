// Properties of an activity that last, and so are no disruptions.
#pragma once

#include <optional>

#include "queueing/queue_series.hpp"

namespace knockon::queueing {

/// The median duration moved to another level and stayed there.
struct LevelChange {
    /// Cases that entered from this time on have the new level.
    double time = 0;
    double median_before = 0;
    double median_after = 0;
    /// Of the cases that entered from `time` on.
    double mean_difference = 0;
    /// Their share of the activity's waits from `time` on.
    double wait_share = 1;
    /// `no_index` if the change is of all the activity's waits.
    std::uint32_t predecessor = no_index;
};

/// Among the waits that began within `window`, and that `predecessor` enabled if one is given.
std::optional<LevelChange> find_level_change(const QueueSeries& series, TimeRange window,
                                             std::uint32_t predecessor = no_index);

/// The time of the first departure, if cases had been waiting for it for a large part of the log.
std::optional<double> find_late_introduction(const QueueSeries& series);

/// The runs of an activity that releases nine tenths of its cases in runs over two weeks apart,
/// while cases arrive in between. Otherwise empty.
std::vector<TimeRange> find_rare_batch_runs(const QueueSeries& series, const Timeline& timeline);

/// The correlation between consecutive cases of taking longer than the median. It is near 0 for a
/// pure delay, and positive for a queue or a batch.
double compute_serial_correlation(const QueueSeries& series, const BinMask& excluded);

}  // namespace knockon::queueing
