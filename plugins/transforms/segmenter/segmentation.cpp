#include "segmentation.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "event_log/placeholder_time.hpp"

namespace knockon::segmenter {
namespace {

bool spans_removed_event(const Traces& log, std::uint32_t from_row, std::uint32_t to_row) {
    for (std::uint32_t row = from_row + 1; row <= to_row; ++row) {
        if (log.bridged[row]) return true;
    }
    return false;
}

[[gnu::cold]] bool has_placeholder(const Traces& log, SegmentEvent segment_event) {
    const RowRange events = log.events_of(segment_event.trace);
    const auto [first, last] = std::minmax({log.times[events.first], log.times[events.last - 1],
                                            segment_event.start, segment_event.end});
    return event_log::is_placeholder(segment_event.start, last - first) ||
           event_log::is_placeholder(segment_event.end, last - first);
}

}  // namespace

[[gnu::always_inline]] inline void Segmentation::add_segment_event(
    const Traces& log, SegmentEvent segment_event, std::vector<SegmentEvent>& segment_events) {
    const bool between_activities = options_.lifecycle != Lifecycle::service;
    if (log.bridged && options_.bridged == Bridged::skip && between_activities &&
        spans_removed_event(log, segment_event.from_row, segment_event.to_row)) {
        ++skip_counts_.bridged;
    } else if ((event_log::resembles_placeholder(segment_event.start) ||
                event_log::resembles_placeholder(segment_event.end)) &&
               has_placeholder(log, segment_event)) {
        ++skip_counts_.placeholder;
    } else if (segment_event.end < segment_event.start) {
        ++skip_counts_.overlapping;
    } else if (options_.drop_instant && segment_event.end == segment_event.start) {
        ++skip_counts_.instant;
    } else {
        // Constructed in place: copying a temporary causes a store-forwarding stall.
        segment_events.emplace_back() = {segment_event.trace, segment_event.from_row,
                                         segment_event.to_row, segment_event.start,
                                         segment_event.end};
    }
}

void Segmentation::segment_trace(const Traces& log, std::uint32_t trace,
                                 std::vector<SegmentEvent>& segment_events) {
    const RowRange events = log.events_of(trace);
    const auto add_pair = [&](std::uint32_t from, std::uint32_t to) {
        add_segment_event(log, {trace, from, to, log.times[from], log.times[to]}, segment_events);
    };
    const bool automatic = options_.lifecycle == Lifecycle::automatic;
    if (options_.lifecycle == Lifecycle::all || (automatic && !log.lifecycles)) {
        for (std::uint32_t row = events.first + 1; row < events.last; ++row) add_pair(row - 1, row);
        return;
    }
    selected_rows_.clear();
    lifecycles_.select_completions(log, trace, selected_rows_);
    if (!automatic) return segment_with_start_events(log, trace, segment_events);
    skip_counts_.unselected_events += events.size() - std::ssize(selected_rows_);
    for (std::size_t i = 1; i < selected_rows_.size(); ++i)
        add_pair(selected_rows_[i - 1], selected_rows_[i]);
}

void Segmentation::segment_with_start_events(const Traces& log, std::uint32_t trace,
                                             std::vector<SegmentEvent>& segment_events) {
    const RowRange events = log.events_of(trace);
    const std::vector<std::uint32_t> start_rows =
        event_log::match_start_events(log, trace, lifecycles_);
    skip_counts_.unselected_events += events.size() - std::ssize(selected_rows_);
    const std::size_t first_segment = segment_events.size();
    for (std::size_t i = 0; i < selected_rows_.size(); ++i) {
        const std::uint32_t row = selected_rows_[i];
        const std::uint32_t start_row = start_rows[row - events.first];
        const bool paired = start_row != event_log::no_start;
        const std::optional<Time> start = paired ? log.times[start_row] : log.start_times.get(row);
        skip_counts_.unselected_events -= paired ? 1 : 0;
        skip_counts_.without_start += start ? 0 : 1;

        if (options_.lifecycle == Lifecycle::service) {
            if (start)
                add_segment_event(log,
                                  {trace, paired ? start_row : row, row, *start, log.times[row]},
                                  segment_events);
        } else if (i > 0) {
            const std::uint32_t previous_row = selected_rows_[i - 1];
            add_segment_event(
                log,
                {trace, previous_row, row, log.times[previous_row], start.value_or(log.times[row])},
                segment_events);
        }
    }
    if (options_.lifecycle == Lifecycle::service || !log.start_times || !log.lifecycles) return;
    const std::size_t first_running = segment_events.size();
    add_waits_of_running_events(log, trace, segment_events);
    std::ranges::inplace_merge(std::span{segment_events}.subspan(first_segment),
                               std::span{segment_events}.subspan(first_running).begin(), {},
                               &SegmentEvent::to_row);
}

void Segmentation::add_waits_of_running_events(const Traces& log, std::uint32_t trace,
                                               std::vector<SegmentEvent>& segment_events) {
    for (const std::uint32_t row : log.events_of(trace)) {
        if (!lifecycles_.is_running(log, row)) continue;
        const auto next = std::ranges::lower_bound(selected_rows_, row);
        if (next == selected_rows_.begin()) continue;
        const std::uint32_t previous_row = *std::prev(next);
        --skip_counts_.unselected_events;
        add_segment_event(log, {trace, previous_row, row, log.times[previous_row], log.times[row]},
                          segment_events);
    }
}

Symbol Segmentation::get_qualified_name(Symbol activity, Symbol transition) {
    if (!transition) return activity;
    Symbol& name = qualified_names_[{activity.id(), transition.id()}];
    if (!name) {
        name = Symbol{std::string{activity.text()} + '+' +
                      boost::to_lower_copy(std::string{transition.text()})};
    }
    return name;
}

}  // namespace knockon::segmenter
