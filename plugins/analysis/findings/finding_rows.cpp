#include "finding_rows.hpp"

#include <array>
#include <ranges>

#include "io/json_cell.hpp"

namespace knockon::findings {
namespace {

void write_significance(TableBuilder::Row row, const SignificanceResult& significance) {
    row.set("expected", significance.expected)
        .set("lift", significance.lift)
        .set("p_value", significance.p_value);
}

void write_child_rows(const Finding& finding, BaselineCache& baselines, BatchBuilder& out) {
    for (const auto& [index, node] : std::views::enumerate(finding.nodes)) {
        const auto row = out.table("nodes").add_row();
        row.set("from", node.segment.from)
            .set("to", node.segment.to)
            .set("outliers", node.impact.outlier_count);
        node.impact.write_columns(row.set("usual", get_usual_duration(node, baselines)));
        if (node.effect != nullptr) row.set("mechanism", node.effect->mechanism);
        for (const OverrepresentedValue& candidate : node.overrepresented_values) {
            const auto entry = out.table("suspects").add_row().set("node", index);
            entry.set("attribute", candidate.attribute).set("value", candidate.value);
            entry.set("share", candidate.share).set("usual_share", candidate.baseline_share);
        }
    }
    for (const Finding::Edge& edge : finding.edges) {
        const auto row = out.table("edges").add_row();
        row.set("source", edge.source).set("target", edge.target);
        write_significance(row.set("observed", edge.observed).set("lag", edge.lag),
                           edge.significance);
    }
    for (const cascade::StoredCascade* cascade : finding.cascades) {
        const auto row = out.table("members").add_row();
        row.set("cascade", cascade->id).set("standalone", cascade->nodes.size() == 1);
    }
}

void write_cause(const Finding& finding, TableBuilder& rows) {
    io::write_json_cell(rows, "cause", [&](io::JsonWriter& json) {
        json.write_value([&] {
            json.write_member("kind", get_cause_kind(finding));
            json.write_member("activity", get_cause_activity(finding));
        });
    });
    auto disruptions =
        finding.disruptions | std::views::filter(std::not_fn(&Disruption::is_condition));
    const auto ids =
        disruptions | std::views::transform(&Disruption::id) | std::ranges::to<std::vector>();
    io::write_json_cell(rows, "disruptions", [&](io::JsonWriter& json) { json.write_value(ids); });
    TableBuilder::Row{rows, rows.size() - 1}.set("ongoing", finding.is_ongoing());
}

}  // namespace

std::string_view get_kind_name(const Finding& finding) {
    constexpr std::array kind_names{"pattern", "incident", "jam"};
    if (finding.cause != nullptr && finding.cause->is_condition()) return finding.cause->kind;
    return kind_names[std::to_underlying(finding.kind)];
}

std::string_view get_cause_kind(const Finding& finding) {
    return finding.cause != nullptr ? std::string_view{finding.cause->kind} : "unexplained";
}

Symbol get_cause_activity(const Finding& finding) {
    return finding.cause != nullptr ? finding.cause->activity
                                    : finding.nodes[finding.origin].segment.to;
}

Seconds get_usual_duration(const Finding::Node& node, BaselineCache& baselines) {
    return node.effect != nullptr ? node.effect->usual
                                  : Seconds{baselines.get_baseline(node.segment).get_median()};
}

void write_finding(const Finding& finding, const TextStyle& style, BaselineCache& baselines,
                   BatchBuilder& out) {
    const auto row = out.root().add_row();
    row.set("rank", row.index() + 1).set("kind", get_kind_name(finding));
    row.set("title", format_title(finding, style)).set("text", format_description(finding, style));
    row.set("pattern", finding.pattern).set("occurrences", finding.occurrence_count);
    finding.impact.write_columns(row.set("origin", finding.origin));
    write_significance(row, finding.significance);
    if (style.has_root_causes) write_cause(finding, out.root());
    write_child_rows(finding, baselines, out);
}

}  // namespace knockon::findings
