// Tells root causes from the rate drops that are their effects.
#pragma once

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// The roots in order of start, each with the effects that the log shows a mechanism for. Refits
/// the baselines of `model` without those effects. The effects of different roots may overlap.
std::vector<Disruption> find_root_causes(ProcessModel& model, const CaseSource& cases);

}  // namespace knockon::disruptions
