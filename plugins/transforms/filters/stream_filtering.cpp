#include "stream_filtering.hpp"

#include "event_log/event_rows.hpp"

namespace knockon::filters {

void StreamFiltering::OpenCase::state(Archive& archive) {
    archive(trace.last_retained, trace.noise_factor, trace.missing_count, trace.parallel_run);
    archive(follows_gap, is_abandoned);
}

StreamFiltering::StreamFiltering(Context context, const Dgf& dgf,
                                 event_log::ActivityIndex& activities, const CaseEndOptions& ends,
                                 ReportFormat format)
    : context_{context},
      dgf_{dgf},
      activities_{activities},
      removals_{context, std::move(format)},
      cases_{{ends.timeout, ends.activities}} {}

bool StreamFiltering::filter_event(OpenCase& open_case, RemovalReporter::RemovedItem event,
                                   bool is_classified) {
    if (open_case.is_abandoned) {
        removals_.add(event, {.reason = "abandoned case"}, activities_);
        return false;
    }
    if (!is_classified) return true;

    const auto noise = dgf_.classify_event(open_case.trace, activities_.intern(*event.activity));
    if (noise) {
        removals_.add(event, *noise, activities_);
        event.event_count = 0;
    }
    if (const auto abandonment = dgf_.check_abandonment(open_case.trace)) {
        open_case.is_abandoned = true;
        event.level = RemovalReporter::Level::trace;
        removals_.add(event, *abandonment, activities_);
    }
    return !noise && !open_case.is_abandoned;
}

void StreamFiltering::process(const Batch& batch) {
    const event_log::EventRows events{batch};
    retained_rows_.clear();
    for (const std::uint32_t row : events.get_rows()) {
        const Text id = events.cases[row];
        const Symbol activity = events.activities[row];
        OpenCase& open_case = cases_.record_event(id, events.times[row]);
        const event_log::Transition transition =
            lifecycles_.classify_transition(events.lifecycles[row]);
        const bool is_retained = filter_event(
            open_case, {RemovalReporter::Level::event, id, 1, activity, events.times[row]},
            event_log::is_completion(transition));
        retained_rows_.add_if(is_retained, row, events.bridged[row], open_case.follows_gap);
        if (cases_.get_end_criteria().is_end_event(activity, transition)) cases_.erase(id);
    }

    output_batch_.root().add_rows(retained_rows_.size());
    retained_rows_.gather(events.table, output_batch_.root());
    context_.emit(output_batch_, retained_output);
    removals_.flush();
}

}  // namespace knockon::filters
