#include "attribution/root_causes.hpp"

#include "attribution/blocking.hpp"
#include "attribution/candidates.hpp"
#include "attribution/flow_effects.hpp"
#include "attribution/interval_index.hpp"
#include "attribution/resource_usage.hpp"

namespace knockon::disruptions {
namespace {

bool is_mostly_within(TimeRange part, TimeRange whole) {
    return part.compute_overlap(whole) >= part.get_length() / 2;
}

/// A slow activity takes the resources of its peers, whose rate may drop more clearly than its own.
/// Adds the slow activity as a candidate where the scan has missed it.
void add_slow_peers(const ProcessModel& model, const ResourceUsage& usage,
                    std::vector<Disruption>& candidates) {
    for (std::size_t index = 0, count = candidates.size(); index < count; ++index) {
        const Disruption candidate = candidates[index];
        if (!candidate.is_single_activity_drop() || candidate.kind == Kind::outage ||
            !usage.is_resource_bound(candidate.activity) ||
            usage.measure_change(candidate.activity, candidate.times).has_service_risen()) {
            continue;
        }
        for (const std::uint32_t peer : model.resource_peers[candidate.activity]) {
            const auto is_known = [&](const Disruption& other) {
                return other.activity == peer && other.times.compute_overlap(candidate.times) > 0;
            };
            const UsageChange change = usage.measure_change(peer, candidate.times);
            RateDrop drop = model.queues[peer].measure_drop(candidate.times);
            drop.z_score = candidate.z_score.value_or(0);
            if (!change.has_service_risen() || change.service_z_score < 3.5 ||
                drop.rate_ratio >= 1 || std::ranges::any_of(candidates, is_known)) {
                continue;
            }
            candidates.push_back(make_rate_drop_disruption(peer, drop));
        }
    }
}

/// Adds the congestion that spreads from the effects through full buffers and shared resources.
void add_neighbor_effects(const ProcessModel& model, const ResourceUsage& usage,
                          Disruption& disruption) {
    if (disruption.activity == no_index) return;
    const auto add_effect = [&](std::uint32_t activity, TimeRange times, Mechanism mechanism,
                                std::uint32_t parent) {
        if (std::ranges::contains(disruption.effects, activity, &Effect::activity)) return;
        const auto effect = measure_congestion(model, activity, times,
                                               disruption.times.get_length(), mechanism, parent);
        if (effect) disruption.effects.push_back(*effect);
    };
    // The loop also visits the effects that it appends.
    for (std::size_t index = 0; index < disruption.effects.size(); ++index) {
        const Effect effect = disruption.effects[index];
        if (const auto saturated =
                find_saturated_interval(model.queues[effect.activity], effect.times)) {
            for (const std::uint32_t before :
                 std::views::keys(model.predecessor_counts[effect.activity])) {
                if (!is_major_route(model, before, effect.activity)) continue;
                add_effect(before, *saturated, Mechanism::blocking, effect.activity);
            }
        }
        if (effect.mechanism == Mechanism::shared_resource) continue;
        // An activity that has stopped occupies no resource until it resumes.
        TimeRange busy = effect.times;
        if (index == 0 && disruption.kind == Kind::outage) busy.begin = disruption.times.end;
        if (busy.get_length() <= 0) continue;
        for (const std::uint32_t peer : model.resource_peers[effect.activity]) {
            if (!usage.is_resource_bound(peer) || !usage.is_resource_bound(effect.activity))
                continue;
            add_effect(peer, busy, Mechanism::shared_resource, effect.activity);
        }
    }
}

/// Why a candidate is no root.
struct Explanation {
    Mechanism mechanism = Mechanism::direct;
    std::uint32_t parent_activity = no_index;
    /// Absent if the cause is an undisturbed fluctuation of the parent activity.
    std::optional<std::size_t> cause;
};

class DropExplainer final {
public:
    DropExplainer(const ProcessModel& model, const ResourceUsage& usage,
                  std::span<const Disruption> candidates)
        : model_{model}, usage_{usage}, candidates_{candidates}, effects_(model.queues.size()) {
        for (const auto [index, candidate] : std::views::enumerate(candidates)) {
            for (const Effect& effect : candidate.effects) {
                effects_[effect.activity].add(effect.times, {index, &effect});
            }
        }
        for (auto& effects : effects_) effects.sort();
    }

