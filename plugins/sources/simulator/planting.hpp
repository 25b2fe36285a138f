// Selects the segments and time windows of planted cascades.
#pragma once

#include <vector>

#include "process.hpp"
#include "scenario.hpp"

namespace knockon::simulator {

/// One segment of a planted cascade. Cases that enter it within a window may be delayed.
struct PlantedSegment {
    DirectlyFollowsEdge edge;
    /// In seconds of working time, ascending.
    std::vector<double> window_starts;
    double window_length = 0;

    bool is_in_window(double time) const;
};

struct PlantedCascade {
    Route route = Route::downstream;
    /// In order of propagation.
    std::vector<PlantedSegment> segments;
};

/// Assigns disjoint edges to the `specs`, and spreads their recurrences over `span` seconds. Throws
/// std::invalid_argument if `edges` has too few frequent edges for all of them.
std::vector<PlantedCascade> plant_cascades(const std::vector<CascadeSpec>& specs,
                                           const std::vector<DirectlyFollowsEdge>& edges,
                                           double span, RandomGenerator& random);

}  // namespace knockon::simulator
