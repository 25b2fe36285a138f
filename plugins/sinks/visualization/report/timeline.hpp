#pragma once

#include "report/cascade_selection.hpp"

namespace knockon::visualization {

/// Whether a table is a cascade builder's output `activity`.
bool is_activity_table(const ReportInputs::Source& source);

/// Writes the member "active_counts": the number of active cascades as a step function of time.
/// Uses the builder's `activity` table if it is an input, and otherwise the overlaps of `periods`.
void write_active_counts(JsonWriter& json, ReportInputs& inputs, std::span<const Period> periods);

}  // namespace knockon::visualization
