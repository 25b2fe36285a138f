#include "stream_traces.hpp"

#include "event_log/known_times.hpp"
#include "event_log/log_columns.hpp"

namespace knockon::segmenter {
namespace {

bool is_case_column(std::string_view column) {
    return column.starts_with(event_log::case_prefix);
}

bool is_other_event_column(std::string_view column) {
    constexpr std::string_view standard_columns[] = {
        "case", "activity", "time", "lifecycle", "bridged", event_log::late_until_column};
    return !is_case_column(column) && !std::ranges::contains(standard_columns, column);
}

}  // namespace

StreamTraces::StreamTraces(Lifecycle lifecycle, event_log::CaseEndCriteria end_criteria)
    : mode_{lifecycle}, cases_{std::move(end_criteria)} {}

Batch StreamTraces::build_traces(const Batch& events) {
    out_.clear();
    known_times_.clear();
    const event_log::EventRows rows{events};
    const auto case_columns = storage::get_named_columns(rows.table, is_case_column);
    const auto event_columns = storage::get_named_columns(rows.table, is_other_event_column);
    const auto stream_times = event_log::get_stream_times(rows.table);
    for (const std::uint32_t row : rows.get_rows()) {
        advance_to(stream_times[row]);
        event_.activity = rows.activities[row];
        event_.lifecycle = rows.lifecycles[row];
        event_.time = rows.times[row];
        event_.attributes.clear();
        if (!event_columns.empty()) event_.attributes.add_missing_values(event_columns, row);

        CaseState& open_case = cases_.record_event(rows.cases[row], last_event_time_);
        if (!case_columns.empty()) open_case.attributes.add_missing_values(case_columns, row);
        open_case.bridged |= rows.bridged[row];
        const event_log::Transition transition = lifecycles_.classify_transition(event_.lifecycle);
        const bool ends_segment = mode_ == Lifecycle::all || event_log::is_completion(transition);
        if (ends_segment && open_case.last_event.activity &&
            event_.time < open_case.last_event.time) {
            ++counts_.superseded_events;
        } else if (ends_segment) {
            add_trace(rows.cases[row], open_case);
        } else {
            ++corrections_.unselected_events;
            if (uses_starts() && transition == event_log::Transition::start) {
                open_case.starts.push_back(event_);
            } else if (transition == event_log::Transition::abort) {
                const auto start = find_open_start(open_case);
                if (start != open_case.starts.end()) open_case.starts.erase(start);
            }
        }
        if (cases_.get_end_criteria().is_end_event(rows.activities[row], transition))
            cases_.erase(rows.cases[row]);
    }
    return out_.view();
}

/// Evicts once per week of event time, so that the result does not depend on checkpoints.
void StreamTraces::advance_to(Time now) {
    constexpr std::size_t max_idle_case_count = 250'000;
    const Time previous = std::exchange(last_event_time_, now);
    if (floor<std::chrono::weeks>(previous) == floor<std::chrono::weeks>(now) ||
        cases_.get_end_criteria().get_timeout() != Duration::max()) {
        return;
    }
    counts_.evicted_cases += static_cast<std::int64_t>(
        cases_.evict_least_recent(max_idle_case_count, now - default_stream_lag));
}

void StreamTraces::add_trace(Text id, CaseState& open_case) {
    known_times_.push_back(last_event_time_);
    const std::size_t trace = out_.root().add_rows(1);
    ids_.write<Text>(trace, 1)[0] = id;
    if (!open_case.attributes.empty()) open_case.attributes.write_to(out_.root(), trace);

    if (open_case.last_event.activity && mode_ != Lifecycle::service) {
        add_event(open_case.last_event);
        const bool is_counted_twice =
            uses_starts() && !open_case.last_event.attributes.find(start_time_name_);
        corrections_.without_start -= is_counted_twice ? 1 : 0;
    }
    const auto start = find_open_start(open_case);
    if (start != open_case.starts.end() &&
        lifecycles_.classify_transition(event_.lifecycle) == event_log::Transition::complete) {
        add_event(*start);
        open_case.starts.erase(start);
        --corrections_.unselected_events;
    }
    const std::size_t row = add_event(event_);
    if (std::exchange(open_case.bridged, false)) bridged_.set(row, true);
    std::swap(open_case.last_event, event_);
}

/// The start that `event_` ends, by the rules of `event_log::match_start_events`.
std::vector<StreamTraces::Event>::iterator StreamTraces::find_open_start(CaseState& open_case) {
    const auto instance = event_.attributes.find(instance_name_);
    auto fallback = open_case.starts.end();
    for (auto start = open_case.starts.begin(); start != open_case.starts.end(); ++start) {
        if (start->activity != event_.activity) continue;
        const auto other = start->attributes.find(instance_name_);
        if (instance && other ? *instance == *other : !instance && !other) return start;
        if ((!instance || !other) && fallback == open_case.starts.end()) fallback = start;
    }
    return fallback;
}

std::size_t StreamTraces::add_event(const Event& event) {
    const std::size_t row = events_.add_rows(1);
    activities_.set(row, event.activity);
    times_.set(row, event.time);
    if (event.lifecycle) transitions_.set(row, event.lifecycle);
    if (!event.attributes.empty()) event.attributes.write_to(events_, row);
    return row;
}

void StreamTraces::correct_skip_counts(SkipCounts& skip_counts) {
    skip_counts.unselected_events += corrections_.unselected_events;
    skip_counts.without_start += corrections_.without_start;
    corrections_ = {};
}

}  // namespace knockon::segmenter
