// Merges the findings of the departure-rate test with those of the burst and chance tests, so that
// each second of excess delay is in at most one finding.
#pragma once

#include "incidents.hpp"

namespace knockon::findings {

/// The burst and chance tests assume that the durations of consecutive cases are independent, which
/// holds for a pure delay and not for a queue. Of `patterns` and of the incidents in `cascades`,
/// those remain that are on pure delays, material, and not explained by a single root cause. A
/// pattern takes in the disruptions of its occurrences; every other disruption makes a finding.
std::vector<Finding> reconcile_findings(const DisruptionSet& disruptions,
                                        std::vector<Finding> patterns,
                                        const cascade::CascadeSet& cascades,
                                        BaselineCache& baselines, IncidentThresholds thresholds);

}  // namespace knockon::findings
