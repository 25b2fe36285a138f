// Finds the resources and attribute values that are over-represented among outliers.
#pragma once

#include "case_sample.hpp"
#include "incidents.hpp"

namespace knockon::findings {

/// Sets each node's `overrepresented_values`, in ascending order of p-value. Its outliers are
/// compared with the other cases that entered the same segment in the same period. The values are
/// the resource that ended the segment, and the attributes of the case and of the event that began
/// it. An attribute value that goes with long durations at all other times too is left out, since
/// it may be their result.
void find_overrepresented_values(std::span<Finding> findings, const cascade::CascadeSet& cascades,
                                 CaseSample& cases, BaselineCache& baselines);

}  // namespace knockon::findings
