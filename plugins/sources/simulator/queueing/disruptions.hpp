// The disruptions of a queueing network, and their generation from a seed.
#pragma once

#include "network.hpp"

namespace knockon::simulator::queueing {

/// Active in [start, end). Two disruptions of the same activity never overlap.
struct Disruption {
    /// From 1. It selects the random streams of a surge's extra cases.
    std::uint64_t id = 1;
    DisruptionKind kind = DisruptionKind::outage;
    std::size_t activity = entry_activity;
    double start = 0;
    double end = 0;
    /// Multiplies the service times of a slowdown, or the arrival rate of a demand surge.
    double factor = 1;
};

/// Returns the disruptions sorted by start. Throws std::invalid_argument if they do not fit.
std::vector<Disruption> generate_disruptions(const Network& network, const Settings& settings);

}  // namespace knockon::simulator::queueing
