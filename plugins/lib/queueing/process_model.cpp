#include "queueing/process_model.hpp"

#include <tbb/parallel_for.h>

#include <boost/math/special_functions/erf.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numbers>

#include "queueing/expected_counts.hpp"
#include "statistics/quantile.hpp"

namespace knockon::queueing {
namespace {

/// Bins and samples are bounded whatever the size of the log.
constexpr double max_total_bin_count = 1 << 18;
constexpr std::size_t max_total_sample_size = 1 << 19;
constexpr std::size_t max_sample_size = 1 << 14;
constexpr std::size_t max_peer_count = 12;

/// The windows of all sizes overlap; this many counts make one independent test.
constexpr double counts_per_test = 3;

double compute_z_threshold(double tail_probability) {
    return std::numbers::sqrt2 * boost::math::erfc_inv(2 * std::min(tail_probability, 0.1));
}

/// A log that holds only the cases that ended in some period has starts long before its first ends,
/// and the cases of that earlier time are slow by selection. So are the cases that remain after the
/// last starts.
TimeRange find_testable_window(const std::vector<TimeRange>& case_spans, TimeRange log) {
    constexpr std::size_t min_case_count = 100;
    if (case_spans.size() < min_case_count) return log;
    const auto compute_quantile = [&](auto projection, double probability) {
        return statistics::compute_quantile(
            case_spans | std::views::transform(projection) | std::ranges::to<std::vector>(),
            probability);
    };
    const double first_ends = compute_quantile(&TimeRange::end, 0.01);
    const double lead = first_ends - compute_quantile(&TimeRange::begin, 0.01);
    if (lead > 2 * compute_quantile(&TimeRange::get_length, 0.8)) log.begin = first_ends;

    log.end = std::max(compute_quantile(&TimeRange::begin, 0.999), log.begin);
    return log;
}

}  // namespace

ProcessModel::ProcessModel(const CaseSource& cases, std::span<const ActivityCounts> activity_counts,
                           Timeline log_timeline, double significance)
    : timeline{std::move(log_timeline)},
      window{timeline.range},
      counts{std::from_range, activity_counts},
      queues(counts.size()),
      predecessor_counts(counts.size()),
      resource_counts(counts.size()),
      successors(counts.size()),
      resource_peers(counts.size()) {
    allocate_bins();
    bin_cases(cases);

    const double min_z_score = compute_z_threshold(significance / 2 / test_count_);
    tbb::parallel_for(std::size_t{0}, queues.size() + 1, [&](std::size_t index) {
        QueueModel& queue = index == 0 ? pooled_queue : queues[index - 1];
        queue.series.finish();
        queue.fit(timeline, window, min_z_score);
    });
    for (std::uint32_t activity = 0; activity < queues.size(); ++activity) {
        resource_peers[activity] = find_resource_peers(activity);
        for (const std::uint32_t predecessor : std::views::keys(predecessor_counts[activity])) {
            successors[predecessor].push_back(activity);
        }
    }
    for (ArrivalStream& stream : arrival_streams) {
        const double stream_test_count = counts[stream.activity].entry_count / counts_per_test;
        find_surges(stream, compute_z_threshold(significance / 2 / arrival_streams.size() /
                                                stream_test_count));
    }
}

void ProcessModel::allocate_bins() {
    constexpr double min_entry_share = 0.05;
    ActivityCounts total;
    for (const ActivityCounts& activity : counts) {
        total.wait_count += activity.wait_count;
        total.entry_count += activity.entry_count;
    }
    test_count_ = std::max(1.0, total.wait_count / counts_per_test);

    // About two instances in a bin, and a bin a day for a rare activity.
    const double bins_per_instance = std::min(0.35, max_total_bin_count / (total.wait_count + 1));
    const double day_count = std::min(timeline.range.get_length() / timeline.day_length,
                                      max_total_bin_count / (counts.size() + 1));
    const auto make_grid = [&](std::int64_t count) {
        const double bin_count =
            std::max({8.0, count * bins_per_instance, std::min(day_count, 4.0 * count)});
        return TimeGrid{timeline,
                        static_cast<std::size_t>(std::min(bin_count, max_total_bin_count / 4))};
    };
    const std::size_t sample_size =
        std::clamp<std::size_t>(max_total_sample_size / (counts.size() + 1), 256, max_sample_size);

    pooled_queue.series = {make_grid(total.wait_count / 4), total.wait_count, max_sample_size};
    for (const auto [activity, count] : std::views::enumerate(counts)) {
        queues[activity].series = {make_grid(count.wait_count), count.wait_count, sample_size};
        if (count.entry_count < std::max(1.0, min_entry_share * total.entry_count)) continue;
        const TimeGrid grid = make_grid(count.entry_count);
        arrival_streams.push_back(
            {static_cast<std::uint32_t>(activity), grid, std::vector<std::uint32_t>(grid.size())});
    }
}

void ProcessModel::bin_cases(const CaseSource& cases) {
    double case_count = 0;
    for (const ActivityCounts& activity : counts) case_count += activity.entry_count;
    const double sample_share = max_sample_size / std::max(case_count, 1.0);

    using PairCounts = boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, double>;
    PairCounts route_counts;
    PairCounts work_counts;
    std::vector<TimeRange> case_spans;
    cases([&](std::span<const InstanceRecord> instances) {
        const InstanceRecord& first = instances.front();
        const auto stream =
            std::ranges::find(arrival_streams, first.activity, &ArrivalStream::activity);
        if (stream != arrival_streams.end()) ++stream->counts[stream->grid.find_bin(first.enabled)];
        for (const InstanceRecord& instance : instances) {
            if (!instance.has_predecessor()) continue;
            queues[instance.activity].series.add(instance);
            pooled_queue.series.add(instance);
        }
        if (!is_sampled(first.case_hash, 4 * sample_share)) return;
        case_spans.push_back({first.enabled, std::min(instances.back().end, timeline.range.end)});
        for (const InstanceRecord& instance : instances) {
            if (instance.has_predecessor())
                ++route_counts[{instance.activity, instance.predecessor}];
            if (instance.resource != no_index)
                ++work_counts[{instance.activity, instance.resource}];
        }
    });
    for (const auto& [key, count] : route_counts) predecessor_counts[key.first][key.second] = count;
    for (const auto& [key, count] : work_counts) resource_counts[key.first][key.second] = count;

    if (case_spans.empty()) return;
    window = find_testable_window(case_spans, timeline.range);
    for (const TimeRange span : case_spans)
        mean_case_duration += span.get_length() / case_spans.size();
    median_case_duration = statistics::compute_quantile(
        case_spans | std::views::transform(&TimeRange::get_length) | std::ranges::to<std::vector>(),
        0.5);
}

void ProcessModel::find_surges(ArrivalStream& stream, double min_z_score) const {
    constexpr double min_surge_ratio = 1.3;
    constexpr double min_surplus_count = 25;
    const std::vector<std::uint16_t> slots = stream.grid.compute_periodic_slots(timeline);
    const BinRange untested{0, stream.grid.find_bin(window.begin)};
    for (const auto calibration : {RateScan::Calibration::bulk, RateScan::Calibration::tails}) {
        BinMask excluded(stream.grid.size());
        std::ranges::fill(untested.slice(excluded), 1);
        for (const RateAnomaly& surge : stream.surges)
            std::ranges::fill(surge.bins.slice(excluded), 1);
        stream.expected = fit_expected_arrivals(stream.counts, slots, excluded);
        std::ranges::copy(untested.slice(stream.counts), stream.expected.begin());
        const RateScan scan{stream.counts, stream.expected, excluded, RateScan::Direction::rise,
                            calibration};
        stream.surges = scan.find_anomalies(min_z_score);
    }
    std::erase_if(stream.surges, [](const RateAnomaly& surge) {
        return surge.get_ratio() < min_surge_ratio ||
               surge.observed - surge.expected < min_surplus_count;
    });
}

double ProcessModel::compute_inflow_share(std::uint32_t predecessor, std::uint32_t activity) const {
    const auto& by_predecessor = predecessor_counts[activity];
    const auto found = by_predecessor.find(predecessor);
    if (found == by_predecessor.end()) return 0;
    return found->second /
           std::ranges::fold_left(std::views::values(by_predecessor), 0.0, std::plus{});
}

std::vector<std::uint32_t> ProcessModel::find_resource_peers(std::uint32_t activity) const {
    constexpr double min_shared_share = 0.5;
    const auto& own_counts = resource_counts[activity];
    const double total = std::ranges::fold_left(std::views::values(own_counts), 0.0, std::plus{});
    std::vector<std::uint32_t> peers;
    for (const auto [other, other_counts] : std::views::enumerate(resource_counts)) {
        double shared = 0;
        for (const auto& [resource, count] : own_counts) {
            // An occasional substitution does not make a shared pool.
            const auto found = other_counts.find(resource);
            if (found != other_counts.end() && found->second >= 0.05 * count) shared += count;
        }
        if (other != activity && shared > min_shared_share * total) peers.push_back(other);
    }
    // A resource that does everything, such as a system account, is no evidence of contention.
    if (peers.size() > max_peer_count) peers.clear();
    return peers;
}

double ProcessModel::compute_p_value(double z_score, double expected_count) const {
    const double window_count =
        std::max(1.0, test_count_ * counts_per_test / std::max(expected_count, counts_per_test));
    return std::min(1.0, window_count * std::erfc(z_score / std::numbers::sqrt2) / 2);
}

}  // namespace knockon::queueing
