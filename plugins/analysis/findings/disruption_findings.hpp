// Findings that have a root cause.
#pragma once

#include <knockon/calendar.hpp>

#include "finding.hpp"

namespace knockon::findings {

/// The first of the most frequent kind. `disruptions` must not be empty.
const Disruption* find_typical_disruption(std::span<const Disruption* const> disruptions);

/// One finding for each of `disruptions`, or for three or more of one kind and a similar size at
/// one activity. Its nodes are the activities with an effect; they have no outliers yet.
std::vector<Finding> make_disruption_findings(std::span<const Disruption* const> disruptions,
                                              const Calendar& calendar);

}  // namespace knockon::findings
