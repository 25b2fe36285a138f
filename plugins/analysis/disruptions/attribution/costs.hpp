// Charges each second of excess delay to at most one disruption.
#pragma once

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// Divides the time of each activity among the effects, measures their cost and their cases, and
/// leaves one effect for each activity of a disruption. Removes the immaterial disruptions.
void assign_costs(const ProcessModel& model, const CaseSource& cases,
                  std::vector<Disruption>& disruptions);

}  // namespace knockon::disruptions
