#include "statistics/burst_test.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace knockon::statistics {
namespace {

/// The alternative hypothesis: a jam moves this share of the entries into one of the slow grades.
constexpr double jam_share = 0.5;
constexpr std::array grade_quantiles{0.9, 0.97, 0.99, 0.997};

/// In units of (upper quartile - median). Durations before a periodic batch run are uniform up to 2
/// units, and the longest are always consecutive, so the fence must lie above them.
constexpr double fence_width = 2.6;
constexpr double min_slowdown = 1.05;

}  // namespace

DurationScale::DurationScale(std::vector<double> durations) {
    // `share` must not decrease: each call partitions only the elements above the previous one.
    auto unordered = durations.begin();
    const auto select_quantile = [&](double share) {
        const auto nth =
            durations.begin() + std::lround(share * static_cast<double>(durations.size() - 1));
        std::nth_element(unordered, nth, durations.end());
        unordered = nth;
        return *nth;
    };
    median_ = select_quantile(0.5);
    upper_quartile_ = select_quantile(0.75);
    upper_decile_ = select_quantile(0.9);
    const double fence =
        std::max(median_ + fence_width * (upper_quartile_ - median_), median_ * min_slowdown);

    double likelihood_ratio = 1 - jam_share;
    log_likelihood_ratios_[0] = std::log(likelihood_ratio);
    for (std::size_t grade = 0; grade < grade_count; ++grade) {
        thresholds_[grade] = std::max(fence, select_quantile(grade_quantiles[grade]));
        const double tail_count = std::count_if(unordered, durations.end(), [&](double duration) {
            return duration > thresholds_[grade];
        });
        const double share = (tail_count + 1) / static_cast<double>(durations.size() + 1);
        likelihood_ratio += jam_share / grade_count / share;
        log_likelihood_ratios_[grade + 1] = std::log(likelihood_ratio);
    }
}

double DurationScale::compute_max_score(double sample_size) {
    return std::log(1 - jam_share + jam_share * (sample_size + 1));
}

double DurationScale::compute_extreme_threshold(double entry_count) const {
    if (upper_quartile_ <= 0) return std::numeric_limits<double>::infinity();
    const double tail_exponent = std::log(upper_decile_ / upper_quartile_) / std::log(0.25 / 0.1);
    const double threshold =
        upper_decile_ * std::pow(std::max(0.1 * entry_count, 100.0), tail_exponent);
    return std::max({threshold, get_slow_threshold(), 1.5 * median_});
}

// The likelihood ratio has mean 1, so a run from any one entry reaches e^threshold with a
// probability below e^-threshold (Ville's inequality).
BurstTest::BurstTest(double entry_count, double false_alarms)
    : threshold_{std::max(std::log(entry_count / false_alarms), 1.0)} {}

}  // namespace knockon::statistics
