// Everything in a fitted process that may be a root cause.
#pragma once

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// A disruption with its direct effect.
Disruption make_rate_drop_disruption(std::uint32_t activity, const RateDrop& drop);

/// The demand surges, closures and process-wide drops, and each drop that is part of none of them.
std::vector<Disruption> list_candidates(const ProcessModel& model);

/// The rare batch runs and the lasting changes that are large enough to matter to a case.
std::vector<Disruption> list_lasting_conditions(const ProcessModel& model);

}  // namespace knockon::disruptions
