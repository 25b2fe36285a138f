#include "trace_splitting.hpp"

namespace knockon::segmenter {

std::int64_t split_at_case_ends(const Traces& log, const event_log::CaseEndCriteria& end_criteria,
                                BatchBuilder& out) {
    event_log::LifecycleClassifier lifecycles;
    std::vector<std::uint32_t> traces;
    std::vector<std::uint32_t> lengths;
    std::int64_t timeout_count = 0;
    for (const std::uint32_t trace : log.rows()) {
        bool is_open = false;
        for (const std::uint32_t row : log.events_of(trace)) {
            const bool is_timed_out =
                is_open && end_criteria.has_timed_out(log.times[row - 1], log.times[row]);
            timeout_count += is_timed_out ? 1 : 0;
            if (!is_open || is_timed_out) {
                traces.push_back(trace);
                lengths.push_back(0);
            }
            ++lengths.back();
            is_open = !end_criteria.is_end_event(
                log.activities[row], lifecycles.classify_transition(log.lifecycles[row]));
        }
    }
    out.root().gather(out.root().add_rows(traces.size()), log.traces, traces, TextIs::borrowed);
    TableBuilder& events = out.table("events");
    events.add_rows_for_each(lengths);
    for (const KnockonColumn& column : log.events.columns()) events.borrow(column);
    return timeout_count;
}

}  // namespace knockon::segmenter
