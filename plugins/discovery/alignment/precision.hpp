// Escaping-edges precision (Muñoz-Gama and Carmona; Adriansyah et al.).
#pragma once

#include "alignment/state_space.hpp"

namespace knockon::discovery {

/// Sums over every event whose preceding events align with the model without a deviation.
struct EscapingEdges {
    std::int64_t enabled = 0;   ///< Activities that the model allows at that point.
    std::int64_t escaping = 0;  ///< Those that never follow the prefix in the log.

    double compute_precision() const {
        return enabled == 0 ? 1 : 1 - static_cast<double>(escaping) / enabled;
    }
};

struct ReplayResult {
    EscapingEdges edges;
    std::vector<bool> fits;  ///< By variant: whether it is a complete run of the model.
};

/// Replays each variant up to its first deviation. Throws TooManyStates if a variant needs more
/// than `max_states` states.
ReplayResult replay_log(const Variants& log, const StateSpace& model, std::size_t max_states);

}  // namespace knockon::discovery
