// The backlog beyond what the recorded arrivals would have left with their baseline durations.
#pragma once

#include <span>

#include "queueing/queue_series.hpp"

namespace knockon::queueing {

/// Seconds that cases spent beyond the counterfactual.
struct ExcessEstimate {
    double value = 0;
    /// Of the counterfactual, from the undisturbed fluctuations of the same queue.
    double standard_error = 0;
};

/// By Little's law the area under this curve is the time that cases lost, censored ones included.
/// The undisturbed curve is modelled as an Ornstein-Uhlenbeck process, so the level at the start
/// of an episode decays in the counterfactual.
class ExcessCurve final {
public:
    ExcessCurve() = default;
    /// Each of `regimes` has its own baseline: the waits that end in bins that are not `excluded`.
    ExcessCurve(const QueueSeries& series, const BinMask& excluded,
                std::span<const BinRange> regimes);

    /// The excess backlog in `bin`, in an episode that starts at `first_bin`.
    double compute_level(std::size_t first_bin, std::size_t bin) const;
    /// The first bin of `bins` with the highest level.
    std::size_t find_peak(BinRange bins) const;
    /// The standard deviation of the undisturbed level after `bin_count` bins.
    double compute_deviation(std::size_t bin_count) const;
    /// The bin, from `buildup.end` up to `limit`, at which the excess of `buildup` has drained.
    std::size_t find_recovery(BinRange buildup, std::size_t limit) const;
    ExcessEstimate integrate_excess(BinRange bins) const;

    /// The baseline's durations, ascending. Empty if no wait was completed.
    std::span<const double> get_durations(std::size_t regime = 0) const {
        return durations_[regime];
    }
    double get_median_duration() const {
        return durations_.back().empty() ? 0 : durations_.back()[durations_.back().size() / 2];
    }
    double get_mean_duration() const { return mean_duration_; }
    /// The levels that the undisturbed curve exceeds in one of 10 bins, and in one of 500.
    double get_common_level() const { return common_level_; }
    double get_high_level() const { return high_level_; }

private:
    void fit_fluctuations(const BinMask& excluded);

    std::vector<std::vector<double>> durations_;
    std::vector<double> levels_;
    double mean_duration_ = 0;
    double bin_width_ = 1;
    double variance_ = 0;
    double common_level_ = 0;
    double high_level_ = 0;
    /// In bins.
    double correlation_time_ = 1;
};

}  // namespace knockon::queueing
