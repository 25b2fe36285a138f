#include "queueing/rate_scan.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "statistics/quantile.hpp"

namespace knockon::queueing {
namespace {

constexpr double min_window_count = 8;
constexpr double min_rate_ratio = 0.02;

std::vector<double> compute_prefix_sums(const auto& values) {
    std::vector<double> sums(values.size() + 1);
    std::inclusive_scan(values.begin(), values.end(), sums.begin() + 1, std::plus{}, 0.0);
    return sums;
}

/// Poisson if `dispersion` is at most 1, and negative binomial otherwise.
double compute_deviance(double observed, double expected, double dispersion) {
    const double first_term = observed > 0 ? observed * std::log(observed / expected) : 0;
    if (dispersion <= 1) return 2 * (first_term - observed + expected);
    const double size = expected / (dispersion - 1);
    return 2 * (first_term - (observed + size) * std::log((observed + size) / (expected + size)));
}

/// Compares the mean excess of the largest squared scores with that of a normal distribution.
double estimate_tail_factor(std::vector<double> z_scores) {
    constexpr std::size_t tail_size = 20;
    constexpr double normal_mean_excess = 1.75;
    if (z_scores.size() < 8 * tail_size) return 1;
    std::ranges::partial_sort(z_scores, z_scores.begin() + tail_size + 1, std::greater{});
    const double threshold = z_scores[tail_size] * z_scores[tail_size];
    double sum = 0;
    // The largest may belong to a disruption that is not excluded yet.
    for (const double z_score : z_scores | std::views::take(tail_size))
        sum += std::pow(std::min(z_score, z_scores[3]), 2) - threshold;
    return std::sqrt(std::max(1.0, sum / (tail_size - 3) / normal_mean_excess));
}

}  // namespace

RateScan::RateScan(std::span<const std::uint32_t> observed, std::span<const double> expected,
                   const BinMask& excluded, Direction direction, Calibration calibration)
    : direction_{direction},
      observed_{compute_prefix_sums(observed)},
      expected_{compute_prefix_sums(expected)} {
    calibrate_scales(excluded, calibration);
}

/// The shortest windows with `expected_count`, which begin at distances of `step` expected counts.
std::vector<BinRange> RateScan::list_windows(double expected_count, double step) const {
    std::vector<BinRange> windows;
    const auto find_end = [this](std::size_t begin, std::size_t end, double count) {
        while (end < expected_.size() && expected_[end] < expected_[begin] + count) ++end;
        return end;
    };
    for (BinRange window;; window.begin = find_end(window.begin, window.begin, step)) {
        window.end = find_end(window.begin, window.end, expected_count);
        if (window.end == expected_.size()) return windows;
        windows.push_back(window);
    }
}

double RateScan::compute_z_score(BinRange bins, const Scale& scale) const {
    const double observed = observed_[bins.end] - observed_[bins.begin];
    const double expected = expected_[bins.end] - expected_[bins.begin];
    if (expected <= 0 || (observed < expected) != (direction_ == Direction::drop)) return 0;
    const double deviance = compute_deviance(observed, expected, scale.dispersion);
    return std::sqrt(std::max(deviance, 0.0)) / scale.tail_factor;
}

double RateScan::estimate_deviation_from_differences(std::span<const BinRange> windows) const {
    // The median of the absolute difference of two standard normal variables.
    constexpr double normal_median = 0.954;
    const auto compute_residual = [this](BinRange bins) {
        return 2 * (std::sqrt(observed_[bins.end] - observed_[bins.begin]) -
                    std::sqrt(expected_[bins.end] - expected_[bins.begin]));
    };
    std::vector<double> differences;
    for (const auto& [first, overlapping, second] : std::views::adjacent<3>(windows)) {
        differences.push_back(std::abs(compute_residual(first) - compute_residual(second)));
    }
    return statistics::compute_quantile(std::move(differences), 0.5) / normal_median;
}

void RateScan::calibrate_scales(const BinMask& excluded, Calibration calibration) {
    constexpr std::size_t min_window_total = 16;

    const std::vector<double> excluded_counts = compute_prefix_sums(excluded);
    for (std::size_t factor = 1; factor * min_window_count <= expected_.back() / 3; factor *= 2) {
        const double count = factor * min_window_count;
        std::vector<BinRange> windows = list_windows(count, count / 2);
        std::erase_if(windows, [&](BinRange window) {
            return excluded_counts[window.end] > excluded_counts[window.begin];
        });
        const auto list_z_scores = [&](const Scale& scale) {
            const auto score = [&](BinRange window) { return compute_z_score(window, scale); };
            return windows | std::views::transform(score) | std::ranges::to<std::vector>();
        };

        Scale scale{count};
        if (windows.size() < 2 * min_window_total) {
            // Too few to calibrate: assume that any overdispersion is drift, which grows with size.
            if (!scales_.empty()) scale = scales_.back();
            scale.expected_count = count;
            scale.dispersion = 2 * scale.dispersion - 1;
            scales_.push_back(scale);
            continue;
        }
        // An estimate from few windows is raised by about one standard error.
        const double deviation = (calibration == Calibration::differences
                                      ? estimate_deviation_from_differences(windows)
                                      : statistics::compute_quantile(list_z_scores(scale), 0.84)) *
                                 (1 + 1.5 / std::sqrt(static_cast<double>(windows.size())));
        scale.dispersion = std::max(1.0, deviation * deviation);
        if (calibration == Calibration::tails) {
            scale.tail_factor = estimate_tail_factor(list_z_scores(scale));
        }
        scales_.push_back(scale);
    }
}

RateAnomaly RateScan::evaluate_interval(BinRange bins) const {
    RateAnomaly anomaly{bins, observed_[bins.end] - observed_[bins.begin],
                        expected_[bins.end] - expected_[bins.begin]};
    if (scales_.empty()) return anomaly;
    const auto larger =
        std::ranges::upper_bound(scales_, anomaly.expected, {}, &Scale::expected_count);
    anomaly.z_score = compute_z_score(bins, larger == scales_.begin() ? *larger : larger[-1]);
    return anomaly;
}

/// Alternates between the best interval for a rate ratio and the ratio of that interval. The first
/// step is the maximum of the CUSUM of Poisson log-likelihood ratios.
RateAnomaly RateScan::refine_interval(RateAnomaly seed, double ratio, BinRange limits) const {
    for (int iteration = 0; iteration < 6; ++iteration) {
        const std::size_t margin = seed.bins.size() + 1;
        const BinRange search{std::max(limits.begin + margin, seed.bins.begin) - margin,
                              std::min(limits.end, seed.bins.end + margin)};
        const double log_ratio = std::log(ratio);
        const auto get_sum = [&](std::size_t bin) {
            return observed_[bin] * log_ratio + expected_[bin] * (1 - ratio);
        };
        BinRange best = {search.begin, search.begin};
        std::size_t begin = search.begin;
        for (std::size_t end = begin + 1; end <= search.end; ++end) {
            if (get_sum(end) <= get_sum(begin)) begin = end;
            if (get_sum(end) - get_sum(begin) > get_sum(best.end) - get_sum(best.begin)) {
                best = {begin, end};
            }
        }
        if (best.empty() || (best == seed.bins && iteration > 0)) break;
        seed = evaluate_interval(best);
        ratio = std::max(seed.get_ratio(), min_rate_ratio);
    }
    return seed;
}

std::vector<RateAnomaly> RateScan::find_anomalies(double min_z_score) const {
    std::vector<RateAnomaly> seeds;
    for (const Scale& scale : scales_) {
        for (const BinRange window : list_windows(scale.expected_count, scale.expected_count / 4)) {
            // The best interval scores higher than any window of a fixed size.
            constexpr double seed_share = 0.85;
            if (compute_z_score(window, scale) < seed_share * min_z_score) continue;
            seeds.push_back(evaluate_interval(window));
        }
    }
    std::ranges::stable_sort(seeds, std::greater{}, &RateAnomaly::z_score);

    // An interval that fails the test is recorded too, so that no other seed refines to it again.
    std::map<std::size_t, RateAnomaly> by_end;
    for (const RateAnomaly& seed : seeds) {
        const auto next = by_end.upper_bound(seed.bins.begin);
        const BinRange limits{
            next == by_end.begin() ? 0 : std::prev(next)->first,
            next == by_end.end() ? expected_.size() - 1 : next->second.bins.begin};
        if (limits.end < seed.bins.end) continue;

        RateAnomaly best =
            refine_interval(seed, std::max(seed.get_ratio(), min_rate_ratio), limits);
        if (direction_ == Direction::drop) {
            const RateAnomaly gap = refine_interval(seed, min_rate_ratio, limits);
            if (gap.z_score > best.z_score) best = gap;
        }
        best.z_score = std::max(best.z_score, seed.z_score);
        by_end.emplace(best.bins.end, best);
    }
    std::erase_if(by_end, [=](const auto& entry) { return entry.second.z_score < min_z_score; });
    return by_end | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace knockon::queueing
