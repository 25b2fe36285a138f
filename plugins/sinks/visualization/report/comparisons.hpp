#pragma once

#include "report/json.hpp"
#include "report/report_inputs.hpp"

namespace knockon::visualization {

/// Writes the member "comparisons". Two matched graphs share the layout of their union, so a node
/// has the same position on both sides.
void write_comparisons(JsonWriter& json, ReportInputs& inputs);

}  // namespace knockon::visualization
