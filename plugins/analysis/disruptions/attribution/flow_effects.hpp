// Congestion that the cases of a disruption cause at the activities they reach later.
#pragma once

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// Adds to each of `candidates` the congestion at the activities where the cases that it released,
/// or that entered in its surge, are a large share of arrivals that exceed the mean rate. Refits
/// the baselines of `model` without that congestion.
void add_flow_effects(ProcessModel& model, const CaseSource& cases,
                      std::span<Disruption> candidates);

/// The congestion that builds up at `activity` within `buildup`, if it exceeds the undisturbed
/// fluctuations there by `min_z_score`, and drains in a time that fits the length of its cause.
std::optional<Effect> measure_congestion(const ProcessModel& model, std::uint32_t activity,
                                         TimeRange buildup, double cause_length,
                                         Mechanism mechanism, std::uint32_t parent,
                                         double min_z_score = 2);

}  // namespace knockon::disruptions
