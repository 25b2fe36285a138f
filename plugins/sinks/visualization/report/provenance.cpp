#include "report/provenance.hpp"

#include <charconv>

#include "schemas/removal_counters.hpp"

namespace knockon::visualization {
namespace {

/// Parses the summary line "COUNTER: 1,234". Returns 0 for any other line.
std::int64_t parse_counter(std::string line, std::string_view counter) {
    const std::string prefix = std::string{counter} + ": ";
    if (!line.starts_with(prefix)) return 0;
    std::erase(line, ',');
    std::int64_t value = 0;
    std::from_chars(line.data() + prefix.size(), line.data() + line.size(), value);
    return value;
}

}  // namespace

Provenance::Provenance(ReportInputs& inputs)
    : pipeline_{inputs.get_context().pipeline()}, notes_{inputs.get_context().upstream_notes()} {
    for (const Note& note : notes_) add_filter_counter(note);
    // The inputs are in the order of their ports, so the earliest analysis stage comes first.
    for (const Input& input : inputs.get_context().inputs()) {
        const auto role = static_cast<InputRole>(input.port);
        if (role == InputRole::log) {
            log_lineage_ = pipeline_.collect_lineage(input.name);
        } else if (role <= InputRole::findings && analysis_lineage_.empty()) {
            analysis_lineage_ = pipeline_.collect_lineage(input.name);
        }
    }
}

void Provenance::add_filter_counter(const Note& note) {
    const std::int64_t case_count = parse_counter(note.text, schemas::removed_cases_counter);
    const std::int64_t event_count = parse_counter(note.text, schemas::removed_events_counter);
    if (case_count == 0 && event_count == 0) return;
    if (filters_.empty() || filters_.back().stage != note.stage) filters_.push_back({note.stage});
    filters_.back().removed_case_count += case_count;
    filters_.back().removed_event_count += event_count;
}

void Provenance::write_members(JsonWriter& json) const {
    json.write_member("pipeline", pipeline_.get_redacted_text());
    json.write_objects("notes", notes_, [&](const Note& note) {
        json.write_member("stage", note.stage);
        json.write_member("text", pipeline_.redact_note(note.text));
    });
    json.write_objects("filters", filters_, [&](const Filter& filter) {
        json.write_member("stage", filter.stage);
        json.write_member("cases", filter.removed_case_count);
        json.write_member("events", filter.removed_event_count);
    });
    json.write_member("filter_columns", pipeline_.get_filter_columns());
}

LogSummary Provenance::subtract_removals(LogSummary log) const {
    for (const Filter& filter : filters_) {
        const bool follows_log =
            std::ranges::includes(pipeline_.collect_lineage(filter.stage), log_lineage_) &&
            !log_lineage_.contains(filter.stage);
        if (!follows_log || !analysis_lineage_.contains(filter.stage)) continue;
        log.case_count -= filter.removed_case_count;
        log.event_count -= filter.removed_event_count;
    }
    return log;
}

bool Provenance::is_unfiltered(std::string_view input) const {
    const std::set<std::string> lineage = pipeline_.collect_lineage(input);
    return std::ranges::any_of(filters_, [&](const Filter& filter) {
        return analysis_lineage_.contains(filter.stage) && !lineage.contains(filter.stage);
    });
}

}  // namespace knockon::visualization
