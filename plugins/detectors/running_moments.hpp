#pragma once

#include <algorithm>
#include <cmath>

namespace knockon::detectors {

/// A running mean and population variance, by Welford's method.
struct RunningMoments {
    double count = 0;
    double mean = 0;
    double squared_deviations = 0;  ///< The sum of squared deviations from the mean.

    void add(double value) {
        const double delta = value - mean;
        count += 1;
        mean += delta / count;
        squared_deviations += delta * (value - mean);
    }

    /// Multiplies the weight of all values by `factor`, but leaves `count` at least `min_count`.
    void decay(double factor, double min_count) {
        if (count <= min_count) return;
        factor = std::max(factor, min_count / count);
        count *= factor;
        squared_deviations *= factor;
    }

    /// The variance must not be 0.
    double compute_z_score(double value) const {
        return (value - mean) / std::sqrt(squared_deviations / count);
    }

    /// A pre-filter without a square root: if false, |z| is below `threshold`.
    bool may_exceed(double value, double threshold) const {
        constexpr double rounding_margin = 0.999;
        return (value - mean) * (value - mean) * count >
               rounding_margin * threshold * threshold * squared_deviations;
    }

    template <class Archive>
    void state(Archive& archive) {
        archive(count, mean, squared_deviations);
    }
};

}  // namespace knockon::detectors
