#include "queueing_source.hpp"

#include <fmt/format.h>

#include <array>
#include <ranges>

#include "counterfactual.hpp"
#include "schemas/planted_disruptions.hpp"

namespace knockon::simulator::queueing {
namespace {

constexpr std::size_t disruptions_output = 2;

}  // namespace

QueueingSource::QueueingSource(const Settings& settings, WorkingClock clock, Context context)
    : context_{context},
      settings_{settings},
      clock_{clock},
      network_{generate_network(settings)},
      disruptions_{generate_disruptions(network_, settings)},
      simulation_{network_, disruptions_, settings.seed, settings.case_count} {}

void QueueingSource::start() {
    for (const Station& station : network_.stations) activities_.emplace_back(station.name);
    for (const auto& [index, pool] : std::views::enumerate(network_.pools)) {
        std::vector<Symbol>& servers = resources_.emplace_back();
        for (std::size_t server = 1; server <= pool.server_count; ++server) {
            servers.emplace_back(fmt::format("Pool {} server {}", index + 1, server));
        }
    }
    std::vector<std::string> columns{"time"};
    if (settings_.features.has_start_times) columns.emplace_back("start_time");
    if (settings_.features.has_resource_names) columns.emplace_back("resource");
    context_.offer_columns(columns);
    if (context_.connected(disruptions_output)) emit_disruptions();
}

bool QueueingSource::pull() {
    trace_lengths_.clear();
    visits_.clear();
    bool has_more_cases = true;
    while (has_more_cases && visits_.size() < context_.batch_rows()) {
        std::optional<Case> completed = simulation_.complete_next_case();
        has_more_cases = completed && !(settings_.features.is_truncated &&
                                        completed->arrival_time > settings_.span);
        if (has_more_cases) append_case(std::move(*completed));
    }
    if (!visits_.empty()) emit_events();
    context_.progress(base_case_count_, settings_.case_count);
    return has_more_cases;
}

void QueueingSource::append_case(Case completed) {
    std::vector<Visit>& visits = completed.visits;
    if (!std::ranges::is_sorted(visits, {}, &Visit::completion_time)) {
        std::ranges::stable_sort(visits, {}, &Visit::completion_time);
    }
    if (settings_.features.is_truncated) {
        std::erase_if(
            visits, [this](const Visit& visit) { return visit.completion_time > settings_.span; });
    }
    if (completed.surge_id == 0) ++base_case_count_;
    output_batch_.root().add_row().set("case", std::to_string(++emitted_case_count_));
    trace_lengths_.push_back(static_cast<std::uint32_t>(visits.size()));
    visits_.append_range(visits);
}

void QueueingSource::emit_events() {
    TableBuilder& events = output_batch_.table("events");
    events.add_rows_for_each(trace_lengths_);
    const auto fill_column = [this](ColumnBuilder& column, auto get_value) {
        using Value = decltype(get_value(visits_.front()));
        std::ranges::transform(visits_, column.write<Value>(0, visits_.size()).begin(), get_value);
    };
    fill_column(events.column("activity", Type::symbol),
                [this](const Visit& visit) { return activities_[visit.activity]; });
    fill_column(events.column("time", Type::time), [this](const Visit& visit) {
        return clock_.to_calendar_time(visit.completion_time);
    });
    if (settings_.features.has_start_times) {
        fill_column(events.column("start_time", Type::time), [this](const Visit& visit) {
            return clock_.to_calendar_time(visit.start_time);
        });
    }
    if (settings_.features.has_resource_names && context_.wanted().column("resource")) {
        fill_column(events.attribute("resource", Type::symbol), [this](const Visit& visit) {
            const Station& station = network_.stations[visit.activity];
            return station.kind == StationKind::server ? resources_[station.pool][visit.server]
                                                       : Symbol{};
        });
    }
    context_.emit(output_batch_);
}

void QueueingSource::emit_disruptions() const {
    constexpr std::array kind_names{"outage", "slowdown", "demand_surge"};
    const auto excess_by_disruption = compute_excess(network_, disruptions_, settings_);
    BatchBuilder truth{schemas::get_planted_disruptions_type()};
    for (const auto& [disruption, excess] : std::views::zip(disruptions_, excess_by_disruption)) {
        truth.root()
            .add_row()
            .set("id", disruption.id)
            .set("kind", kind_names[std::to_underlying(disruption.kind)])
            .set("activity", activities_[disruption.activity])
            .set("start", clock_.to_calendar_time(disruption.start))
            .set("end", clock_.to_calendar_time(disruption.end))
            .set("excess", std::ranges::fold_left(excess, 0.0, std::plus{}));
        for (const auto& [activity, seconds] : std::views::zip(activities_, excess)) {
            if (seconds == 0) continue;
            truth.table("effects").add_row().set("activity", activity).set("excess", seconds);
        }
    }
    if (truth.size() > 0) context_.emit(truth, disruptions_output);
}

}  // namespace knockon::simulator::queueing
