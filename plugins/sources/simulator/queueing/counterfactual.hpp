// The true cost of each disruption, from a simulation without it on the same random numbers.
#pragma once

#include <span>

#include "disruptions.hpp"

namespace knockon::simulator::queueing {

/// Returns the excess time by disruption and activity. A row adds up to the difference in total
/// case duration, and an entry can be negative.
///
/// An activity's time runs from enabling to completion. The extra cases of a demand surge count
/// with their time beyond the activity's mean in a simulation with no disruption. Parallel branches
/// divide the excess of their join in proportion to their own. With `is_truncated`, time after the
/// span is excluded.
std::vector<std::vector<double>> compute_excess(const Network& network,
                                                std::span<const Disruption> disruptions,
                                                const Settings& settings);

}  // namespace knockon::simulator::queueing
