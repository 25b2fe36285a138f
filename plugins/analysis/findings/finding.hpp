#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cascade/cascade_set.hpp"
#include "cascade/delay_impact.hpp"
#include "disruption_set.hpp"

namespace knockon::findings {

/// The result of a chance test. The fields are empty if there was no test.
struct SignificanceResult {
    std::optional<double> expected;
    std::optional<double> lift;
    std::optional<double> p_value;
};

/// An attribute value that is more frequent among a node's outliers than among all cases that
/// entered the segment in the same period.
struct OverrepresentedValue {
    std::string attribute;
    std::string value;
    double share = 0;
    double baseline_share = 0;
};

/// One row of `schemas::get_findings_type`, with its child rows.
struct Finding {
    enum class Kind { pattern, incident, jam };

    struct Node {
        Segment segment;
        /// The segment's outliers in each of the finding's cascades that contains it.
        std::vector<const cascade::NodeOutliers*> outlier_ranges;
        cascade::DelayImpact impact;
        std::vector<OverrepresentedValue> overrepresented_values;
        /// Its largest effect, if the finding is built on disruptions.
        const Disruption::Effect* effect = nullptr;
    };

    struct Edge {
        std::uint32_t source = 0;
        std::uint32_t target = 0;
        std::int64_t observed = 1;
        Seconds lag{};
        SignificanceResult significance;
    };

    Kind kind = Kind::pattern;
    std::optional<std::int64_t> pattern;
    std::int64_t occurrence_count = 1;
    /// Of a pattern that also counts jams at its origin alone: the occurrences at several segments.
    std::optional<std::int64_t> linked_count;
    SignificanceResult significance;
    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::uint32_t origin = 0;
    std::vector<const cascade::StoredCascade*> cascades;
    cascade::DelayImpact impact;
    std::vector<const Disruption*> disruptions;
    /// A typical one of `disruptions`, or null if the delays only coincide.
    const Disruption* cause = nullptr;

    /// Otherwise its nodes and its cost are those of its outliers.
    bool is_built_on_disruptions() const {
        return !nodes.empty() && nodes.front().effect != nullptr;
    }
    bool is_ongoing() const { return cause != nullptr && cause->is_ongoing; }

    /// Sets `impact` on the finding and on each node.
    void compute_impact(const cascade::CascadeSet& cascade_set) {
        cascade::ImpactAccumulator finding_impact;
        for (Node& node : nodes) {
            cascade::ImpactAccumulator node_impact;
            for (const cascade::NodeOutliers* range : node.outlier_ranges) {
                const std::vector<cascade::MemberOutlier> outliers =
                    cascade_set.load_outliers(*range);
                node_impact.add(outliers);
                finding_impact.add(outliers);
            }
            node.impact = node_impact.compute_total();
        }
        impact = finding_impact.compute_total();
    }
};

}  // namespace knockon::findings
