// The findings and patterns in the page data.
#pragma once

#include "report/report_inputs.hpp"
#include "report/segment_graph.hpp"

namespace knockon::visualization {

/// A cascade's id, and whether it came from the output `standalone`.
using CascadeKey = std::pair<std::int64_t, bool>;

/// The segments and cascades that a finding refers to, which the page should include.
struct FindingReferences {
    std::vector<Segment> segments;
    std::vector<CascadeKey> cascades;
};

/// Writes the members "summary", "findings" and "finding_count". The findings are followed by the
/// patterns that have no finding.
std::vector<FindingReferences> write_findings(JsonWriter& json, NameDictionary& dictionary,
                                              ReportInputs& inputs);

/// The cascade's identifier in the page data and in URL fragments.
std::string format_cascade_key(CascadeKey key);

}  // namespace knockon::visualization
