#include "disruption_set.hpp"

#include <algorithm>

namespace knockon::findings {
namespace {

Disruption::Effect read_effect(Table effects, std::uint32_t row) {
    return {.activity = effects.column<Symbol>("activity")[row],
            .mechanism = std::string{effects.column<Text>("mechanism")[row].view()},
            .parent = effects.optional<Symbol>("parent")[row],
            .from = effects.optional<Symbol>("from")[row],
            .case_count = effects.column<std::int64_t>("cases")[row],
            .excess = Seconds{effects.column<double>("excess")[row]},
            .usual = Seconds{effects.column<double>("usual")[row]},
            .start = effects.column<Time>("start")[row],
            .end = effects.column<Time>("end")[row]};
}

Disruption read_disruption(Table rows, std::uint32_t row) {
    return {.id = rows.column<std::int64_t>("id")[row],
            .kind = std::string{rows.column<Text>("kind")[row].view()},
            .activity = rows.column<Symbol>("activity")[row],
            .is_process_wide = rows.column<bool>("process_wide")[row],
            .is_ongoing = rows.column<bool>("ongoing")[row],
            .start = rows.column<Time>("start")[row],
            .end = rows.column<Time>("end")[row],
            .case_count = rows.column<std::int64_t>("cases")[row],
            .arrival_count = rows.column<std::int64_t>("arrivals")[row],
            .p_value = rows.optional<double>("p_value").get(row),
            .rate_ratio = rows.optional<double>("rate_ratio").get(row),
            .excess = Seconds{rows.column<double>("excess")[row]},
            .excess_high = Seconds{rows.column<double>("excess_high")[row]},
            .service_excess = rows.optional<double>("excess_service").get(row),
            .run_count = rows.optional<std::int64_t>("runs").get(row),
            .median_before = rows.optional<double>("median_before").get(row),
            .median_after = rows.optional<double>("median_after").get(row)};
}

}  // namespace

void DisruptionSet::add(const Batch& batch) {
    const Table effects = batch.table("effects");
    for (const std::uint32_t row : batch.root().rows()) {
        Disruption& disruption = disruptions_.emplace_back(read_disruption(batch.root(), row));
        for (const std::uint32_t effect : effects.rows_of(row))
            disruption.effects.push_back(read_effect(effects, effect));
        if (disruption.effects.empty())
            throw std::runtime_error{"a disruption has no rows in the table \"effects\""};
    }
    const Table header = batch.table("header");
    for (const std::uint32_t row : header.rows()) {
        median_case_duration_ = Seconds{header.column<double>("median_case_duration")[row]};
        first_tested_time_ = header.optional<Time>("tested_from").get(row);
    }
    const Table activities = batch.table("activities");
    for (const std::uint32_t row : activities.rows()) {
        serial_correlations_[activities.column<Symbol>("activity")[row]] =
            activities.column<double>("serial_correlation")[row];
    }
}

void DisruptionSet::build_index() {
    std::ranges::stable_sort(disruptions_, {}, [](const Disruption& each) {
        return std::pair{each.is_condition(), each.id};
    });
    std::vector<std::pair<const Disruption*, const Disruption::Effect*>> effects;
    for (const Disruption& disruption : disruptions_) {
        for (const Disruption::Effect& effect : disruption.effects)
            effects.emplace_back(&disruption, &effect);
    }
    std::ranges::stable_sort(effects, {}, [](const auto& entry) {
        return std::pair{!entry.first->is_lasting(), entry.second->start};
    });
    for (const auto& [disruption, effect] : effects) {
        // The long waits of an improvement are those before it.
        const bool is_improvement = disruption->median_after < disruption->median_before;
        const Time start = is_improvement ? Time::min() : effect->start;
        const Time after = effect->end + Duration{1};
        Coverage& coverage =
            coverage_by_activity_.try_emplace(effect->activity, Coverage{{Time::min(), nullptr}})
                .first->second;
        const Disruption* const next_cause = std::prev(coverage.upper_bound(after))->second;
        coverage.erase(coverage.lower_bound(start), coverage.upper_bound(after));
        coverage[start] = disruption;
        coverage[after] = next_cause;
    }
}

const Disruption* DisruptionSet::find_cause(Symbol activity, Time end) const {
    const auto coverage = coverage_by_activity_.find(activity);
    return coverage == coverage_by_activity_.end()
               ? nullptr
               : std::prev(coverage->second.upper_bound(end))->second;
}

double DisruptionSet::get_serial_correlation(Symbol activity) const {
    const auto found = serial_correlations_.find(activity);
    return found == serial_correlations_.end() ? 0 : found->second;
}

}  // namespace knockon::findings
