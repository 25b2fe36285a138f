// A scan statistic for intervals in which counts fall below, or rise above, their expectation.
#pragma once

#include <span>

#include "queueing/time_grid.hpp"

namespace knockon::queueing {

struct RateAnomaly {
    BinRange bins;
    double observed = 0;
    double expected = 0;
    /// In standard deviations of the windows of that size in the same series.
    double z_score = 0;

    double get_ratio() const { return expected > 0 ? observed / expected : 1; }
};

/// Windows of every size, in powers of two of the expected count, are scored by the root of their
/// negative binomial deviance. Each size is calibrated on the series itself, so batching, drift and
/// heavy tails raise the threshold only at the time scales at which they occur.
class RateScan final {
public:
    enum class Direction { drop, rise };
    /// From the differences between consecutive windows, which even a long disruption leaves alone;
    /// from the bulk of the windows; or also from their tails, once the disruptions are excluded.
    enum class Calibration { differences, bulk, tails };

    /// `excluded` bins are scanned, but not used for calibration.
    RateScan(std::span<const std::uint32_t> observed, std::span<const double> expected,
             const BinMask& excluded, Direction direction, Calibration calibration);

    /// Disjoint maximum-likelihood intervals of at least `min_z_score`, in order of time.
    std::vector<RateAnomaly> find_anomalies(double min_z_score) const;

    RateAnomaly evaluate_interval(BinRange bins) const;

private:
    struct Scale {
        double expected_count = 0;
        /// The variance of a window's count over its mean.
        double dispersion = 1;
        /// How much heavier the tail is than that of the negative binomial distribution.
        double tail_factor = 1;
    };

    std::vector<BinRange> list_windows(double expected_count, double step) const;
    double estimate_deviation_from_differences(std::span<const BinRange> windows) const;
    void calibrate_scales(const BinMask& excluded, Calibration calibration);
    double compute_z_score(BinRange bins, const Scale& scale) const;
    RateAnomaly refine_interval(RateAnomaly seed, double ratio, BinRange limits) const;

    Direction direction_;
    /// Prefix sums.
    std::vector<double> observed_;
    std::vector<double> expected_;
    std::vector<Scale> scales_;
};

}  // namespace knockon::queueing
