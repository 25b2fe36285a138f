#include "queueing/regimes.hpp"

#include <cmath>
#include <numeric>

#include "statistics/quantile.hpp"

namespace knockon::queueing {
namespace {

using Waits = std::span<const SampledWait>;

std::vector<double> list_durations(Waits waits) {
    return waits | std::views::transform(&SampledWait::duration) | std::ranges::to<std::vector>();
}

double compute_median_duration(Waits waits) {
    return statistics::compute_quantile(list_durations(waits), 0.5);
}

/// Long waits are capped, so that a few of them do not decide the mean.
double compute_winsorized_mean(Waits waits) {
    const double cap = statistics::compute_quantile(list_durations(waits), 0.95);
    double sum = 0;
    for (const SampledWait& wait : waits) sum += std::min(wait.duration, cap);
    return sum / waits.size();
}

/// The index that best separates the waits above the median from the others.
std::size_t find_best_split(Waits waits) {
    const double median = compute_median_duration(waits);
    const double long_share =
        std::ranges::count_if(waits, [=](SampledWait wait) { return wait.duration > median; }) /
        static_cast<double>(waits.size());
    std::size_t best_split = 0;
    double best_score = 0;
    double sum = 0;
    for (std::size_t split = 1; split < waits.size(); ++split) {
        sum += (waits[split - 1].duration > median ? 1 : 0) - long_share;
        const double score = sum * sum / (static_cast<double>(split) * (waits.size() - split));
        if (score > best_score) std::tie(best_score, best_split) = std::pair{score, split};
    }
    return best_split;
}

/// Whether the median stays near `level` in all but one of the parts of `waits`.
bool is_level_steady(Waits waits, double level, double tolerance) {
    constexpr std::size_t part_count = 6;
    const auto parts = waits | std::views::chunk(waits.size() / part_count + 1);
    return std::ranges::count_if(parts, [=](Waits part) {
               return std::abs(compute_median_duration(part) - level) > tolerance;
           }) <= 1;
}

/// The smallest set of bins that holds `share` of `counts`, ascending.
std::vector<std::size_t> find_busy_bins(std::span<const std::uint32_t> counts, double share) {
    std::vector<std::size_t> bins;
    for (const auto [bin, count] : std::views::enumerate(counts)) {
        if (count > 0) bins.push_back(bin);
    }
    std::ranges::stable_sort(bins, std::greater{}, [&](std::size_t bin) { return counts[bin]; });
    double remainder = share * BinRange{0, counts.size()}.sum(counts);
    auto last = bins.begin();
    for (; last != bins.end() && remainder > 0; ++last) remainder -= counts[*last];
    bins.erase(last, bins.end());
    std::ranges::sort(bins);
    return bins;
}

/// Joins the busy bins that are under a day apart.
std::vector<TimeRange> find_busy_periods(const QueueSeries& series,
                                         std::span<const std::uint32_t> counts, double day_length,
                                         double share = 0.9) {
    std::vector<TimeRange> periods;
    for (const std::size_t bin : find_busy_bins(counts, share)) {
        const TimeRange times = series.grid.get_times({bin, bin + 1});
        if (periods.empty() || times.begin - periods.back().end >= day_length)
            periods.push_back(times);
        periods.back().end = times.end;
    }
    return periods;
}

}  // namespace

std::optional<LevelChange> find_level_change(const QueueSeries& series, TimeRange window,
                                             std::uint32_t predecessor) {
    constexpr std::size_t min_side_count = 100;
    constexpr double min_side_share = 0.15;
    constexpr double min_median_ratio = 1.8;
    constexpr double max_part_deviation = 0.45;

    std::vector<SampledWait> waits = series.sample;
    std::erase_if(waits, [&](const SampledWait& wait) {
        return !window.contains(wait.enabled) ||
               (predecessor != no_index && wait.predecessor != predecessor);
    });
    if (waits.size() < 2 * min_side_count) return std::nullopt;
    // Near the end of the log only the short waits are complete.
    const double last_entry = series.grid.get_begin(series.grid.size()) -
                              statistics::compute_quantile(list_durations(waits), 0.6);
    std::erase_if(waits, [=](const SampledWait& wait) { return wait.enabled > last_entry; });
    if (waits.size() < 2 * min_side_count) return std::nullopt;

    const std::size_t split = find_best_split(waits);
    const Waits before = Waits{waits}.first(split);
    const Waits after = Waits{waits}.subspan(split);
    const auto is_long_enough = [&](Waits side) {
        return side.size() >= min_side_count &&
               side.back().enabled - side.front().enabled >=
                   min_side_share * (waits.back().enabled - waits.front().enabled);
    };
    if (!is_long_enough(before) || !is_long_enough(after)) return std::nullopt;

    LevelChange change{
        .time = after.front().enabled,
        .median_before = compute_median_duration(before),
        .median_after = compute_median_duration(after),
        .mean_difference = compute_winsorized_mean(after) - compute_winsorized_mean(before),
        .predecessor = predecessor};
    const auto [low, high] = std::minmax(change.median_before, change.median_after);
    const double tolerance = max_part_deviation * (high - low);
    const bool is_rise = change.median_after > change.median_before;
    if (high <= min_median_ratio * low || is_rise != (change.mean_difference > 0) ||
        !is_level_steady(before, change.median_before, tolerance) ||
        !is_level_steady(after, change.median_after, tolerance)) {
        return std::nullopt;
    }
    const auto is_in_period = [&](const SampledWait& wait) {
        return TimeRange{change.time, after.back().enabled}.contains(wait.enabled);
    };
    change.wait_share =
        static_cast<double>(after.size()) / std::ranges::count_if(series.sample, is_in_period);
    return change;
}

std::optional<double> find_late_introduction(const QueueSeries& series) {
    constexpr double min_log_share = 0.1;
    constexpr std::uint32_t min_backlog = 10;
    const auto find_first = [](const std::vector<std::uint32_t>& counts) -> std::size_t {
        return std::ranges::find_if(counts, std::identity{}) - counts.begin();
    };
    const std::size_t first_arrival = find_first(series.arrivals);
    const std::size_t first_departure = find_first(series.departures);
    if (first_departure == series.grid.size() ||
        first_departure - first_arrival < min_log_share * series.grid.size() ||
        series.backlog[first_departure - 1] < min_backlog) {
        return std::nullopt;
    }
    const double time = series.find_gap_bounds({first_arrival, first_departure}).end;
    const Waits later{std::ranges::lower_bound(series.sample, time, {}, &SampledWait::enabled),
                      series.sample.end()};
    // A long fixed delay has a late first departure too.
    const double first_wait = time - series.grid.get_begin(first_arrival);
    if (later.size() < min_backlog || first_wait < 3 * compute_median_duration(later)) {
        return std::nullopt;
    }
    return time;
}

std::vector<TimeRange> find_rare_batch_runs(const QueueSeries& series, const Timeline& timeline) {
    constexpr double min_period = 14 * 86'400;
    constexpr double min_mean_run_size = 20;
    const auto sum_lengths = [](const std::vector<TimeRange>& periods) {
        return std::ranges::fold_left(periods | std::views::transform(&TimeRange::get_length), 0.0,
                                      std::plus{});
    };
    const auto runs = find_busy_periods(series, series.departures, timeline.day_length);
    if (runs.size() < 3) return {};
    const double span =
        timeline.to_wall_clock(runs.back().end) - timeline.to_wall_clock(runs.front().begin);
    const double departure_count = BinRange{0, series.grid.size()}.sum(series.departures);
    if (span < min_period * (runs.size() - 1) ||
        departure_count < min_mean_run_size * runs.size()) {
        return {};
    }
    const auto arrival_periods = find_busy_periods(series, series.arrivals, timeline.day_length);
    if (sum_lengths(arrival_periods) <= 5 * sum_lengths(runs)) return {};
    return find_busy_periods(series, series.departures, timeline.day_length, 0.999);
}

double compute_serial_correlation(const QueueSeries& series, const BinMask& excluded) {
    std::vector<SampledWait> waits = series.consecutive_sample;
    std::erase_if(waits, [&](const SampledWait& wait) {
        return excluded[series.grid.find_bin(wait.get_end())] != 0;
    });
    if (waits.size() < 2) return 0;
    const double median = compute_median_duration(waits);
    const auto is_long = [=](const SampledWait& wait) { return wait.duration > median; };
    const double long_share =
        std::ranges::count_if(waits, is_long) / static_cast<double>(waits.size());
    if (long_share == 0) return 0;
    double covariance = 0;
    for (const auto& [first, second] : std::views::pairwise(waits)) {
        covariance += (is_long(first) - long_share) * (is_long(second) - long_share);
    }
    return covariance / (waits.size() - 1) / (long_share * (1 - long_share));
}

}  // namespace knockon::queueing
