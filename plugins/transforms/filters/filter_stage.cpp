#include "filter_stage.hpp"

#include <fmt/core.h>

#include "event_log/lifecycle.hpp"
#include "schemas/removal_counters.hpp"
#include "text/number_text.hpp"

namespace knockon::filters {

void plan_filter(Context context) {
    const Wanted requested = context.wanted(retained_output);
    for (const KnockonNeed& need : requested.needs()) context.need(need);
    context.want_column(event_log::instance_column, Type::text);
    if (context.connected(retained_output)) return;
    if (!context.connected(removed_output) && !context.connected(dependencies_output)) {
        throw OptionError{
            "inputs", fmt::format("no stage reads this filter's output, so it has no effect; name "
                                  "\"{0}\" in another stage's inputs, as in --set "
                                  "segments.inputs={0}",
                                  context.name())};
    }
    // No result is computed from the filtered log.
    context.set_counter_label(schemas::removed_cases_counter, "cases classified as noise");
    context.set_counter_label(schemas::removed_events_counter, "events classified as noise");
}

void count_removals(Context context, LogSize removed) {
    context.count(schemas::removed_cases_counter, removed.case_count);
    context.count(schemas::removed_events_counter, removed.event_count);
}

void print_removals(Context context, LogSize input, LogSize retained) {
    if (!context.connected(retained_output)) return;
    const auto format_share = [](std::int64_t total, std::int64_t rest, std::string_view noun) {
        return fmt::format("{} of {}", text::format_integer(total - rest),
                           text::format_count(total, noun));
    };
    context.print(fmt::format("The filter \"{}\" removed {} and {}.", context.name(),
                              format_share(input.case_count, retained.case_count, "case"),
                              format_share(input.event_count, retained.event_count, "event")));
}

}  // namespace knockon::filters
