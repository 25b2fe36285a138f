#include "attribution/flow_effects.hpp"

#include <tbb/parallel_for.h>

#include "attribution/interval_index.hpp"

namespace knockon::disruptions {
namespace {

/// The time in which an activity receives a surplus of cases from a disruption.
struct Inflow {
    std::uint32_t activity = 0;
    TimeRange times;
    /// The mean position in the route after the disruption's activity.
    double distance = 0;
};

double compute_arrival_ratio(const QueueModel& queue, TimeRange times) {
    const BinRange bins = queue.series.grid.find_bins(times);
    return bins.sum(queue.series.arrivals) / std::max(queue.mean_throughput * bins.size(), 1e-9);
}

/// The cases of one disruption that are followed.
struct Release {
    /// At the disruption's activity.
    TimeRange times;
    double sample_share = 1;
    /// For each later activity, when the sampled cases arrived.
    std::map<std::uint32_t, std::vector<double>> arrival_times;
    std::map<std::uint32_t, double> distance_sums;
};

Release find_release(const ProcessModel& model, const Disruption& candidate) {
    constexpr double sample_size = 400;
    if (candidate.kind == Kind::demand_surge) {
        return {candidate.times, sample_size / (candidate.arrival_count + 1)};
    }
    const QueueSeries& series = model.queues[candidate.activity].series;
    const TimeRange drain{candidate.times.end, candidate.effects.front().times.end};
    return {drain, sample_size / (series.grid.find_bins(drain).sum(series.departures) + 1)};
}

std::optional<Inflow> find_inflow(const QueueModel& queue, std::uint32_t activity,
                                  std::vector<double>& times, double sample_share) {
    constexpr std::size_t min_case_count = 5;
    constexpr double min_released_share = 0.3;
    if (times.size() < min_case_count) return std::nullopt;
    std::ranges::sort(times);
    const double released_count = times.size() / std::min(sample_share, 1.0);
    const TimeRange most{times[times.size() / 50], times[times.size() * 9 / 10]};
    const TimeRange first_half{most.begin, times[times.size() / 2]};

    const auto count_arrivals = [&](TimeRange range) {
        return queue.series.grid.find_bins(range).sum(queue.series.arrivals);
    };
    if (released_count / 2 < min_released_share * count_arrivals(first_half)) return std::nullopt;
    if (std::max(compute_arrival_ratio(queue, most), compute_arrival_ratio(queue, first_half)) <= 1)
        return std::nullopt;
    const bool is_dominant = released_count >= min_released_share * count_arrivals(most);
    return Inflow{activity, is_dominant ? most : first_half};
}

/// For each candidate, in order along the route.
std::vector<std::vector<Inflow>> trace_inflows(const ProcessModel& model, const CaseSource& cases,
                                               std::span<const Disruption> candidates) {
    std::vector<Release> releases(candidates.size());
    std::vector<IntervalIndex<std::size_t>> by_activity(model.queues.size());
    for (const auto [index, candidate] : std::views::enumerate(candidates)) {
        if (candidate.activity == no_index) continue;
        releases[index] = find_release(model, candidate);
        by_activity[candidate.activity].add(releases[index].times, index);
    }
    for (auto& intervals : by_activity) intervals.sort();

    cases([&](std::span<const InstanceRecord> instances) {
        for (const auto [position, instance] : std::views::enumerate(instances)) {
            const double time = instance.begins_case ? instance.enabled : instance.end;
            by_activity[instance.activity].visit_overlaps({time, time}, [&](std::size_t index) {
                const bool is_surge = candidates[index].kind == Kind::demand_surge;
                Release& release = releases[index];
                if (is_surge != instance.begins_case ||
                    !is_sampled(instance.case_hash, release.sample_share))
                    return;
                for (const InstanceRecord& later : instances.subspan(position + 1)) {
                    if (later.has_predecessor() && later.enabled >= time) {
                        release.arrival_times[later.activity].push_back(later.enabled);
                        release.distance_sums[later.activity] += &later - &instance;
                    }
                    // The next repetition follows the rest of the case, which keeps this linear.
                    if (later.activity == instance.activity) break;
                }
            });
        }
    });

    std::vector<std::vector<Inflow>> inflows(candidates.size());
    for (const auto& [release, own_inflows] : std::views::zip(releases, inflows)) {
        for (auto& [activity, times] : release.arrival_times) {
            const auto inflow =
                find_inflow(model.queues[activity], activity, times, release.sample_share);
            if (inflow)
                own_inflows.push_back(
                    {activity, inflow->times, release.distance_sums[activity] / times.size()});
        }
        std::ranges::stable_sort(own_inflows, {}, &Inflow::distance);
    }
    return inflows;
}

/// A congested activity works at its capacity, and so prolongs the surplus at those after it.
std::vector<Effect> measure_inflows(const ProcessModel& model, const Disruption& candidate,
                                    std::span<const Inflow> inflows, double min_z_score) {
    constexpr double min_surplus_ratio = 1.05;
    std::vector<Effect> effects;
    double drain_end =
        candidate.effects.empty() ? candidate.times.end : candidate.effects.front().times.end;
    for (const Inflow& inflow : inflows) {
        const auto measure = [&](TimeRange buildup) {
            return measure_congestion(model, inflow.activity, buildup, candidate.times.get_length(),
                                      Mechanism::flow, candidate.activity, min_z_score);
        };
        std::optional<Effect> effect;
        if (drain_end > inflow.times.end &&
            compute_arrival_ratio(model.queues[inflow.activity], {inflow.times.end, drain_end}) >=
                min_surplus_ratio) {
            effect = measure({inflow.times.begin, drain_end});
        }
        if (!effect) effect = measure(inflow.times);
        if (!effect) continue;
        effects.push_back(*effect);
        drain_end = std::max(drain_end, effect->times.end);
    }
    return effects;
}

/// Congestion inflates the baseline that it is tested against, so every suspicion is left out.
void refit_without_inflows(ProcessModel& model, std::span<const Disruption> candidates,
                           std::span<const std::vector<Inflow>> inflows) {
    std::vector<std::vector<TimeRange>> episodes(model.queues.size());
    for (const auto& [candidate, own_inflows] : std::views::zip(candidates, inflows)) {
        std::vector<Effect> suspected = measure_inflows(model, candidate, own_inflows, 0);
        suspected.append_range(candidate.effects);
        for (const Inflow& inflow : own_inflows) episodes[inflow.activity].push_back(inflow.times);
        for (const Effect& effect : suspected) {
            episodes[effect.activity].push_back(effect.times);
            for (const std::uint32_t peer : model.resource_peers[effect.activity])
                episodes[peer].push_back(effect.times);
        }
    }
    tbb::parallel_for(std::size_t{0}, episodes.size(), [&](std::size_t activity) {
        if (!episodes[activity].empty()) model.queues[activity].refit_baseline(episodes[activity]);
    });
}

}  // namespace

void add_flow_effects(ProcessModel& model, const CaseSource& cases,
                      std::span<Disruption> candidates) {
    const std::vector<std::vector<Inflow>> inflows = trace_inflows(model, cases, candidates);

    // The second fit finds the congestion that a larger one hid from the first.
    for (int round = 0; round < 2; ++round) refit_without_inflows(model, candidates, inflows);

    for (const auto& [candidate, own_inflows] : std::views::zip(candidates, inflows)) {
        if (candidate.is_single_activity_drop()) {
            const double recovery =
                model.queues[candidate.activity].measure_drop(candidate.times).recovery;
            candidate.effects.front().times.end = std::max(candidate.times.end, recovery);
        }
        candidate.effects.append_range(measure_inflows(model, candidate, own_inflows, 2));
    }
}

std::optional<Effect> measure_congestion(const ProcessModel& model, std::uint32_t activity,
                                         TimeRange buildup, double cause_length,
                                         Mechanism mechanism, std::uint32_t parent,
                                         double min_z_score) {
    constexpr double max_drain_ratio = 20;
    const QueueModel& queue = model.queues[activity];
    const TimeGrid& grid = queue.series.grid;
    // A wait that outlasts the buildup is no queue that it could have overloaded.
    const double time_scale = std::max(buildup.get_length(), cause_length);
    if (!queue.batch_runs.empty() || queue.excess.get_median_duration() > time_scale / 2)
        return std::nullopt;

    BinRange bins = grid.find_bins(buildup);
    const std::size_t limit = grid.find_bin(buildup.end + max_drain_ratio * time_scale) + 1;
    bins.end = queue.excess.find_recovery(bins, limit);
    if (bins.end == limit && limit < grid.size()) return std::nullopt;
    const ExcessEstimate excess = queue.excess.integrate_excess(bins);
    if (excess.value <= min_z_score * excess.standard_error) return std::nullopt;
    return Effect{.activity = activity,
                  .mechanism = mechanism,
                  .parent = parent,
                  .times = {buildup.begin, grid.get_begin(bins.end)},
                  .excess = excess};
}

}  // namespace knockon::disruptions
