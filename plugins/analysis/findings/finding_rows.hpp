// Findings as rows of `schemas::get_findings_type()`.
#pragma once

#include <knockon/builder.hpp>

#include "finding_text.hpp"
#include "incidents.hpp"

namespace knockon::findings {

/// The value of the column `kind`.
std::string_view get_kind_name(const Finding& finding);

/// "unexplained" if the finding has no root cause.
std::string_view get_cause_kind(const Finding& finding);

/// The activity of the root cause, or the one at which the origin ends.
Symbol get_cause_activity(const Finding& finding);

/// The typical duration at a node.
Seconds get_usual_duration(const Finding::Node& node, BaselineCache& baselines);

/// Appends `finding` with the next rank.
void write_finding(const Finding& finding, const TextStyle& style, BaselineCache& baselines,
                   BatchBuilder& out);

}  // namespace knockon::findings
