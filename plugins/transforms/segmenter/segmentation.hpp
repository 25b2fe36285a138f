// Selects the pairs of a trace's events that form segment events.
#pragma once

#include <map>
#include <utility>

#include "event_log/lifecycle.hpp"

namespace knockon::segmenter {

enum class Lifecycle { automatic, waiting, service, all };
enum class Bridged { skip, keep };

struct SegmentationOptions {
    Lifecycle lifecycle = Lifecycle::automatic;
    Bridged bridged = Bridged::skip;
    bool drop_instant = false;
};

/// One occurrence of a segment. `trace`, `from_row` and `to_row` index a `Traces`.
struct SegmentEvent {
    std::uint32_t trace;
    std::uint32_t from_row;
    std::uint32_t to_row;
    Time start;
    Time end;
};

/// Counts of the events and event pairs that produced no segment event, by reason.
struct SkipCounts {
    std::int64_t unselected_events = 0;
    std::int64_t bridged = 0;
    std::int64_t placeholder = 0;
    std::int64_t instant = 0;
    std::int64_t overlapping = 0;
    std::int64_t without_start = 0;
};

class Segmentation final {
public:
    explicit Segmentation(SegmentationOptions options) : options_{options} {}

    /// Appends the segment events of `trace`. Every event must have a timestamp.
    void segment_trace(const Traces& log, std::uint32_t trace,
                       std::vector<SegmentEvent>& segment_events);

    /// The event's name in a segment: its activity, or "activity+transition" under `all`.
    Symbol get_event_name(const Traces& log, std::uint32_t row) {
        if (options_.lifecycle != Lifecycle::all) return log.activities[row];
        return get_qualified_name(log.activities[row], log.lifecycles[row]);
    }

    /// Returns the counts and resets them.
    SkipCounts take_skip_counts() { return std::exchange(skip_counts_, {}); }

private:
    void segment_with_start_events(const Traces& log, std::uint32_t trace,
                                   std::vector<SegmentEvent>& segment_events);
    void add_waits_of_running_events(const Traces& log, std::uint32_t trace,
                                     std::vector<SegmentEvent>& segment_events);
    void add_segment_event(const Traces& log, SegmentEvent segment_event,
                           std::vector<SegmentEvent>& segment_events);
    Symbol get_qualified_name(Symbol activity, Symbol transition);

    SegmentationOptions options_;
    event_log::LifecycleClassifier lifecycles_;
    std::vector<std::uint32_t> selected_rows_;
    std::map<std::pair<KnockonSymbol, KnockonSymbol>, Symbol> qualified_names_;
    SkipCounts skip_counts_;
};

}  // namespace knockon::segmenter
