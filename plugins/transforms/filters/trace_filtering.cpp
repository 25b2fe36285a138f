#include "trace_filtering.hpp"

#include <fmt/core.h>

#include "text/number_text.hpp"

namespace knockon::filters {

void declare_removed_output(Ports& ports) {
    ports.output("removed", types::table(),
                 "Each removed event and trace, with its reason and measures");
}

void TraceFiltering::observe(const Batch& batch) {
    const Traces log{batch};
    for (const std::uint32_t trace : log.rows()) {
        const Sequence sequence = flow_.read_trace(log, trace);
        if (!sequence.empty()) filter_.observe(sequence);
    }
}

RemovalReporter::RemovedItem TraceFiltering::make_removed_item(const Traces& log, std::size_t trace,
                                                               const RemovalReason& removal) const {
    RemovalReporter::RemovedItem item{RemovalReporter::Level::event, log.cases[trace], 1};
    if (removal.position) {
        const std::uint32_t row = flow_.get_rows()[*removal.position];
        item.activity = log.activities[row];
        item.time = log.times.get(row);
    }
    return item;
}

bool TraceFiltering::filter_trace(const Traces& log, std::size_t trace) {
    is_removed_.clear();
    decision_.clear();
    const Sequence sequence = flow_.read_trace(log, trace);
    if (sequence.empty()) return true;
    filter_.classify_trace(sequence, decision_);
    if (!decision_.trace && decision_.events.size() == sequence.size()) {
        decision_.trace = {.reason = "no event left"};
    }

    const RowRange events = log.events_of(trace);
    std::size_t remaining = events.size();
    std::vector<std::uint32_t> starts;
    if (!decision_.events.empty()) {
        is_removed_.resize(events.size());
        // If every event was classified, the trace has no start events to pair.
        if (sequence.size() < events.size()) {
            starts = event_log::match_start_events(log, trace, lifecycles_);
        }
    }
    for (const RemovalReason& removal : decision_.events) {
        RemovalReporter::RemovedItem event = make_removed_item(log, trace, removal);
        const std::uint32_t index = flow_.get_rows()[*removal.position] - events.first;
        is_removed_[index] = true;
        if (!starts.empty() && starts[index] != event_log::no_start) {
            is_removed_[starts[index] - events.first] = true;
            ++event.event_count;
        }
        remaining -= event.event_count;
        removals_.add(event, removal, get_activities());
    }
    if (!decision_.trace) return true;

    RemovalReporter::RemovedItem trace_item = make_removed_item(log, trace, *decision_.trace);
    trace_item.level = RemovalReporter::Level::trace;
    trace_item.event_count = remaining;
    removals_.add(trace_item, *decision_.trace, get_activities());
    return false;
}

void TraceFiltering::retain_events(const Traces& log, std::size_t trace) {
    const RowRange events = log.events_of(trace);
    bool follows_gap = false;
    for (const std::uint32_t row : events) {
        const bool is_removed = !is_removed_.empty() && is_removed_[row - events.first];
        retained_rows_.add_if(!is_removed, row, log.bridged[row], follows_gap);
    }
}

void TraceFiltering::process(const Batch& batch) {
    const Traces log{batch};
    std::vector<std::uint32_t> traces;
    std::vector<std::uint32_t> lengths;
    retained_rows_.clear();
    for (const std::uint32_t trace : log.rows()) {
        if (!filter_trace(log, trace)) continue;
        const std::size_t previous_size = retained_rows_.size();
        retain_events(log, trace);
        traces.push_back(trace);
        lengths.push_back(static_cast<std::uint32_t>(retained_rows_.size() - previous_size));
    }
    input_.case_count += std::ssize(log.traces);
    input_.event_count += std::ssize(log.events);
    retained_.case_count += std::ssize(traces);
    retained_.event_count += std::ssize(retained_rows_);

    output_batch_.append_headers(batch);
    output_batch_.root().gather(output_batch_.root().add_rows(traces.size()), log.traces, traces,
                                TextIs::borrowed);
    TableBuilder& events = output_batch_.table("events");
    events.add_rows_for_each(lengths);
    retained_rows_.gather(log.events, events);
    context_.emit(output_batch_, retained_output);
    removals_.flush();
}

void TraceFiltering::finish() {
    removals_.finish();
    if (!context_.is_live()) print_removals(context_, input_, retained_);
    context_.metric("kept_cases", static_cast<double>(retained_.case_count));
    context_.metric("kept_events", static_cast<double>(retained_.event_count));
    if (retained_.event_count * 3 >= input_.event_count) return;
    context_.warn(fmt::format("the filter retains only {} of {}; to retain more, try {}",
                              text::format_integer(retained_.event_count),
                              text::format_count(input_.event_count, "event"),
                              removals_.get_format().relaxation_hint));
}

}  // namespace knockon::filters
