// Splits traces at the events where their cases would end on a stream.
#pragma once

#include "event_log/open_cases.hpp"

namespace knockon::segmenter {

/// Fills the empty `out` with the split traces; their events are borrowed from `log`. Returns the
/// number of splits caused by the timeout.
std::int64_t split_at_case_ends(const Traces& log, const event_log::CaseEndCriteria& end_criteria,
                                BatchBuilder& out);

}  // namespace knockon::segmenter