    std::optional<Explanation> explain_drop(std::size_t index) const {
        if (!candidates_[index].is_single_activity_drop()) return std::nullopt;
        if (const auto blocking = explain_by_blocking(index)) return blocking;
        const Disruption& drop = candidates_[index];
        if (drop.kind == Kind::slowdown &&
            usage_.measure_change(drop.activity, drop.times).has_service_risen())
            return std::nullopt;
        if (const auto overload = explain_by_overload(index)) return overload;
        return explain_by_shared_resources(index);
    }

private:
    /// The other candidate whose effect at `activity` covers most of the drop; a rate drop first.
    std::optional<std::size_t> find_covering_candidate(std::size_t index,
                                                       std::uint32_t activity) const {
        const TimeRange times = candidates_[index].times;
        std::optional<std::size_t> best;
        std::pair best_rank{false, 0.0};
        effects_[activity].visit_overlaps(times, [&](std::pair<std::size_t, const Effect*> entry) {
            const auto [other, effect] = entry;
            if (other == index || !is_mostly_within(times, effect->times)) return;
            const std::pair rank{effect->is_rate_drop, times.compute_overlap(effect->times)};
            if (rank > best_rank) std::tie(best, best_rank) = std::pair{other, rank};
        });
        return best;
    }

    /// A drop at `activity` that began no later than this one, and ended with it.
    std::optional<std::size_t> find_simultaneous_drop(std::size_t index,
                                                      std::uint32_t activity) const {
        constexpr double max_end_offset = 0.12;
        const auto cause = find_covering_candidate(index, activity);
        if (!cause || candidates_[*cause].activity != activity ||
            !candidates_[*cause].is_single_activity_drop())
            return std::nullopt;
        const TimeRange own = candidates_[index].times;
        const TimeRange other = candidates_[*cause].times;
        const double tolerance = max_end_offset * std::max(own.get_length(), other.get_length());
        return other.begin <= own.begin + tolerance && std::abs(other.end - own.end) <= tolerance
                   ? cause
                   : std::nullopt;
    }

    std::optional<Explanation> explain_by_blocking(std::size_t index) const {
        const Disruption& drop = candidates_[index];
        for (const std::uint32_t successor : model_.successors[drop.activity]) {
            if (!is_major_route(model_, drop.activity, successor)) continue;
            if (is_backlog_saturated(model_.queues[successor], drop.times)) {
                return Explanation{Mechanism::blocking, successor,
                                   find_covering_candidate(index, successor)};
            }
            const auto cause = find_simultaneous_drop(index, successor);
            if (cause && has_filled_before(model_.queues[successor],
                                           candidates_[*cause].times.begin, drop.times)) {
                return Explanation{Mechanism::blocking, successor, cause};
            }
        }
        return std::nullopt;
    }

    /// An activity that shares a pool has no constant capacity. It has not failed while it
    /// completes as much as it does on average.
    std::optional<Explanation> explain_by_overload(std::size_t index) const {
        const Disruption& drop = candidates_[index];
        if (compute_throughput_ratio(model_.queues[drop.activity], drop.times) < 0.95)
            return std::nullopt;
        const auto cause = find_covering_candidate(index, drop.activity);
        if (!cause) return std::nullopt;
        return Explanation{Mechanism::flow, candidates_[*cause].activity, cause};
    }

