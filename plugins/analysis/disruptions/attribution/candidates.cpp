#include "attribution/candidates.hpp"

namespace knockon::disruptions {
namespace {

/// Whether `times` last over a week on the wall clock, with far less working time than is usual.
bool spans_holidays(const Timeline& timeline, TimeRange times) {
    constexpr double week = 7 * 86'400;
    constexpr double max_working_share = 0.65;
    const auto get_wall_length = [&](TimeRange range) {
        return timeline.to_wall_clock(range.end) - timeline.to_wall_clock(range.begin);
    };
    const double usual_share = timeline.range.get_length() / get_wall_length(timeline.range);
    return get_wall_length(times) > week &&
           times.get_length() < max_working_share * usual_share * get_wall_length(times);
}

bool have_arrivals_stopped(const ProcessModel& model, TimeRange times) {
    constexpr double max_ratio = 0.5;
    constexpr double min_expected_count = 12;
    if (spans_holidays(model.timeline, times)) return true;
    double observed = 0;
    double expected = 0;
    for (const ArrivalStream& stream : model.arrival_streams) {
        const BinRange bins = stream.grid.find_bins(times);
        observed += bins.sum(stream.counts);
        expected += bins.sum(stream.expected);
    }
    return expected >= min_expected_count && observed < max_ratio * expected;
}

/// Whether most activities were delayed within `times`, and none of them far more than the others.
bool is_process_wide(const ProcessModel& model, TimeRange times) {
    constexpr double min_delayed_share = 0.7;
    constexpr double min_relative_excess = 0.25;
    double total_weight = 0;
    double delayed_weight = 0;
    std::vector<double> excesses;
    for (const auto& [queue, counts] : std::views::zip(model.queues, model.counts)) {
        const BinRange bins = queue.series.grid.find_bins(times);
        const double excess = queue.excess.integrate_excess(bins).value;
        const double arrival_count = bins.sum(queue.series.arrivals);
        total_weight += counts.wait_count;
        if (excess <= min_relative_excess * arrival_count * queue.excess.get_mean_duration())
            continue;
        delayed_weight += counts.wait_count;
        excesses.push_back(excess);
    }
    if (excesses.size() < 3 || delayed_weight < min_delayed_share * total_weight) return false;
    const double max_share = std::max(0.3, 1.5 / excesses.size());
    return std::ranges::max(excesses) <
           max_share * std::ranges::fold_left(excesses, 0.0, std::plus{});
}

Disruption make_process_wide_disruption(const ProcessModel& model, const RateDrop& drop) {
    Disruption disruption = make_rate_drop_disruption(no_index, drop);
    if (have_arrivals_stopped(model, drop.times)) disruption.kind = Kind::closure;
    disruption.effects.clear();
    for (const auto [activity, counts] : std::views::enumerate(model.counts)) {
        if (counts.wait_count == 0) continue;
        disruption.effects.push_back({.activity = static_cast<std::uint32_t>(activity),
                                      .times = drop.get_episode(),
                                      .is_rate_drop = true});
    }
    return disruption;
}

/// Joins the drops of several activities during which the arrivals stopped too.
void merge_closures(const ProcessModel& model, std::vector<Disruption>& drops) {
    std::ranges::stable_sort(drops, {}, [](const Disruption& drop) { return drop.times.begin; });
    Disruption* first = nullptr;
    for (Disruption& drop : drops) {
        const double shorter_length =
            first ? std::min(first->times.get_length(), drop.times.get_length()) : 0;
        if (first == nullptr || first->times.compute_overlap(drop.times) <= shorter_length / 2) {
            if (have_arrivals_stopped(model, drop.times)) first = &drop;
            continue;
        }
        if (first->kind != Kind::closure && !have_arrivals_stopped(model, drop.times)) continue;
        first->kind = Kind::closure;
        first->activity = no_index;
        first->times.end = std::max(first->times.end, drop.times.end);
        first->z_score = std::max(first->z_score, drop.z_score);
        first->effects.append_range(std::exchange(drop.effects, {}));
    }
    std::erase_if(drops, [](const Disruption& drop) { return drop.effects.empty(); });
}

/// A condition at one activity, which every wait that begins within `times` is subject to.
Disruption make_condition(Kind kind, std::uint32_t activity, const ProcessModel& model,
                          TimeRange times, double mean_excess,
                          const std::optional<LevelChange>& change = {}) {
    const QueueSeries& series = model.queues[activity].series;
    const auto& predecessors = model.predecessor_counts[activity];
    const double count =
        series.grid.find_bins(times).sum(series.arrivals) * (change ? change->wait_share : 1);
    Effect effect{
        .activity = activity,
        .times = times,
        .excess = {count * mean_excess},
        .usual_duration = change ? change->median_before
                                 : model.queues[activity].excess.get_mean_duration() - mean_excess,
        .case_count = static_cast<std::int64_t>(count)};
    if (change && change->predecessor != no_index) {
        effect.predecessor = change->predecessor;
    } else if (!predecessors.empty()) {
        effect.predecessor = std::ranges::max_element(predecessors, {}, [](auto entry) {
                                 return entry.second;
                             })->first;
    }
    return {.kind = kind,
            .activity = activity,
            .times = times,
            .arrival_count = effect.case_count,
            .case_count = effect.case_count,
            .level_change = change,
            .effects = {effect}};
}

/// The change of all the activity's waits or, without one, those of its single segments.
std::vector<LevelChange> list_level_changes(const ProcessModel& model, std::uint32_t activity) {
    constexpr double min_inflow_share = 0.1;
    const QueueModel& queue = model.queues[activity];
    if (queue.level_change) return {*queue.level_change};
    if (!queue.batch_runs.empty() || queue.introduction_time) return {};
    std::vector<LevelChange> changes;
    for (const std::uint32_t predecessor : std::views::keys(model.predecessor_counts[activity])) {
        const double share = model.compute_inflow_share(predecessor, activity);
        if (share < min_inflow_share || share == 1) continue;
        if (const auto change = find_level_change(queue.series, model.window, predecessor))
            changes.push_back(*change);
    }
    return changes;
}

}  // namespace

Disruption make_rate_drop_disruption(std::uint32_t activity, const RateDrop& drop) {
    return {.kind = drop.is_stop ? Kind::outage : Kind::slowdown,
            .activity = activity,
            .times = drop.times,
            .z_score = drop.z_score,
            .expected_count = drop.expected_count,
            .rate_ratio = drop.rate_ratio,
            .effects = {{.activity = activity, .times = drop.get_episode(), .is_rate_drop = true}}};
}

std::vector<Disruption> list_candidates(const ProcessModel& model) {
    std::vector<Disruption> process_wide;
    for (const RateDrop& drop : model.pooled_queue.drops) {
        if (!is_process_wide(model, drop.times)) continue;
        process_wide.push_back(make_process_wide_disruption(model, drop));
    }

    std::vector<Disruption> candidates;
    for (const auto [activity, queue] : std::views::enumerate(model.queues)) {
        for (const RateDrop& drop : queue.drops) {
            const auto contains_drop = [&](const Disruption& other) {
                return other.effects.front().times.compute_overlap(drop.times) >
                       drop.times.get_length() / 2;
            };
            if (std::ranges::any_of(process_wide, contains_drop)) continue;
            candidates.push_back(make_rate_drop_disruption(activity, drop));
        }
    }
    merge_closures(model, candidates);
    candidates.append_range(process_wide);

    for (const ArrivalStream& stream : model.arrival_streams) {
        for (const RateAnomaly& surge : stream.surges) {
            candidates.push_back({.kind = Kind::demand_surge,
                                  .activity = stream.activity,
                                  .times = stream.grid.get_times(surge.bins),
                                  .z_score = surge.z_score,
                                  .expected_count = surge.expected,
                                  .rate_ratio = surge.get_ratio(),
                                  .arrival_count = static_cast<std::int64_t>(surge.observed)});
        }
    }
    std::ranges::stable_sort(candidates, {},
                             [](const Disruption& each) { return each.times.begin; });
    return candidates;
}

std::vector<Disruption> list_lasting_conditions(const ProcessModel& model) {
    const double min_difference = 0.1 * model.mean_case_duration;
    const TimeRange log = model.timeline.range;
    std::vector<Disruption> conditions;
    for (const auto [activity, queue] : std::views::enumerate(model.queues)) {
        const std::span<const double> durations = queue.excess.get_durations();
        if (durations.empty()) continue;
        const double first_time = queue.introduction_time.value_or(log.begin);
        // The cases that just caught a run show how long the activity takes without batching.
        const double batching_delay =
            queue.excess.get_mean_duration() - durations[durations.size() / 20];
        if (!queue.batch_runs.empty() && batching_delay >= min_difference) {
            Disruption batch =
                make_condition(Kind::batch, activity, model, {first_time, log.end}, batching_delay);
            batch.times = {queue.batch_runs.front().begin, queue.batch_runs.back().end};
            batch.run_count = std::ssize(queue.batch_runs);
            conditions.push_back(batch);
        }
        if (queue.introduction_time) {
            conditions.push_back(
                make_condition(Kind::change, activity, model, {log.begin, first_time}, 0));
            conditions.back().times = {first_time, log.end};
        }
        for (const LevelChange& change : list_level_changes(model, activity)) {
            if (std::abs(change.median_after - change.median_before) < min_difference) continue;
            conditions.push_back(make_condition(Kind::change, activity, model,
                                                {change.time, log.end},
                                                std::max(change.mean_difference, 0.0), change));
        }
    }
    return conditions;
}

}  // namespace knockon::disruptions
