// Converts the patterns of the chance test or of clustering to findings.
#pragma once

#include <knockon/calendar.hpp>
#include <vector>

#include "finding.hpp"

namespace knockon::findings {

/// `patterns` is a batch of `types::patterns()` whose members are among `cascades`.
std::vector<Finding> make_pattern_findings(const Batch& patterns,
                                           const cascade::CascadeSet& cascades,
                                           const Calendar& calendar);

}  // namespace knockon::findings
