#include "attribution/costs.hpp"

namespace knockon::disruptions {
namespace {

/// The bins of one activity that are charged to one effect, and the instances that ended in them.
struct Claim {
    std::size_t disruption = 0;
    Effect* effect = nullptr;
    /// The claim whose backlog was still draining when this one began, and its share of the excess.
    std::uint32_t overlapped = no_index;
    double overlapped_share = 0;
    /// The first bin of the earliest claim in that chain.
    std::size_t origin_bin = 0;
    double delay_sum = 0;
    /// The part of `delay_sum` in which no parallel branch of the case was still running.
    double exclusive_delay_sum = 0;
    double service_sum = 0;
    double service_count = 0;
    std::int64_t last_case = -1;
    std::map<std::uint32_t, std::int64_t> predecessor_counts;
};

class CostAllocator final {
public:
    CostAllocator(const ProcessModel& model, std::span<Disruption> disruptions)
        : model_{model},
          disruptions_{disruptions},
          owners_(model.queues.size()),
          baseline_services_(model.queues.size()),
          last_cases_(disruptions.size(), -1) {
        for (const auto [index, disruption] : std::views::enumerate(disruptions)) {
            for (Effect& effect : disruption.effects)
                claims_.push_back({static_cast<std::size_t>(index), &effect});
        }
        std::ranges::stable_sort(claims_, {},
                                 [](const Claim& claim) { return claim.effect->times.begin; });
        for (std::uint32_t index = 0; index < claims_.size(); ++index) claim_bins(index);
        for (std::uint32_t index = claims_.size(); index-- > 0;) charge_bins(index);
    }

    void add_case(std::span<const InstanceRecord> instances) {
        const double log_end = model_.timeline.range.end;
        for (const auto& [previous, instance] : std::views::pairwise(instances)) {
            const std::vector<std::uint32_t>& owners = owners_[instance.activity];
            if (owners.empty() || !instance.has_predecessor()) continue;
            const QueueModel& queue = model_.queues[instance.activity];
            const double end = std::min(instance.end, log_end);
            const std::uint32_t owner = owners[queue.series.grid.find_bin(end)];
            if (instance.service >= 0) {
                Claim& services =
                    owner == no_index ? baseline_services_[instance.activity] : claims_[owner];
                services.service_sum += instance.service;
                ++services.service_count;
            }
            const double delay = end - instance.enabled - queue.excess.get_mean_duration();
            if (owner == no_index || delay <= 0) continue;

            Claim& claim = claims_[owner];
            claim.delay_sum += delay;
            claim.exclusive_delay_sum += std::min(delay, end - std::min(previous.end, log_end));
            ++claim.predecessor_counts[instance.predecessor];
            if (std::exchange(claim.last_case, case_count_) != case_count_)
                ++claim.effect->case_count;
            if (std::exchange(last_cases_[claim.disruption], case_count_) != case_count_) {
                ++disruptions_[claim.disruption].case_count;
            }
        }
        ++case_count_;
    }

    void finish() {
        for (const Claim& claim : claims_) {
            Effect& effect = *claim.effect;
            // Single precision hides the rounding of sums that follow the order of the log.
            const auto share = static_cast<float>(
                claim.delay_sum > 0 ? claim.exclusive_delay_sum / claim.delay_sum : 1);
            effect.excess = {effect.excess.value * share, effect.excess.standard_error * share};
            if (claim.predecessor_counts.empty()) continue;
            effect.predecessor =
                std::ranges::max_element(claim.predecessor_counts, {}, [](auto entry) {
                    return entry.second;
                })->first;

            const Claim& baseline = baseline_services_[effect.activity];
            if (effect.mechanism != Mechanism::direct || baseline.service_sum <= 0) continue;
            const double excess = claim.service_sum - claim.service_count * baseline.service_sum /
                                                          baseline.service_count;
            std::optional<double>& total = disruptions_[claim.disruption].service_excess;
            total = total.value_or(0) + std::clamp<double>(static_cast<float>(excess), 0.0,
                                                           std::max(effect.excess.value, 0.0));
        }
    }

private:
    void claim_bins(std::uint32_t index) {
        Claim& claim = claims_[index];
        const QueueModel& queue = model_.queues[claim.effect->activity];
        const BinRange bins = queue.series.grid.find_bins(claim.effect->times);
        std::vector<std::uint32_t>& owners = owners_[claim.effect->activity];
        owners.resize(queue.series.grid.size(), no_index);

        claim.effect->excess = {0, queue.excess.integrate_excess(bins).standard_error};
        claim.effect->usual_duration = queue.excess.get_mean_duration();
        claim.overlapped = owners[bins.begin];
        claim.origin_bin =
            claim.overlapped == no_index ? bins.begin : claims_[claim.overlapped].origin_bin;
        std::ranges::fill(bins.slice(owners), index);
        if (claim.overlapped == no_index) return;

        // The two share the excess as they share the peak of the backlog.
        const auto get_level = [&](std::size_t bin) {
            return queue.excess.compute_level(claim.origin_bin, bin);
        };
        const double peak = std::ranges::max(bins.get_bins() | std::views::transform(get_level));
        if (peak > 0) claim.overlapped_share = std::max(get_level(bins.begin), 0.0) / peak;
    }