    std::optional<Explanation> explain_by_shared_resources(std::size_t index) const {
        const Disruption& drop = candidates_[index];
        // In a shared pool the capacity varies with the work of the peers, so a drop needs to be
        // clear if the activity's own service time has not risen.
        constexpr double min_clear_z_score = 7.5;
        const bool is_clear = drop.z_score > min_clear_z_score;
        std::optional<Explanation> explanation;
        for (const std::uint32_t peer : model_.resource_peers[drop.activity]) {
            const UsageChange change = usage_.measure_change(peer, drop.times);
            const auto cause = find_covering_candidate(index, peer);
            if (cause && is_same_pool_outage(index, *cause))
                return Explanation{Mechanism::shared_resource, peer, cause};
            if (!usage_.is_resource_bound(drop.activity)) continue;
            // A blocked activity holds its resources without completing anything.
            if (cause && candidates_[*cause].activity == peer &&
                candidates_[*cause].is_single_activity_drop() && explain_by_blocking(*cause)) {
                return Explanation{Mechanism::shared_resource, peer, cause};
            }
            if (!change.has_workload_risen() && is_clear) continue;
            // A backlog that a peer has just released can take the whole pool.
            if (cause && change.has_workload_risen() &&
                std::abs(drop.times.begin - candidates_[*cause].times.end) <
                    drop.times.get_length() / 2) {
                return Explanation{Mechanism::shared_resource, peer, cause};
            }
            if (cause && change.has_service_risen())
                return Explanation{Mechanism::shared_resource, peer, cause};
            if ((drop.kind != Kind::outage || (!is_clear && change.has_workload_risen())) &&
                (!explanation || !explanation->cause)) {
                explanation = {Mechanism::shared_resource, peer, cause};
            }
        }
        return explanation;
    }

    /// Of two activities that stop and resume together, the busier one is taken as the root.
    bool is_same_pool_outage(std::size_t index, std::size_t other_index) const {
        const Disruption& drop = candidates_[index];
        const Disruption& other = candidates_[other_index];
        if (drop.kind != Kind::outage || other.kind != Kind::outage || other.activity == no_index)
            return false;
        const double length = std::max(drop.times.get_length(), other.times.get_length());
        return drop.times.compute_overlap(other.times) >= 0.8 * length &&
               std::pair{other.z_score, other_index} > std::pair{drop.z_score, index};
    }

    const ProcessModel& model_;
    const ResourceUsage& usage_;
    std::span<const Disruption> candidates_;
    std::vector<IntervalIndex<std::pair<std::size_t, const Effect*>>> effects_;
};

/// Follows the explanations from `index`. In a cycle, the candidate that began first is the root.
/// Absent if they end in an undisturbed fluctuation.
std::optional<std::size_t> find_root(std::span<const std::optional<Explanation>> explanations,
                                     std::size_t index) {
    std::vector<std::size_t> path;
    while (explanations[index]) {
        if (const auto repeat = std::ranges::find(path, index); repeat != path.end()) {
            return *std::min_element(repeat, path.end());
        }
        path.push_back(index);
        if (!explanations[index]->cause) return std::nullopt;
        index = *explanations[index]->cause;
    }
    return index;
}

}  // namespace

std::vector<Disruption> find_root_causes(ProcessModel& model, const CaseSource& cases) {
    std::vector<Disruption> candidates = list_candidates(model);
    if (candidates.empty()) return {};
    const ResourceUsage usage{model, cases, candidates};
    add_slow_peers(model, usage, candidates);
    std::ranges::stable_sort(candidates, {},
                             [](const Disruption& each) { return each.times.begin; });
    add_flow_effects(model, cases, candidates);

    std::vector<std::optional<Explanation>> explanations;
    explanations.reserve(candidates.size());
    const DropExplainer explainer{model, usage, candidates};
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        explanations.push_back(explainer.explain_drop(index));
    }
    for (const auto [index, candidate] : std::views::enumerate(candidates)) {
        const std::optional<std::size_t> root = find_root(explanations, index);
        if (root == index) continue;
        std::vector<Effect> effects = std::exchange(candidate.effects, {});
        if (!root) continue;
        effects.front().mechanism = explanations[index]->mechanism;
        effects.front().parent = explanations[index]->parent_activity;
        candidates[*root].effects.append_range(effects);
    }
    std::erase_if(candidates,
                  [](const Disruption& candidate) { return candidate.effects.empty(); });
    for (Disruption& root : candidates) add_neighbor_effects(model, usage, root);
    return candidates;
}

}  // namespace knockon::disruptions
