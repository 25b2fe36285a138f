#include <fmt/format.h>

#include <knockon/stage.hpp>
#include <set>

#include "cascade/delay_impact.hpp"
#include "chance_test/cascade_links.hpp"
#include "statistics/quantile.hpp"
#include "text/number_text.hpp"

namespace knockon::patterns {
namespace {

/// A recurrence with its member cascades and their impact.
struct MeasuredPattern {
    struct Node {
        std::size_t segment = 0;
        std::int64_t cascade_count = 0;
        cascade::DelayImpact impact;
    };

    Recurrence recurrence;
    std::set<std::size_t> cascades;
    std::vector<Node> nodes;
    cascade::DelayImpact impact;

    std::size_t find_node_index(std::size_t segment) const {
        return std::ranges::find(nodes, segment, &Node::segment) - nodes.begin();
    }
};

/// Returns the segments in topological order. A cycle is broken at the fewest incoming links.
std::vector<std::size_t> order_by_propagation(std::vector<TestedEdge> edges) {
    std::set<std::size_t> remaining;
    for (const TestedEdge& edge : edges) remaining.insert({edge.source, edge.target});
    std::vector<std::size_t> order;
    while (!remaining.empty()) {
        const std::size_t next = std::ranges::min(remaining, {}, [&edges](std::size_t segment) {
            std::size_t incoming = 0;
            for (const TestedEdge& edge : edges) {
                incoming += edge.target == segment ? edge.coincidence.links.size() : 0;
            }
            return incoming;
        });
        order.push_back(next);
        remaining.erase(next);
        std::erase_if(edges, [next](const TestedEdge& edge) { return edge.source == next; });
    }
    return order;
}

std::set<std::size_t> find_edge_cascades(const TestedEdge& edge, const CascadeLinks& links) {
    std::set<std::size_t> cascades;
    for (const statistics::EpisodeLink link : edge.coincidence.links) {
        const std::vector<std::size_t> link_cascades =
            links.find_common_cascades(edge.source, edge.target, link);
        cascades.insert(link_cascades.begin(), link_cascades.end());
    }
    return cascades;
}

Duration compute_median_lag(const TestedEdge& edge, const statistics::ChanceModel& model) {
    std::vector<Duration> lags;
    lags.reserve(edge.coincidence.links.size());
    for (const statistics::EpisodeLink link : edge.coincidence.links) {
        lags.push_back(model.get_episodes(edge.target)[link.target].onset -
                       model.get_episodes(edge.source)[link.source].onset);
    }
    return statistics::compute_quantile(lags, 0.5);
}

class ChanceTestStage final {
public:
    struct Options : ChanceThresholds {
        void declare(OptionList& list) {
            list.add("significance", significance,
                     "The maximum p-value of a pattern, corrected for all segment pairs")
                .above(0)
                .at_most(1);
            list.add("edge_significance", edge_significance,
                     "The maximum p-value of each further edge, corrected for the segment pairs "
                     "adjacent to the pattern")
                .above(0)
                .at_most(1);
            list.add("min_lift", min_lift,
                     "The minimum ratio of observed to expected occurrences of an edge")
                .at_least(1);
            list.add("min_support", min_support,
                     "The minimum share of a pattern's occurrences that contain an edge")
                .between(0, 1);
        }
    };

    static void ports(Ports& ports) {
        ports.input("cascades", types::cascades(), "A builder's cascades and standalone outputs")
            .many();
        ports.input("calendar", types::calendar(), "Measures lags in working time").optional();
        ports.output("patterns", types::patterns(),
                     "The significant patterns, in descending order of excess");
    }

    ChanceTestStage(const Options& options, Context context)
        : thresholds_{options}, context_{context}, cascades_{context} {
        context.need_whole_input("use dbscan, which reclusters a window of cascades");
    }

    void process(const Batch& batch) {
        if (batch.is(types::calendar())) return working_time_.add(batch);
        cascades_.add(batch);
    }