    /// The claims that began later must have been charged.
    void charge_bins(std::uint32_t index) {
        const Claim& claim = claims_[index];
        Effect& effect = *claim.effect;
        const QueueModel& queue = model_.queues[effect.activity];
        for (const std::size_t bin : queue.series.grid.find_bins(effect.times).get_bins()) {
            if (owners_[effect.activity][bin] != index) continue;
            const double area =
                queue.excess.compute_level(claim.origin_bin, bin) * queue.series.grid.get_width();
            effect.excess.value += area;
        }
        if (claim.overlapped == no_index) return;
        const double area = claim.overlapped_share * effect.excess.value;
        effect.excess.value -= area;
        claims_[claim.overlapped].effect->excess.value += area;
    }

    const ProcessModel& model_;
    std::span<Disruption> disruptions_;
    std::vector<Claim> claims_;
    /// For each activity with an effect and each of its bins, an index into `claims_`.
    std::vector<std::vector<std::uint32_t>> owners_;
    std::vector<Claim> baseline_services_;
    std::vector<std::int64_t> last_cases_;
    std::int64_t case_count_ = 0;
};

/// Leaves the direct effect first, and the others in order of onset.
void merge_effects(Disruption& disruption) {
    std::erase_if(disruption.effects,
                  [](const Effect& effect) { return effect.excess.value <= 0; });
    std::ranges::stable_sort(disruption.effects, {}, [](const Effect& effect) {
        return std::tuple{effect.activity, effect.mechanism != Mechanism::direct,
                          -effect.excess.value};
    });
    std::vector<Effect> merged;
    for (Effect& effect : disruption.effects) {
        effect.times.begin = std::max(effect.times.begin, disruption.times.begin);
        effect.times.end = std::max(effect.times.end, effect.times.begin);
        if (merged.empty() || merged.back().activity != effect.activity) {
            merged.push_back(effect);
            continue;
        }
        Effect& first = merged.back();
        first.times = {std::min(first.times.begin, effect.times.begin),
                       std::max(first.times.end, effect.times.end)};
        first.excess.value += effect.excess.value;
        first.excess.standard_error =
            std::hypot(first.excess.standard_error, effect.excess.standard_error);
        first.case_count = std::min(first.case_count + effect.case_count, disruption.case_count);
    }
    std::ranges::stable_sort(merged, {}, [](const Effect& effect) {
        return std::pair{effect.mechanism != Mechanism::direct, effect.times.begin};
    });
    disruption.effects = merged;

    constexpr double min_effect_share = 0.04;
    const double min_excess = min_effect_share * disruption.sum_excess().value;
    std::erase_if(disruption.effects, [&](const Effect& effect) {
        const bool is_parent = std::ranges::contains(merged, effect.activity, &Effect::parent);
        return effect.mechanism != Mechanism::direct && !is_parent &&
               effect.excess.value < min_excess;
    });
}

bool is_material(const ProcessModel& model, const Disruption& disruption) {
    constexpr std::int64_t min_case_count = 8;
    constexpr double min_surge_z_score = 5;
    constexpr double clear_z_score = 7;
    const auto [excess, standard_error] = disruption.sum_excess();
    if (disruption.kind == Kind::demand_surge && disruption.z_score < clear_z_score &&
        excess < min_surge_z_score * standard_error)
        return false;
    if (disruption.kind != Kind::outage && excess < 1.5 * standard_error) return false;
    // A slowdown that hardly delayed its own cases released no backlog.
    constexpr double min_direct_share = 0.05;
    if (disruption.kind == Kind::slowdown && disruption.is_single_activity_drop() &&
        !disruption.effects.empty() &&
        disruption.effects.front().excess.value < min_direct_share * excess)
        return false;
    // It cost at least the duration of two cases in all, or a working day for each of its cases.
    return disruption.case_count >= min_case_count &&
           excess > std::min(2 * model.mean_case_duration,
                             disruption.case_count * model.timeline.day_length);
}

}  // namespace

void assign_costs(const ProcessModel& model, const CaseSource& cases,
                  std::vector<Disruption>& disruptions) {
    if (disruptions.empty()) return;
    CostAllocator allocator{model, disruptions};
    cases([&](std::span<const InstanceRecord> instances) { allocator.add_case(instances); });
    allocator.finish();

    for (Disruption& disruption : disruptions) {
        merge_effects(disruption);
        if (disruption.kind == Kind::demand_surge) continue;
        const QueueModel& queue = disruption.activity == no_index
                                      ? model.pooled_queue
                                      : model.queues[disruption.activity];
        const TimeGrid& grid = queue.series.grid;
        const BinRange bins = grid.find_bins(disruption.times);
        const double covered_share =
            disruption.times.get_length() / grid.get_times(bins).get_length();
        disruption.arrival_count = std::llround(bins.sum(queue.series.arrivals) * covered_share);
    }
    std::erase_if(disruptions, [&](const Disruption& each) { return !is_material(model, each); });
}

}  // namespace knockon::disruptions
