// The title and text of a finding that has a root cause.
#pragma once

#include "finding_text.hpp"

namespace knockon::findings {

/// "Outage at Approve on 4 Mar 2025".
std::string format_disruption_title(const Finding& finding, const TextStyle& style);

/// What happened, how it reached other activities, and what it cost.
std::string format_disruption_text(const Finding& finding, const TextStyle& style);

}  // namespace knockon::findings
