#include "tidy_tables.hpp"

#include <ranges>

#include "schemas/table_header.hpp"

namespace knockon::findings {
namespace {

double to_hours(Seconds duration) {
    return duration / std::chrono::hours{1};
}

}  // namespace

void emit_findings_table(std::span<const Finding> ranked, const TextStyle& style, Context context,
                         std::size_t output) {
    const auto write_row = [&](TableBuilder::Row row, const Finding* finding) {
        const Finding placeholder;
        const Finding& values = finding != nullptr ? *finding : placeholder;
        row.set("finding", row.index() + 1)
            .set("title", finding ? format_title(values, style) : "");
        row.set("cause", get_cause_kind(values))
            .set("activity", finding ? get_cause_activity(values) : Symbol{});
        row.set("occurrences", values.occurrence_count).set("ongoing", values.is_ongoing());
        row.set("start", values.impact.start)
            .set("end", values.impact.end)
            .set("cases", values.impact.case_count);
        row.set("excess_hours", to_hours(values.impact.excess));
        row.set("hours_per_working_day", to_hours(style.working_time.get_day_length()));
        row.set("text", finding ? format_description(values, style) : "");
    };
    schemas::emit_table_header(context, output, "Findings",
                               [&](TableBuilder::Row row) { write_row(row, nullptr); });
    BatchBuilder out{types::table()};
    for (const Finding& finding : ranked) write_row(out.root().add_row(), &finding);
    context.emit(out, output);
}

void emit_steps_table(std::span<const Finding> ranked, BaselineCache& baselines, Context context,
                      std::size_t output) {
    const auto write_row = [](TableBuilder::Row row, std::int64_t rank, const Finding::Node& node,
                              Seconds usual) {
        row.set("finding", rank).set("from", node.segment.from).set("to", node.segment.to);
        row.set("mechanism", node.effect != nullptr ? node.effect->mechanism : "coincidence");
        row.set("start", node.impact.start)
            .set("end", node.impact.end)
            .set("cases", node.impact.case_count);
        row.set("usual_hours", to_hours(usual)).set("excess_hours", to_hours(node.impact.excess));
    };
    schemas::emit_table_header(context, output, "Steps",
                               [&](TableBuilder::Row row) { write_row(row, 0, {}, {}); });
    BatchBuilder out{types::table()};
    for (const auto& [index, finding] : std::views::enumerate(ranked)) {
        for (const Finding::Node& node : finding.nodes) {
            write_row(out.root().add_row(), index + 1, node, get_usual_duration(node, baselines));
        }
    }
    context.emit(out, output);
}

CasesTable::CasesTable(std::span<const Finding> ranked, const Calendar& calendar, Context context,
                       std::size_t output)
    : calendar_{calendar}, context_{context}, output_{output} {
    schemas::emit_table_header(context, output, "Cases",
                               [](TableBuilder::Row row) { write_wait(row, {}); });
    for (const auto& [index, finding] : std::views::enumerate(ranked)) {
        if (!finding.is_built_on_disruptions()) continue;
        for (const Disruption* disruption : finding.disruptions)
            ranks_[{disruption->is_condition(), disruption->id}] = index + 1;
    }
}

void CasesTable::add_outlier(std::int64_t rank, const schemas::OutlierColumns& members,
                             std::uint32_t row, Segment segment) {
    add_wait({rank, members.cases[row], segment, members.starts[row], members.ends[row],
              calendar_.between(members.starts[row], members.ends[row]),
              Seconds{members.excess[row]}});
}

void CasesTable::add_delayed_waits(const Batch& batch) {
    const Table rows = batch.root();
    const auto ids = rows.column<std::int64_t>("id");
    const auto is_condition = rows.column<bool>("condition");
    const auto cases = rows.column<Text>("case");
    const auto from = rows.column<Symbol>("from");
    const auto to = rows.column<Symbol>("to");
    const auto starts = rows.column<Time>("start");
    const auto ends = rows.optional<Time>("end");
    const auto durations = rows.column<double>("duration");
    const auto excesses = rows.column<double>("excess");
    for (const std::uint32_t row : rows.rows()) {
        const auto rank = ranks_.find({is_condition[row], ids[row]});
        if (rank == ranks_.end()) continue;
        add_wait({rank->second,
                  cases[row],
                  {from[row], to[row]},
                  starts[row],
                  ends.get(row),
                  Seconds{durations[row]},
                  Seconds{excesses[row]}});
    }
}

void CasesTable::write_wait(TableBuilder::Row row, const Wait& wait) {
    row.set("finding", wait.rank)
        .set("case", wait.case_id)
        .set("from", wait.segment.from)
        .set("to", wait.segment.to);
    row.set("start", wait.start).set("end", wait.end);
    row.set("duration_hours", to_hours(wait.duration)).set("excess_hours", to_hours(wait.excess));
}

void CasesTable::add_wait(const Wait& wait) {
    write_wait(out_.root().add_row(), wait);
    context_.emit_if_full(out_, output_);
}

}  // namespace knockon::findings
