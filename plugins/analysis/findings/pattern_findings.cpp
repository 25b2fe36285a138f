#include "pattern_findings.hpp"

#include <map>

#include "statistics/quantile.hpp"

namespace knockon::findings {
namespace {

SignificanceResult read_significance(Table table, std::size_t row) {
    return {table.optional<double>("expected").get(row), table.optional<double>("lift").get(row),
            table.optional<double>("p_value").get(row)};
}

Finding::Node make_node(const std::vector<const cascade::StoredCascade*>& cascades,
                        Segment segment) {
    Finding::Node node{segment, {}, {}, {}};
    for (const cascade::StoredCascade* cascade : cascades) {
        if (const cascade::NodeOutliers* range = cascade->find_node_outliers(segment)) {
            node.outlier_ranges.push_back(range);
        }
    }
    if (!node.outlier_ranges.empty()) return node;
    throw std::runtime_error{
        "a pattern has a segment that is missing from its member cascades; add the stage from "
        "whose cascades the patterns were built to this stage's inputs"};
}

/// Returns the onset lag between `from` and `to` in each cascade that contains both.
std::vector<Duration> collect_lags(const std::vector<const cascade::StoredCascade*>& cascades,
                                   Segment from, Segment to, const Calendar& calendar) {
    std::vector<Duration> lags;
    for (const cascade::StoredCascade* cascade : cascades) {
        const cascade::NodeOutliers* source = cascade->find_node_outliers(from);
        const cascade::NodeOutliers* target = cascade->find_node_outliers(to);
        if (source == nullptr || target == nullptr) continue;
        lags.push_back(calendar.between(source->onset, target->onset));
    }
    return lags;
}

/// Returns the node with the highest share of outgoing edge weight; out-degree breaks ties.
std::uint32_t estimate_origin(const Finding& finding) {
    std::vector<std::pair<double, double>> out_degrees(finding.nodes.size());
    std::vector<double> degrees(finding.nodes.size());
    for (const Finding::Edge& edge : finding.edges) {
        out_degrees[edge.source].second += edge.observed;
        degrees[edge.source] += edge.observed;
        degrees[edge.target] += edge.observed;
    }
    // A pseudocount of one incoming edge penalizes nodes with few observations.
    for (std::size_t node = 0; node < degrees.size(); ++node) {
        out_degrees[node].first = out_degrees[node].second / (degrees[node] + 1);
    }
    return static_cast<std::uint32_t>(std::ranges::max_element(out_degrees) - out_degrees.begin());
}

void add_edges(Finding& finding, const graph::GraphRows& rows, std::uint32_t row,
               const Calendar& calendar) {
    for (const std::uint32_t edge : rows.edges.rows_of(row)) {
        const auto source = static_cast<std::uint32_t>(rows.sources[edge]);
        const auto target = static_cast<std::uint32_t>(rows.targets[edge]);
        const std::vector<Duration> lags =
            collect_lags(finding.cascades, finding.nodes[source].segment,
                         finding.nodes[target].segment, calendar);
        const Seconds median = lags.empty() ? Duration{} : statistics::compute_quantile(lags, 0.5);
        const std::int64_t cascades = rows.edges.optional<std::int64_t>("cascades")[edge];
        finding.edges.push_back(
            {source, target,
             rows.edges.optional<std::int64_t>("observed").get(edge).value_or(cascades),
             Seconds{rows.edges.optional<double>("lag").get(edge).value_or(median.count())},
             read_significance(rows.edges, edge)});
    }
}

}  // namespace

std::vector<Finding> make_pattern_findings(const Batch& patterns,
                                           const cascade::CascadeSet& cascades,
                                           const Calendar& calendar) {
    std::map<std::int64_t, const cascade::StoredCascade*> by_id;
    for (const cascade::StoredCascade& cascade : cascades.get_cascades()) {
        if (cascade.nodes.size() > 1) by_id[cascade.id] = &cascade;
    }
    const graph::GraphRows rows{patterns};
    const auto members = rows.members.column<std::int64_t>("cascade");
    const auto observed = rows.graphs.optional<std::int64_t>("observed");

    std::vector<Finding> findings;
    for (const std::uint32_t row : rows.get_rows()) {
        Finding& finding = findings.emplace_back();
        for (const std::uint32_t member : rows.members.rows_of(row)) {
            if (by_id.contains(members[member])) finding.cascades.push_back(by_id[members[member]]);
        }
        for (const Segment segment : rows.read_graph(row).nodes) {
            finding.nodes.push_back(make_node(finding.cascades, segment));
        }
        finding.compute_impact(cascades);
        add_edges(finding, rows, row, calendar);
        finding.pattern = rows.ids[row];
        finding.occurrence_count = observed.get(row).value_or(std::ssize(finding.cascades));
        finding.significance = read_significance(rows.graphs, row);
        finding.origin = estimate_origin(finding);
    }
    return findings;
}

}  // namespace knockon::findings
