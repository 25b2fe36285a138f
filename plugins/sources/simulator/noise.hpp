// Control-flow noise: missing, swapped and redundant events in a recorded trace.
#pragma once

#include <cstdint>
#include <vector>

#include "process.hpp"
#include "scenario.hpp"

namespace knockon::simulator {

enum class NoiseKind : std::uint8_t { none, redundant, swapped, beside_gap };

struct SimulatedEvent {
    /// Seconds of working time since the log's start.
    double time = 0;
    Activity activity = 0;
    std::uint32_t resource = 0;
    NoiseKind noise_kind = NoiseKind::none;
};

using Trace = std::vector<SimulatedEvent>;

/// The trace stays sorted by time and has at least one event.
void add_noise(Trace& trace, const Noise& noise, std::size_t activity_count,
               RandomGenerator& random);

}  // namespace knockon::simulator
