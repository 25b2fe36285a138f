// The interface of a trace filter.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "event_log/variants.hpp"

namespace knockon::filters {

using event_log::Activity;
using event_log::Sequence;

/// Why an event or a trace is removed.
struct RemovalReason {
    std::string_view reason;
    std::optional<std::size_t> position;  ///< Of the offending event in the classified sequence.
    std::optional<Activity> predecessor;  ///< The activity that it was compared with.
    std::optional<double> measure;        ///< The filter-specific measure.
    std::optional<double> factor;         ///< DGF's abandon factor at that point.
    std::optional<std::int64_t> missing;  ///< DGF's missing degree.
};

struct FilterDecision {
    std::vector<RemovalReason> events;  ///< In order of position.
    std::optional<RemovalReason> trace;

    void clear() {
        events.clear();
        trace.reset();
    }
};

/// A filter observes every trace and is fitted, in each of its passes. It then classifies each
/// trace independently.
class Filter {
public:
    virtual ~Filter() = default;

    virtual void observe(Sequence trace) = 0;
    virtual void fit() = 0;

    /// `decision` is empty on entry. `trace` has at least one event.
    virtual void classify_trace(Sequence trace, FilterDecision& decision) = 0;
};

}  // namespace knockon::filters
