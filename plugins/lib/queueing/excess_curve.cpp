#include "queueing/excess_curve.hpp"

#include <cmath>
#include <map>
#include <numbers>

#include "statistics/quantile.hpp"

namespace knockon::queueing {
namespace {

std::vector<double> list_baseline_durations(const QueueSeries& series, const BinMask& excluded,
                                            BinRange regime) {
    constexpr std::size_t min_baseline_size = 20;
    std::vector<double> all;
    std::vector<double> baseline;
    for (const SampledWait& wait : series.sample) {
        const std::size_t bin = series.grid.find_bin(wait.enabled);
        if (bin < regime.begin || bin >= regime.end) continue;
        all.push_back(wait.duration);
        if (!excluded[series.grid.find_bin(wait.get_end())]) baseline.push_back(wait.duration);
    }
    if (baseline.size() < min_baseline_size) baseline = std::move(all);
    std::ranges::sort(baseline);
    return baseline;
}

/// The share of a bin's arrivals that departs after each number of bins. It keeps the mean of
/// `durations`, which are ascending.
std::map<std::size_t, double> compute_departure_kernel(std::span<const double> durations,
                                                       double bin_width) {
    constexpr std::size_t max_group_count = 48;
    std::map<std::size_t, double> kernel;
    for (const auto group : durations | std::views::chunk(durations.size() / max_group_count + 1)) {
        const double lag =
            std::ranges::fold_left(group, 0.0, std::plus{}) / group.size() / bin_width;
        const double share = static_cast<double>(group.size()) / durations.size();
        const auto whole_bins = static_cast<std::size_t>(lag);
        kernel[whole_bins] += share * (whole_bins + 1 - lag);
        kernel[whole_bins + 1] += share * (lag - whole_bins);
    }
    return kernel;
}

}  // namespace

ExcessCurve::ExcessCurve(const QueueSeries& series, const BinMask& excluded,
                         std::span<const BinRange> regimes)
    : levels_{series.mean_backlog}, bin_width_{series.grid.get_width()} {
    std::vector<double> departures(levels_.size());
    for (const BinRange regime : regimes) {
        const auto& durations =
            durations_.emplace_back(list_baseline_durations(series, excluded, regime));
        if (durations.empty()) continue;
        mean_duration_ = std::ranges::fold_left(durations, 0.0, std::plus{}) / durations.size();
        for (const auto [lag, share] : compute_departure_kernel(durations, bin_width_)) {
            for (std::size_t bin = regime.begin; bin < regime.end && bin + lag < levels_.size();
                 ++bin) {
                departures[bin + lag] += share * series.arrivals[bin];
            }
        }
    }
    double backlog = 0;
    for (std::size_t bin = 0; bin < levels_.size(); ++bin) {
        const double change = series.arrivals[bin] - departures[bin];
        levels_[bin] -= backlog + change / 2;
        backlog += change;
    }
    fit_fluctuations(excluded);
}

void ExcessCurve::fit_fluctuations(const BinMask& excluded) {
    const auto compute_autocovariance = [&](std::size_t lag) {
        double sum = 0;
        double pair_count = 0;
        for (std::size_t bin = lag; bin < levels_.size(); ++bin) {
            if (excluded[bin] || excluded[bin - lag]) continue;
            sum += levels_[bin] * levels_[bin - lag];
            ++pair_count;
        }
        return pair_count > 0 ? sum / pair_count : 0;
    };
    std::vector<double> undisturbed;
    for (const auto [level, is_excluded] : std::views::zip(levels_, excluded)) {
        if (!is_excluded) undisturbed.push_back(level);
    }
    if (!undisturbed.empty()) {
        common_level_ = statistics::compute_quantile(undisturbed, 0.9);
        high_level_ = statistics::compute_quantile(std::move(undisturbed), 0.998);
    }
    variance_ = compute_autocovariance(0);
    correlation_time_ = 0.5;
    for (std::size_t lag = 1; lag < levels_.size() && variance_ > 0; lag *= 2) {
        const double correlation = std::min(compute_autocovariance(lag) / variance_, 0.999);
        if (correlation > 0.05) correlation_time_ = lag / -std::log(correlation);
        if (correlation < 1 / std::numbers::e) break;
    }
}

double ExcessCurve::compute_level(std::size_t first_bin, std::size_t bin) const {
    if (first_bin == 0) return levels_[bin];
    const double decay = std::exp(-static_cast<double>(bin + 1 - first_bin) / correlation_time_);
    return levels_[bin] - levels_[first_bin - 1] * decay;
}

std::size_t ExcessCurve::find_peak(BinRange bins) const {
    return std::ranges::max(bins.get_bins(), {},
                            [&](std::size_t bin) { return compute_level(bins.begin, bin); });
}

double ExcessCurve::compute_deviation(std::size_t bin_count) const {
    return std::sqrt(variance_ * -std::expm1(-2.0 * bin_count / correlation_time_));
}

std::size_t ExcessCurve::find_recovery(BinRange buildup, std::size_t limit) const {
    const double peak = compute_level(buildup.begin, find_peak(buildup));
    const auto is_above_noise = [&](std::size_t bin) {
        const double noise =
            std::clamp(compute_deviation(bin - buildup.begin), 0.1 * peak, 0.5 * peak);
        return compute_level(buildup.begin, bin) > noise;
    };
    std::size_t end = buildup.end;
    if (peak <= 0) return end;
    // A queue at 95% utilization drains in 19 times the length of a stop.
    limit = std::min(limit, end + 20 * buildup.size());
    while (end < limit && is_above_noise(end)) ++end;

    // The last part of the backlog drains within the noise, in a time that the rest predicts.
    limit = std::min(limit, end + (end - buildup.begin) / 3 + 1);
    while (end < limit && compute_level(buildup.begin, end) > 0) ++end;
    return end;
}

ExcessEstimate ExcessCurve::integrate_excess(BinRange bins) const {
    double area = 0;
    for (const std::size_t bin : bins.get_bins()) area += compute_level(bins.begin, bin);

    // The variance of the integral of an Ornstein-Uhlenbeck process, given its start.
    const double length = bins.size() / correlation_time_;
    const double shape = 2 * length + 4 * std::expm1(-length) - std::expm1(-2 * length);
    const double deviation = correlation_time_ * std::sqrt(variance_ * std::max(shape, 0.0));
    return {area * bin_width_, deviation * bin_width_};
}

}  // namespace knockon::queueing
