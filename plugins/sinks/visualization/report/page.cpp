#include "report/page.hpp"

#include "graph/graphs.hpp"
#include "report/comparisons.hpp"
#include "report/process_map.hpp"
#include "report/provenance.hpp"
#include "report/segment_sample.hpp"
#include "report/tables_and_diagrams.hpp"
#include "report/timeline.hpp"
#include "time/working_time.hpp"

namespace knockon::visualization {
namespace {

void write_run(JsonWriter& json, ReportInputs& inputs) {
    const Context context = inputs.get_context();
    json.write_member("version", KNOCKON_VERSION);
    json.write_member("live", context.is_live());
    if (context.is_live()) json.write_member("now", inputs.get_event_time());
}

void write_totals(JsonWriter& json, ReportInputs& inputs, const Provenance& provenance,
                  Period period) {
    constexpr std::pair<InputRole, const char*> counted_inputs[] = {
        {InputRole::segments, "segments"},
        {InputRole::outliers, "outliers"},
        {InputRole::cascades, "cascades"},
        {InputRole::standalone, "standalone"},
        {InputRole::patterns, "patterns"}};
    const std::optional<LogSummary> log = inputs.get_log_summary().transform(
        [&](LogSummary input) { return provenance.subtract_removals(input); });
    json.write_member("totals", [&] {
        for (const auto& [role, name] : counted_inputs) {
            if (inputs.has_role(role)) json.write_member(name, inputs.get_row_count(role));
        }
        if (log) json.write_member("cases", log->case_count);
        if (log) json.write_member("events", log->event_count);
    });
    if (!period.empty() && !(log && log->has_untimed_events)) {
        json.write_member("period", std::array{period.start, period.end});
    }
}

time::WorkingTime write_calendar(JsonWriter& json, ReportInputs& inputs) {
    constexpr std::size_t max_intervals = 10'000;
    time::WorkingTime working_time;
    std::vector<std::array<Time, 2>> intervals;
    inputs.for_each(InputRole::calendar, [&](const Batch& batch) {
        working_time.add(batch);
        const auto opens = batch.root().column<Time>("open");
        const auto closes = batch.root().column<Time>("close");
        for (const std::uint32_t row : batch.root().rows()) {
            if (intervals.size() < max_intervals) intervals.push_back({opens[row], closes[row]});
        }
    });
    json.write_member("working_hours", intervals);
    if (!intervals.empty()) json.write_member("working_day", working_time.get_day_length());
    return working_time;
}

void count_outliers(ReportInputs& inputs, ProcessMap& map) {
    inputs.for_each(InputRole::outliers, [&](const Batch& batch) {
        const SegmentRows outliers{batch};
        for (const std::uint32_t row : outliers.rows()) map.add_outliers(outliers.segment(row), 1);
    });
    if (inputs.has_role(InputRole::outliers)) return;
    for (const InputRole role : {InputRole::cascades, InputRole::standalone}) {
        inputs.for_each(role, [&](const Batch& batch) {
            const graph::GraphRows graphs{batch};
            for (const std::uint32_t node : graphs.nodes.rows()) {
                map.add_outliers(graphs.get_segment(node), graphs.outliers[node]);
            }
        });
    }
}

/// Writes the outliers with the highest impact, for a report without a cascade input.
void write_top_outliers(JsonWriter& json, NameDictionary& dictionary, ReportInputs& inputs) {
    constexpr std::size_t max_count = 10'000;
    std::vector<std::tuple<double, Segment, schemas::OwnedOutlierRow>> top_outliers;
    const auto truncate_to_top = [&] {
        std::ranges::stable_sort(top_outliers, std::greater{},
                                 [](const auto& entry) { return std::get<0>(entry); });
        top_outliers.resize(std::min(top_outliers.size(), max_count));
    };
    inputs.for_each(InputRole::outliers, [&](const Batch& batch) {
        const SegmentRows outliers{batch};
        const schemas::OutlierColumns columns{batch.root()};
        for (const std::uint32_t row : outliers.rows()) {
            top_outliers.emplace_back(columns.compute_impact(row), outliers.segment(row),
                                      columns.copy_row(row));
        }
        if (top_outliers.size() > 4 * max_count) truncate_to_top();
    });
    truncate_to_top();
    json.write_objects("top_outliers", top_outliers, [&](const auto& entry) {
        json.write_member("segment", dictionary.intern_segment(std::get<1>(entry)));
        json.write_array("outliers", [&] { write_outlier(std::get<2>(entry), json, dictionary); });
    });
}

void write_cascades(JsonWriter& json, NameDictionary& dictionary,
                    std::span<const ReportCascade> cascades, const SegmentSample& sample,
                    bool is_live) {
    // Rendering blocks a live run, so it lays out fewer graphs.
    const std::size_t max_drawn = is_live ? 10 : 100;
    json.write_objects("cascades", cascades, [&](const ReportCascade& cascade) {
        const std::size_t position = &cascade - cascades.data();
        json.write_member("key", format_cascade_key(cascade.key));
        json.write_member("start", cascade.period.start);
        json.write_member("end", cascade.period.end);
        const Period focus = cascade.compute_focus();
        json.write_member("focus", std::array{focus.start, focus.end});
        json.write_member("outlier_count", cascade.outlier_count);
        json.write_member("case_count", cascade.case_count);
        json.write_member("excess", round_to_thousandths(cascade.excess));
        cascade.graph.write(json, dictionary, [&](std::size_t node) {
            json.write_member("onset", cascade.onsets[node]);
            json.write_array("outliers", [&] {
                for (const schemas::OwnedOutlierRow& outlier : cascade.node_outliers[node]) {
                    write_outlier(outlier, json, dictionary);
                }
            });
            sample.write_sample(json, position, node);
        });
        if (position < max_drawn && cascade.graph.nodes.size() > 1) {
            cascade.graph.write_drawing(json);
        }
    });
}

void write_analysis(JsonWriter& json, ReportInputs& inputs, const Provenance& provenance) {
    NameDictionary dictionary;
    const time::WorkingTime working_time = write_calendar(json, inputs);
    const std::vector<FindingReferences> findings = write_findings(json, dictionary, inputs);
    const CascadeSelection cascades =
        select_cascades(inputs, findings, working_time.get_calendar());

    ProcessMap map;
    SegmentSample sample{
        inputs.get_context().is_live() ? 0 : inputs.get_row_count(InputRole::segments),
        cascades.selected};
    const bool has_cascades =
        inputs.has_role(InputRole::cascades) || inputs.has_role(InputRole::standalone);
    const bool shows_cases =
        !cascades.selected.empty() || inputs.get_row_count(InputRole::outliers) > 0;
    inputs.for_each(InputRole::segments, [&](const Batch& batch) {
        map.add_segments(SegmentRows{batch});
        if (shows_cases) sample.add(SegmentRows{batch});
    });
    count_outliers(inputs, map);

    write_totals(json, inputs, provenance, map.get_period());
    map.write(json, dictionary, findings);
    write_active_counts(json, inputs, cascades.periods);
    write_cascades(json, dictionary, cascades.selected, sample, inputs.get_context().is_live());
    if (!has_cascades) write_top_outliers(json, dictionary, inputs);
    sample.write(json, dictionary);
    dictionary.write(json);
}

}  // namespace

std::string render_page(ReportInputs& inputs, std::string_view title) {
    const Provenance provenance{inputs};
    io::TextBuffer data;
    JsonWriter json{data, io::JsonStyle::compact};
    json.write_value([&] {
        json.write_member("title", title);
        write_run(json, inputs);
        provenance.write_members(json);
        write_analysis(json, inputs, provenance);
        write_tables(json, inputs, provenance);
        write_diagrams(json, inputs);
        write_comparisons(json, inputs);
    });

    constexpr std::string_view placeholder = "\"data placeholder\"";
    const std::size_t offset = page_template.find(placeholder);
    std::string page{page_template.substr(0, offset)};
    // Escaping "<" prevents the data from closing its <script> element.
    for (const char c : data.get_view()) c == '<' ? page += "\\u003c" : page += c;
    return page.append(page_template.substr(offset + placeholder.size()));
}

}  // namespace knockon::visualization
