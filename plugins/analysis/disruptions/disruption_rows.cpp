#include "disruption_rows.hpp"

#include "io/json_cell.hpp"
#include "schemas/disruptions.hpp"

namespace knockon::disruptions {

Time DisruptionWriter::to_begin_time(double reading) const {
    const TimeRange log = model_.timeline.range;
    const Seconds clamped{std::clamp(reading, store_.get_time_range().begin, log.end)};
    return calendar_.when(Time{std::chrono::round<Duration>(clamped)});
}

Time DisruptionWriter::to_end_time(double reading) const {
    constexpr Duration tick{1};
    return calendar_.when(calendar_.clock(to_begin_time(reading)) - tick) + tick;
}

void DisruptionWriter::write_times(TableBuilder::Row row, TimeRange times) const {
    // The estimates are no finer than a thousandth of their length.
    const auto round = [&](Time time) -> Time {
        return times.get_length() > 1000 ? std::chrono::round<std::chrono::seconds>(time) : time;
    };
    const Time begin = round(to_begin_time(times.begin));
    row.set("start", begin).set("end", std::max(begin, round(to_end_time(times.end))));
}

/// Those that do at least 2% of the activity's work, by name.
std::vector<Symbol> DisruptionWriter::list_resources(const Disruption& disruption) const {
    constexpr double min_share = 0.02;
    if (disruption.activity == no_index || disruption.kind == Kind::demand_surge) return {};
    const auto& counts = model_.resource_counts[disruption.activity];
    const double total = std::ranges::fold_left(std::views::values(counts), 0.0, std::plus{});
    std::vector<Symbol> resources;
    for (const auto& [resource, count] : counts) {
        if (count >= min_share * total)
            resources.push_back(store_.get_resources().get_symbol(resource));
    }
    std::ranges::sort(resources, {}, &Symbol::text);
    return resources;
}

void DisruptionWriter::write_header(BatchBuilder& out) const {
    const auto header = out.table("header").add_row();
    header.set("median_case_duration", model_.median_case_duration);
    if (model_.window.begin > model_.timeline.range.begin) {
        header.set("tested_from", to_begin_time(model_.window.begin));
    }
    for (const auto [activity, queue] : std::views::enumerate(model_.queues)) {
        const auto row = out.table("activities").add_row();
        row.set("activity", store_.get_activities().get_symbol(activity));
        row.set("serial_correlation", compute_serial_correlation(queue.series, queue.excluded));
    }
}

void DisruptionWriter::write_disruption(const Disruption& disruption, BatchBuilder& out) const {
    // A 90% interval. Overlapping disruptions and effects too small to show add a relative error.
    constexpr double normal_quantile = 1.645;
    constexpr double relative_error = 0.15;
    const SymbolIndex& activities = store_.get_activities();
    const auto [excess, standard_error] = disruption.sum_excess();
    const double margin = normal_quantile * std::hypot(standard_error, relative_error * excess);

    const auto row = out.root().add_row();
    row.set("id", disruption.id)
        .set("kind", schemas::disruption_kinds[std::to_underlying(disruption.kind)]);
    const bool is_process_wide = disruption.activity == no_index;
    const Effect& costliest = *std::ranges::max_element(
        disruption.effects, {}, [](const Effect& effect) { return effect.excess.value; });
    row.set("activity",
            activities.get_symbol(is_process_wide ? costliest.activity : disruption.activity));
    row.set("process_wide", is_process_wide);
    io::write_json_cell(out.root(), "resources", [&](io::JsonWriter& json) {
        json.write_value(list_resources(disruption));
    });
    write_times(row, disruption.times);

    row.set("ongoing",
            !disruption.is_lasting() && disruption.times.end >= model_.timeline.range.end);
    row.set("cases", disruption.case_count).set("arrivals", disruption.arrival_count);
    row.set("p_value", disruption.z_score.transform([&](double z) {
        return model_.compute_p_value(z, disruption.expected_count);
    }));
    row.set("rate_ratio", disruption.rate_ratio).set("excess", excess);
    row.set("excess_low", std::max(0.0, excess - margin)).set("excess_high", excess + margin);
    row.set("excess_service", disruption.service_excess).set("runs", disruption.run_count);
    if (const auto& change = disruption.level_change) {
        row.set("median_before", change->median_before).set("median_after", change->median_after);
    }

    for (const Effect& effect : disruption.effects) {
        const auto effect_row = out.table("effects").add_row();
        effect_row.set("activity", activities.get_symbol(effect.activity));
        effect_row.set("mechanism",
                       schemas::effect_mechanisms[std::to_underlying(effect.mechanism)]);
        effect_row.set("parent", activities.get_symbol(effect.parent));
        effect_row.set("from", activities.get_symbol(effect.predecessor));
        effect_row.set("cases", effect.case_count).set("excess", effect.excess.value);
        effect_row.set("usual", effect.usual_duration);
        write_times(effect_row, effect.times);
    }
}

}  // namespace knockon::disruptions
