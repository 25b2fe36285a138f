// The fitted baseline of one queue, and the intervals in which its departure rate dropped.
#pragma once

#include "queueing/excess_curve.hpp"
#include "queueing/rate_scan.hpp"
#include "queueing/regimes.hpp"

namespace knockon::queueing {

/// An interval with too few departures for its backlog, in which cases waited longer as a result.
struct RateDrop {
    /// The cause.
    TimeRange times;
    /// When the backlog had drained.
    double recovery = 0;
    /// Observed over expected departures.
    double rate_ratio = 0;
    double z_score = 0;
    double expected_count = 0;
    /// Whether there was next to no output.
    bool is_stop = false;

    TimeRange get_episode() const { return {times.begin, recovery}; }
};

struct QueueModel {
    /// Alternates between fitting the baseline and scanning, each time without the intervals of the
    /// scan before. Before `window` only stops count, and after it nothing.
    void fit(const Timeline& timeline, TimeRange window, double min_z_score);

    /// Fits the baseline durations again, without the bins of `episodes` and of `drops`.
    void refit_baseline(std::span<const TimeRange> episodes);

    /// Describes `times` as a drop, whether or not it is significant.
    RateDrop measure_drop(TimeRange times) const;

    QueueSeries series;
    std::vector<double> expected_departures;
    ExcessCurve excess;
    std::vector<RateDrop> drops;
    /// The bins that the baseline leaves out.
    BinMask excluded;
    /// Of the baseline: the departures and the backlog of a bin, and the backlog that 1% reach.
    double mean_throughput = 0;
    double mean_backlog = 0;
    double high_backlog = 0;

    std::optional<LevelChange> level_change;
    std::optional<double> introduction_time;
    std::vector<TimeRange> batch_runs;

private:
    void scan_departures(std::span<const std::uint16_t> slots, RateScan::Calibration calibration,
                         double min_z_score);
    void collect_drops(const RateScan& scan, RateScan::Calibration calibration, double min_z_score);
    bool is_disruptive(const RateAnomaly& anomaly, double min_z_score,
                       std::optional<double> long_gap) const;
    bool have_durations_risen(BinRange bins) const;
    double compute_peak_level(BinRange bins) const;
    BinRange extend_over_plateau(const RateAnomaly& anomaly, std::size_t limit) const;
    BinMask mask_untested_bins() const;
    void exclude_episodes(std::span<const TimeRange> episodes);

    double day_length_ = 0;
    std::size_t window_begin_ = 0;
    BinRange tested_bins_;
    std::vector<BinRange> regimes_;
};

}  // namespace knockon::queueing
