// Measures how much more often an input's links occur than expected by chance.
#pragma once

#include "comparison_input.hpp"
#include "statistics/chance_model.hpp"
#include "time/working_time.hpp"

namespace knockon::evaluation {

struct Lift {
    /// The number of links that pass the chance test, corrected for all possible links.
    std::size_t significant_link_count = 0;
    /// Observed over expected, averaged over the input's edges. An insignificant edge counts as 1,
    /// to offset selection bias. Empty if there are no links.
    std::optional<double> mean;
};

/// Returns the links of an outlier input: each ordered pair with a common activity among the 100
/// segments with the most outliers.
std::map<SegmentEdge, std::size_t> link_adjacent_segments(const ComparisonInput& side);

/// Tests `links` on the outliers of `reference`.
Lift compute_lift(const std::map<SegmentEdge, std::size_t>& links, const ComparisonInput& reference,
                  const time::WorkingTime& working_time);

}  // namespace knockon::evaluation
