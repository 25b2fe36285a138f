#include "simulate_options.hpp"

#include <fmt/format.h>

#include <ranges>
#include <stdexcept>

#include "queueing/working_clock.hpp"

namespace knockon::simulator {
namespace {

void declare_features(OptionList& list, queueing::Features& features) {
    list.add("shared_pools", features.shared_pool_count,
             "Queueing: pools that serve two activities")
        .at_most(100'000);
    list.add("delay_steps", features.delay_count, "Queueing: pure delays, which need no server")
        .at_most(100'000);
    list.add("finite_buffers", features.finite_buffer_count,
             "Queueing: activities whose full queue blocks the upstream server")
        .at_most(100'000);
    list.add("utilization", features.utilization,
             "Queueing: the utilization of the busiest pool; random is 0.4 to 0.75 for each")
        .or_word("random")
        .between(0.01, 0.99);
    list.add("service_times", features.service_distribution,
             {"exponential", "log_normal", "gamma", "mixed"},
             "Queueing: the distribution of service times; mixed draws one for each activity");
    list.add("queue_order", features.queue_order, {"fifo", "random", "mixed"},
             "Queueing: the order of service; mixed draws one for each pool");
    list.add("disruptions", features.disruption_count, "Queueing: the number of disruptions")
        .at_most(10'000);
    list.add("disruption_kind", features.disruption_kind,
             {"outage", "slowdown", "demand_surge", "mixed"},
             "Queueing: their kind; mixed draws one for each disruption");
    list.add("truncate", features.is_truncated,
             "Queueing: omit the events after the span, which leaves cases open");
    list.add("start_times", features.has_start_times, "Queueing: write the column start_time");
    list.add("activity_names", features.activity_names,
             "Queueing: the names of the activities, in order from the entry");
    list.add("resource_names", features.has_resource_names,
             "Queueing: write the attribute resource");
}

/// Throws if an option that `declare` lists has a value other than its default.
template <class Parameters>
void require_defaults(const Parameters& parameters, void (*declare)(OptionList&, Parameters&),
                      std::string_view required_model) {
    Parameters values = parameters;
    Parameters defaults;
    OptionList actual_list;
    OptionList default_list;
    declare(actual_list, values);
    declare(default_list, defaults);
    for (const auto& [actual, expected] : std::views::zip(actual_list.abi(), default_list.abi())) {
        if (std::string_view{actual.default_value} == expected.default_value) continue;
        throw std::invalid_argument{
            fmt::format(R"("{}" requires model = "{}")", actual.name, required_model)};
    }
}

}  // namespace

void SimulateOptions::declare(OptionList& list) {
    list.add("model", model, {"scripted", "queueing"},
             "Independent durations with planted cascades, or a queueing network with disruptions");
    list.add("seed", scenario.seed, "The same seed gives the same log on every platform");
    list.add("cases", case_count, "The number of cases; auto is 20,000, or 10,000 for queueing")
        .or_word("auto")
        .at_least(0);
    list.add("span", scenario.span, "The period over which cases arrive, from 1 January 2024")
        .above(0);
    list.add("office_hours", scenario.office_hours,
             "Time passes only Monday to Friday, 09:00 to 17:00 UTC");
    list.add("steps", activity_count,
             "Activities in a random process; auto is 20, or 10 for queueing")
        .or_word("auto")
        .between(1, 100'000);
    list.add("choices", choice_count,
             "Binary choices in a random process; auto is 2, or 1 for queueing")
        .or_word("auto")
        .at_most(100'000);
    list.add("loops", scenario.shape.loops, "Loops in a random process").at_most(100'000);
    list.add("parallels", parallel_count,
             "Pairs of parallel activities in a random process; auto is 1, or 0 for queueing")
        .or_word("auto")
        .at_most(100'000);
    list.add("resources", resource_count,
             "Resources for each activity, or the maximum for a pool; auto is 3, or 5 for queueing")
        .or_word("auto")
        .between(1, 100);
    list.add("batch_steps", batch_count,
             "Activities that release their cases in batches; auto is 0, or 1 for queueing")
        .or_word("auto")
        .between(0, 100'000);
    list.add("batch_period", batch_period,
             "The mean time between releases; auto is 7d, or 1d for queueing")
        .or_word("auto")
        .above(0);
    declare_scripted_options(list, scenario);
    declare_features(list, features);
}

Scenario SimulateOptions::make_scenario() const {
    require_defaults(features, declare_features, "queueing");
    Scenario result = scenario;
    result.cases = case_count.value_or(result.cases);
    result.shape.steps = activity_count.value_or(result.shape.steps);
    result.shape.choices = choice_count.value_or(result.shape.choices);
    result.shape.parallels = parallel_count.value_or(result.shape.parallels);
    result.resources = resource_count.value_or(result.resources);
    result.batch_steps = batch_count.value_or(result.batch_steps);
    result.batch_period = batch_period.value_or(result.batch_period);
    return result;
}

queueing::Settings SimulateOptions::make_queueing_settings() const {
    require_defaults(scenario, declare_scripted_options, "scripted");
    const queueing::WorkingClock clock{scenario.office_hours};
    queueing::Settings result{.seed = static_cast<std::uint64_t>(scenario.seed),
                              .span = clock.to_working_seconds(scenario.span),
                              .loop_count = scenario.shape.loops,
                              .features = features};
    result.case_count = case_count.value_or(result.case_count);
    result.activity_count = activity_count.value_or(result.activity_count);
    result.choice_count = choice_count.value_or(result.choice_count);
    result.parallel_count = parallel_count.value_or(result.parallel_count);
    result.max_server_count = resource_count.value_or(result.max_server_count);
    result.batch_count = batch_count.value_or(result.batch_count);
    result.batch_period = clock.to_working_seconds(batch_period.value_or(std::chrono::days{1}));
    return result;
}

}  // namespace knockon::simulator
