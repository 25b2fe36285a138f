#include "queueing/queue_model.hpp"

#include <cmath>
#include <map>
#include <set>

#include "queueing/expected_counts.hpp"
#include "statistics/quantile.hpp"

namespace knockon::queueing {
namespace {

constexpr double max_stop_ratio = 0.05;
constexpr double max_slowdown_ratio = 0.8;
constexpr double min_departure_count = 30;
constexpr double min_backlog_rise = 4;
constexpr double min_extreme_rise = 12;
constexpr double extreme_z_ratio = 0.78;

/// A stop of several working days is far from the ordinary gaps of a step that works daily, so its
/// count of missing departures is held to a lower threshold.
constexpr double min_long_stop_days = 3;
constexpr double min_long_stop_count = 15;
constexpr double long_stop_z_ratio = 0.6;

/// In bins: the length of the ordinary gaps between departures, as between the runs of a batch.
/// A tenth of the cases arrive within longer gaps.
double compute_long_gap(const QueueSeries& series, const BinMask& excluded) {
    std::map<std::size_t, double> arrivals_by_length;
    BinRange gap;
    double total = 0;
    for (; gap.end < series.grid.size(); ++gap.end) {
        if (series.departures[gap.end] == 0) continue;
        const double count = BinRange{gap.begin, gap.end + 1}.sum(series.arrivals);
        if (!excluded[gap.end]) {
            arrivals_by_length[gap.size()] += count;
            total += count;
        }
        gap.begin = gap.end + 1;
    }
    double remainder = 0.9 * total;
    for (const auto& [length, count] : arrivals_by_length) {
        remainder -= count;
        if (remainder <= 0) return length;
    }
    return 0;
}

}  // namespace

void QueueModel::fit(const Timeline& timeline, TimeRange window, double min_z_score) {
    const TimeGrid& grid = series.grid;
    day_length_ = timeline.day_length;
    window_begin_ = grid.find_bin(window.begin);
    batch_runs = find_rare_batch_runs(series, timeline);
    if (window_begin_ == 0) introduction_time = find_late_introduction(series);
    tested_bins_ = {introduction_time ? grid.find_bin(*introduction_time) + 1 : 0,
                    grid.find_bin(window.end) + 1};
    if (batch_runs.empty())
        level_change =
            find_level_change(series, {introduction_time.value_or(window.begin), window.end});

    const std::set bounds{std::size_t{0}, window_begin_,
                          level_change ? grid.find_bin(level_change->time) : 0, grid.size()};
    for (const auto [begin, end] : std::views::pairwise(bounds)) regimes_.push_back({begin, end});
    expected_departures.assign(grid.size(), 0);
    refit_baseline({});
    if (!batch_runs.empty() || tested_bins_.sum(series.departures) < min_departure_count) return;

    const std::vector<std::uint16_t> slots = grid.compute_periodic_slots(timeline);
    // A disruption lowers the rate that is fitted for large backlogs, and so hides itself in part.
    scan_departures(slots, RateScan::Calibration::differences, min_z_score);
    scan_departures(slots, RateScan::Calibration::bulk, min_z_score);
    scan_departures(slots, RateScan::Calibration::tails, min_z_score);
}

void QueueModel::scan_departures(std::span<const std::uint16_t> slots,
                                 RateScan::Calibration calibration, double min_z_score) {
    // The bins in which a backlog drains show the capacity, so only the drops are left out.
    BinMask in_drop = mask_untested_bins();
    for (const RateDrop& drop : drops) {
        std::ranges::fill(series.grid.find_bins(drop.times).slice(in_drop), 1);
    }
    for (const auto [index, regime] : std::views::enumerate(regimes_)) {
        const std::span<const double> durations = excess.get_durations(index);
        const double lag = durations.empty() ? 0 : durations[durations.size() / 10];
        fit_expected_departures(series, slots, in_drop, regime,
                                static_cast<std::size_t>(lag / series.grid.get_width()),
                                expected_departures);
    }
    std::fill_n(expected_departures.begin(), tested_bins_.begin, 0);

    const bool had_drops = !drops.empty();
    collect_drops(
        {series.departures, expected_departures, in_drop, RateScan::Direction::drop, calibration},
        calibration, min_z_score);
    if (had_drops || !drops.empty()) refit_baseline({});
}

double QueueModel::compute_peak_level(BinRange bins) const {
    return excess.compute_level(bins.begin, excess.find_peak(bins));
}

/// At the end of a log the backlog is inferred, so the completed waits must confirm a slowdown.
bool QueueModel::have_durations_risen(BinRange bins) const {
    constexpr double min_long_share = 0.7;
    const std::span<const double> baseline = excess.get_durations(regimes_.size() - 1);
    if (baseline.empty()) return false;
    double balance = 0;
    for (const SampledWait& wait : series.sample) {
        if (wait.get_end() < series.grid.get_begin(bins.begin + bins.size() / 2)) continue;
        balance += (wait.duration > 1.5 * baseline[baseline.size() / 2] ? 1 : 0) - min_long_share;
    }
    return balance >= 0;
}

bool QueueModel::is_disruptive(const RateAnomaly& anomaly, double min_z_score,
                               std::optional<double> long_gap) const {
    const BinRange bins = anomaly.bins;
    const bool is_stop = anomaly.get_ratio() <= max_stop_ratio;
    if (bins.begin + bins.size() / 4 >= tested_bins_.end ||
        (bins.begin < window_begin_ && !is_stop))
        return false;

    if (anomaly.get_ratio() > max_slowdown_ratio) return false;

    // A burst of arrivals at a pure delay also raises the backlog before the departures.
    const double deficit = std::min(anomaly.expected, bins.sum(series.arrivals)) - anomaly.observed;
    const double rise =
        compute_peak_level({bins.begin, std::min(bins.end + 1, series.grid.size())});
    if (rise < std::max(min_backlog_rise, 0.3 * deficit)) return false;

    const bool is_long_stop =
        is_stop && anomaly.expected >= min_long_stop_count &&
        bins.size() * series.grid.get_width() >= min_long_stop_days * day_length_;
    if (is_long_stop && bins.size() >= 2 * long_gap.value_or(0)) return true;
    if (excess.find_recovery(bins, tested_bins_.end) >= tested_bins_.end && !is_stop &&
        !have_durations_risen(bins))
        return false;
    // Few windows have an extreme backlog, so among those a lower score is as significant.
    const bool is_extreme = rise >= std::max(min_extreme_rise, 8 * excess.get_common_level());
    if (anomaly.z_score < (is_extreme ? extreme_z_ratio : 1) * min_z_score) return false;
    if (!long_gap) return true;
    // A marginal drop counts only if it left a backlog that the queue does not otherwise reach.
    const bool is_clear = anomaly.z_score >= 1.5 * min_z_score && bins.size() >= 3 * *long_gap;
    return bins.size() >= 1.5 * *long_gap && (is_clear || rise >= 1.1 * excess.get_high_level());
}

void QueueModel::collect_drops(const RateScan& scan, RateScan::Calibration calibration,
                               double min_z_score) {
    const TimeGrid& grid = series.grid;
    // The ordinary gaps are known once the disruptions are excluded.
    std::optional<double> long_gap;
    if (calibration == RateScan::Calibration::tails) long_gap = compute_long_gap(series, excluded);

    std::vector<RateAnomaly> anomalies;
    for (const RateAnomaly& anomaly : scan.find_anomalies(long_stop_z_ratio * min_z_score)) {
        if (!is_disruptive(anomaly, min_z_score, long_gap)) continue;
        if (!anomalies.empty() && anomaly.get_ratio() > max_stop_ratio) {
            // The same slowdown continues if its backlog has not begun to drain in between.
            RateAnomaly& previous = anomalies.back();
            const BinRange between{previous.bins.end, anomaly.bins.begin};
            const double threshold = 0.7 * compute_peak_level(previous.bins);
            const auto is_undrained = [&](std::size_t bin) {
                return excess.compute_level(previous.bins.begin, bin) >= threshold;
            };
            if (previous.get_ratio() > max_stop_ratio &&
                std::ranges::all_of(between.get_bins(), is_undrained)) {
                const double z_score = std::max(previous.z_score, anomaly.z_score);
                previous = scan.evaluate_interval({previous.bins.begin, anomaly.bins.end});
                previous.z_score = z_score;
                continue;
            }
        }
        anomalies.push_back(anomaly);
    }

    drops.clear();
    for (const auto [index, anomaly] : std::views::enumerate(anomalies)) {
        const bool is_last = index + 1 == std::ssize(anomalies);
        const std::size_t limit = is_last ? grid.size() : anomalies[index + 1].bins.begin;
        const BinRange bins = extend_over_plateau(anomaly, limit);
        const bool is_stop = bins == anomaly.bins && anomaly.get_ratio() <= max_stop_ratio;
        drops.push_back({.times = is_stop ? series.find_gap_bounds(bins) : grid.get_times(bins),
                         .recovery = grid.get_begin(excess.find_recovery(bins, limit)),
                         .rate_ratio = scan.evaluate_interval(bins).get_ratio(),
                         .z_score = anomaly.z_score,
                         .expected_count = anomaly.expected,
                         .is_stop = is_stop});
        drops.back().recovery = std::max(drops.back().recovery, drops.back().times.end);
    }
}

/// Where servers are ample, a slowdown lowers the departures only until the backlog has reached a
/// higher level. It lasts until that backlog drains, at a rate above that of the plateau.
BinRange QueueModel::extend_over_plateau(const RateAnomaly& anomaly, std::size_t limit) const {
    constexpr double min_z_score = 3.5;
    const BinRange bins = anomaly.bins;
    // A backlog of long waits takes longer than the drop to reach any plateau.
    if (excess.get_mean_duration() > bins.size() * series.grid.get_width()) return bins;
    const std::size_t recovery = excess.find_recovery(bins, limit);

    // The change point with the largest two-sample Poisson score.
    const double total_observed = BinRange{bins.end, recovery}.sum(series.departures);
    const double total_expected = BinRange{bins.end, recovery}.sum(expected_departures);
    const double threshold = 0.5 * compute_peak_level(bins);
    std::size_t best_end = bins.end;
    double best_z_score = min_z_score;
    double observed = 0;
    double expected = 0;
    for (std::size_t bin = bins.end; bin + 1 < recovery; ++bin) {
        observed += series.departures[bin];
        expected += expected_departures[bin];
        const double share = expected / total_expected;
        if (!(share > 0 && share < 1) || excess.compute_level(bins.begin, bin) < threshold)
            continue;
        const double z_score =
            (share * total_observed - observed) / std::sqrt(total_observed * share * (1 - share));
        if (z_score > best_z_score) std::tie(best_z_score, best_end) = std::pair{z_score, bin + 1};
    }
    // A stop that is followed by a batch release has no plateau.
    const bool is_brief = best_end - bins.end < bins.size();
    return anomaly.get_ratio() <= max_stop_ratio && is_brief ? bins
                                                             : BinRange{bins.begin, best_end};
}

BinMask QueueModel::mask_untested_bins() const {
    BinMask mask(series.grid.size(), 1);
    std::ranges::fill(tested_bins_.slice(mask), 0);
    return mask;
}

void QueueModel::exclude_episodes(std::span<const TimeRange> episodes) {
    excluded = mask_untested_bins();
    const auto exclude = [this](TimeRange times) {
        std::ranges::fill(series.grid.find_bins(times).slice(excluded), 1);
    };
    for (const RateDrop& drop : drops) exclude(drop.get_episode());
    std::ranges::for_each(episodes, exclude);
}

void QueueModel::refit_baseline(std::span<const TimeRange> episodes) {
    constexpr double max_excluded_share = 0.88;
    exclude_episodes(episodes);
    if (tested_bins_.sum(excluded) > max_excluded_share * tested_bins_.size()) exclude_episodes({});
    excess = ExcessCurve{series, excluded, regimes_};

    std::vector<std::uint32_t> backlogs;
    double departure_count = 0;
    for (const std::size_t bin : tested_bins_.get_bins()) {
        if (excluded[bin]) continue;
        backlogs.push_back(series.backlog[bin]);
        departure_count += series.departures[bin];
    }
    if (backlogs.empty()) return;
    mean_throughput = departure_count / backlogs.size();
    mean_backlog = BinRange{0, backlogs.size()}.sum(backlogs) / backlogs.size();
    high_backlog = statistics::compute_quantile(std::move(backlogs), 0.99);
}

RateDrop QueueModel::measure_drop(TimeRange times) const {
    const BinRange bins = series.grid.find_bins(times);
    const double expected = bins.sum(expected_departures);
    return {.times = times,
            .recovery = series.grid.get_begin(excess.find_recovery(bins, series.grid.size())),
            .rate_ratio = expected > 0 ? bins.sum(series.departures) / expected : 1};
}

}  // namespace knockon::queueing