    void finish() {
        const CascadeLinks links{cascades_, working_time_};
        std::vector<TestedEdge> edges = links.test_edges();
        const std::int64_t tested_count = std::ssize(edges);
        std::vector<MeasuredPattern> patterns;
        for (Recurrence& recurrence : find_recurrences(std::move(edges), links.get_time_series(),
                                                       links.get_model(), thresholds_)) {
            patterns.push_back(measure_pattern(std::move(recurrence), links));
        }
        std::ranges::stable_sort(patterns, std::greater{}, [](const MeasuredPattern& pattern) {
            return pattern.impact.excess;
        });

        BatchBuilder out{types::patterns()};
        for (const MeasuredPattern& pattern : patterns) write_pattern(pattern, links, out);
        if (out.size() > 0) context_.emit(out);
        context_.metric("patterns", static_cast<double>(patterns.size()));
        context_.note(
            fmt::format("{} tested against chance", text::format_count(tested_count, "edge")));
    }

private:
    MeasuredPattern measure_pattern(Recurrence recurrence, const CascadeLinks& links) const {
        MeasuredPattern pattern{std::move(recurrence), {}, {}, {}};
        for (const TestedEdge& edge : pattern.recurrence.edges) {
            pattern.cascades.merge(find_edge_cascades(edge, links));
        }
        cascade::ImpactAccumulator pattern_impact;
        for (const std::size_t segment : order_by_propagation(pattern.recurrence.edges)) {
            MeasuredPattern::Node& node =
                pattern.nodes.emplace_back(MeasuredPattern::Node{segment, 0, {}});
            cascade::ImpactAccumulator node_impact;
            for (const std::size_t index : pattern.cascades) {
                const cascade::NodeOutliers* node_outliers =
                    cascades_.get_cascades()[index].find_node_outliers(links.get_segment(segment));
                if (node_outliers == nullptr) continue;
                const std::vector<cascade::MemberOutlier> outliers =
                    cascades_.load_outliers(*node_outliers);
                ++node.cascade_count;
                node_impact.add(outliers);
                pattern_impact.add(outliers);
            }
            node.impact = node_impact.compute_total();
        }
        pattern.impact = pattern_impact.compute_total();
        return pattern;
    }

    static void write_test_result(TableBuilder::Row row, std::size_t observed, double expected,
                                  double p) {
        row.set("observed", observed).set("expected", expected);
        row.set("lift", static_cast<double>(observed) / expected).set("p_value", p);
    }

    void write_pattern(const MeasuredPattern& pattern, const CascadeLinks& links,
                       BatchBuilder& out) const {
        const auto root = out.root().add_row();
        root.set("id", root.index() + 1).set("cascades", pattern.cascades.size());
        for (const MeasuredPattern::Node& node : pattern.nodes) {
            const Segment segment = links.get_segment(node.segment);
            const auto row = out.table("nodes").add_row();
            row.set("from", segment.from).set("to", segment.to);
            node.impact.write_columns(
                row.set("outliers", node.impact.outlier_count).set("cascades", node.cascade_count));
        }

        std::vector<TestedEdge> edges = pattern.recurrence.edges;
        std::ranges::sort(edges, {}, [&pattern](const TestedEdge& edge) {
            return std::pair{pattern.find_node_index(edge.target),
                             pattern.find_node_index(edge.source)};
        });
        // Under the null hypothesis, one link on any edge counts as an occurrence.
        double expected = 0;
        for (const TestedEdge& edge : edges) {
            const auto row = out.table("edges").add_row();
            row.set("source", pattern.find_node_index(edge.source))
                .set("target", pattern.find_node_index(edge.target));
            row.set("cascades", find_edge_cascades(edge, links).size());
            row.set("lag", compute_median_lag(edge, links.get_model()));
            write_test_result(row, edge.coincidence.links.size(), edge.coincidence.expected,
                              edge.p_value);
            expected += edge.coincidence.expected;
        }
        write_test_result(root, pattern.recurrence.occurrence_count, expected,
                          pattern.recurrence.edges.front().p_value);
        pattern.impact.write_columns(root);

        std::set<std::int64_t> ids;
        for (const std::size_t index : pattern.cascades) {
            ids.insert(cascades_.get_cascades()[index].id);
        }
        for (const std::int64_t id : ids) out.table("members").add_row().set("cascade", id);
    }

    ChanceThresholds thresholds_;
    Context context_;
    time::WorkingTime working_time_;
    cascade::CascadeSet cascades_;
};

}  // namespace

Component make_chance_test() {
    return stage<ChanceTestStage>(
        "chance_test", "Finds the cascades that recur more often than expected by chance");
}

}  // namespace knockon::patterns
