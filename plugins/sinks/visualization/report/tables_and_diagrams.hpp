// Generic table and diagram inputs, which the page displays without interpretation.
#pragma once

#include "report/json.hpp"
#include "report/provenance.hpp"

namespace knockon::visualization {

/// Writes the member "tables". A filter's `removed` also gets totals by reason and activity.
void write_tables(JsonWriter& json, ReportInputs& inputs, const Provenance& provenance);

/// Writes the members "diagrams" and "diagram_count".
void write_diagrams(JsonWriter& json, ReportInputs& inputs);

}  // namespace knockon::visualization
