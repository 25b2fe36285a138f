// The baseline of one segment: the distributions of its start times and of its durations.
#pragma once

#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "statistics/burst_test.hpp"
#include "statistics/time_bins.hpp"

namespace knockon::statistics {

/// A piecewise constant factor that removes a segment's seasonal slowdown.
class SeasonalAdjustment final {
public:
    /// `entries` are sorted by start.
    SeasonalAdjustment(std::span<const SegmentEntry> entries, Seconds median);

    /// Whether the factor is 1 at all times.
    bool is_flat() const { return factors_.size() == 1 && factors_[0] == 1; }

    /// Returns the seasonally adjusted duration in seconds.
    double adjust_duration(SegmentEntry entry) const {
        const auto block = std::ranges::upper_bound(starts_, entry.start) - starts_.begin();
        return entry.duration.count() * factors_[block];
    }

private:
    /// The times at which the factor changes. `factors_` has one more element.
    std::vector<Time> starts_;
    std::vector<double> factors_;
};

class SegmentBaseline final {
public:
    /// `sample` must be sorted by start and not empty.
    explicit SegmentBaseline(const DurationSample& sample);

    const TimeBins& get_bins() const { return bins_; }

    /// The median duration outside bursts.
    Seconds get_median() const { return Seconds{scale_.get_median()}; }

    /// No duration up to this threshold is slow, in any season.
    Seconds get_slow_threshold() const { return Seconds{scale_.get_slow_threshold()}; }

    bool is_slow(SegmentEntry entry) const {
        return entry.duration > get_slow_threshold() &&
               scale_.is_slow(season_.adjust_duration(entry));
    }

    /// Whether the duration exceeds the extreme threshold. Always false in a segment where that is
    /// frequent.
    bool is_extreme(SegmentEntry entry) const {
        return season_.adjust_duration(entry) > extreme_threshold_;
    }

    /// See `DurationScale::score_duration`.
    double score_entry(SegmentEntry entry) const {
        return is_slow(entry) ? scale_.score_duration(season_.adjust_duration(entry))
                              : get_normal_score();
    }
    double get_normal_score() const { return scale_.score_duration(0); }

    /// Adds the score of `entry` to its element of `bin_scores`.
    void accumulate_score(SegmentEntry entry, std::vector<float>& bin_scores) const {
        bin_scores[bins_.find_bin(entry.start)] += static_cast<float>(score_entry(entry));
    }

    std::vector<float> compute_bin_scores(std::span<const SegmentEntry> entries) const;

    /// For each bin, whether it is part of a burst.
    std::vector<bool> find_burst_bins(const std::vector<float>& bin_scores,
                                      double false_alarms) const;

private:
    void fit_without_long_jams(std::span<const SegmentEntry> entries);
    void fit_without_bursts(std::span<const SegmentEntry> entries);

    TimeBins bins_;
    DurationScale scale_;
    SeasonalAdjustment season_;
    double extreme_threshold_ = std::numeric_limits<double>::infinity();
};

}  // namespace knockon::statistics
