// A cause of delay and its effects. `schemas::get_disruptions_type` defines the terms.
#pragma once

#include <cmath>

#include "queueing/process_model.hpp"

namespace knockon::disruptions {

using namespace queueing;

enum class Kind { outage, slowdown, demand_surge, closure, batch, change };
enum class Mechanism { direct, flow, shared_resource, blocking };

struct Effect {
    std::uint32_t activity = 0;
    Mechanism mechanism = Mechanism::direct;
    std::uint32_t parent = no_index;
    /// From the onset of the congestion until it had drained.
    TimeRange times;
    /// Whether the activity's departure rate dropped.
    bool is_rate_drop = false;
    ExcessEstimate excess;
    /// The mean duration without the effect.
    double usual_duration = 0;
    std::int64_t case_count = 0;
    /// The activity that enabled most of the delayed instances.
    std::uint32_t predecessor = no_index;
};

struct Disruption {
    bool is_lasting() const { return kind == Kind::batch || kind == Kind::change; }
    bool is_condition() const { return kind == Kind::closure || is_lasting(); }
    /// False for the other segments of an activity at which only one segment changed.
    bool applies_to(std::uint32_t predecessor) const {
        return !level_change || level_change->predecessor == no_index ||
               level_change->predecessor == predecessor;
    }
    bool is_single_activity_drop() const {
        return activity != no_index && kind != Kind::demand_surge;
    }

    /// The effects are independent, so their errors add in quadrature.
    ExcessEstimate sum_excess() const {
        ExcessEstimate total;
        for (const Effect& effect : effects) {
            total.value += effect.excess.value;
            total.standard_error = std::hypot(total.standard_error, effect.excess.standard_error);
        }
        return total;
    }

    /// From 1, among the disruptions or among the conditions.
    std::int64_t id = 0;
    Kind kind = Kind::outage;
    /// `no_index` if the whole process is disrupted.
    std::uint32_t activity = no_index;
    TimeRange times;
    std::optional<double> z_score;
    double expected_count = 0;
    /// Observed over expected departures; for a demand surge, arrivals.
    std::optional<double> rate_ratio;
    /// The cases that arrived at `activity` within `times`.
    std::int64_t arrival_count = 0;
    std::int64_t case_count = 0;
    /// The part of the excess that is longer service, where the log has start times.
    std::optional<double> service_excess;
    std::optional<LevelChange> level_change;
    std::optional<std::int64_t> run_count;
    std::vector<Effect> effects;
};

}  // namespace knockon::disruptions
