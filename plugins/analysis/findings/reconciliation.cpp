#include "reconciliation.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <ranges>

#include "disruption_findings.hpp"
#include "statistics/quantile.hpp"

namespace knockon::findings {
namespace {

using Range = const cascade::NodeOutliers*;

/// A pattern has passed a test that keeps the clustering of each segment, so it tolerates more.
constexpr double max_pattern_correlation = 0.2;
constexpr double max_incident_correlation = 0.04;
/// A rarer or more correlated pattern of mild delays can be bursts of arrivals that passed two
/// queues.
constexpr double max_mild_correlation = 0.03;
constexpr std::int64_t min_mild_occurrence_count = 8;

class Reconciler final {
public:
    Reconciler(const DisruptionSet& disruptions, const cascade::CascadeSet& cascades,
               BaselineCache& baselines)
        : disruptions_{disruptions}, cascades_{cascades}, baselines_{baselines} {
        for (const cascade::StoredCascade& cascade : cascades.get_cascades()) {
            if (cascade.nodes.size() == 1) standalone_[cascade.nodes.front()].push_back(&cascade);
            for (const auto& [segment, range] : std::views::zip(cascade.nodes, cascade.outliers)) {
                if (const Disruption* cause = find_main_cause(segment, range))
                    causes_[&range] = cause;
            }
        }
    }

    /// Returns false if `pattern` is no finding. Otherwise it keeps the outliers that are its own.
    bool claim_pattern(Finding& pattern) {
        if (!is_independent_pattern(pattern)) return false;
        const Seconds total_excess = pattern.impact.excess;
        for (Finding::Node& node : pattern.nodes) {
            std::erase_if(node.outlier_ranges, [this](Range range) {
                return claimed_.contains(range) || belongs_to_other_finding(range);
            });
            if (node.outlier_ranges.empty()) return false;
        }
        pattern.compute_impact(cascades_);
        if (pattern.impact.excess < total_excess / 2 || !is_material(pattern)) return false;
        const auto is_uncorrelated = [this](const Finding::Node& node) {
            return disruptions_.get_serial_correlation(node.segment.to) <= max_mild_correlation;
        };
        const bool may_be_mild = pattern.occurrence_count >= min_mild_occurrence_count &&
                                 std::ranges::all_of(pattern.nodes, is_uncorrelated);
        if (!may_be_mild && !exceeds_busy_periods(pattern)) return false;
        add_partial_occurrences(pattern);

        std::vector<const Disruption*> at_origin;
        for (const Finding::Node& node : pattern.nodes) {
            for (const Range range : node.outlier_ranges) {
                claimed_.insert(range);
                const Disruption* cause = get_cause(range);
                if (cause == nullptr || !absorbed_.insert(cause).second) continue;
                pattern.disruptions.push_back(cause);
                if (cause->activity == pattern.nodes[pattern.origin].segment.to)
                    at_origin.push_back(cause);
            }
        }
        std::ranges::sort(pattern.disruptions, {}, &Disruption::id);
        if (2 * std::ssize(at_origin) > pattern.occurrence_count)
            pattern.cause = find_typical_disruption(at_origin);
        return true;
    }

    bool is_unexplained(Segment segment, Range range) const {
        return !claimed_.contains(range) && get_cause(range) == nullptr &&
               range->onset >= disruptions_.get_first_tested_time().value_or(Time::min()) &&
               disruptions_.get_serial_correlation(segment.to) <= max_incident_correlation;
    }

    bool is_material(const Finding& finding) const {
        return finding.impact.excess >= disruptions_.get_median_case_duration();
    }

    /// A lightly loaded queue shows little serial correlation, yet it has busy periods. Their
    /// outliers are just beyond the slow threshold.
    bool exceeds_busy_periods(const Finding& finding) const {
        constexpr double min_threshold_ratio = 2.3;
        Seconds max_excess{};
        for (const Finding::Node& node : finding.nodes) {
            const statistics::SegmentBaseline& baseline = baselines_.get_baseline(node.segment);
            max_excess +=
                node.impact.outlier_count *
                (min_threshold_ratio * baseline.get_slow_threshold() - baseline.get_median());
        }
        return finding.impact.excess > max_excess;
    }

    std::vector<Finding> make_remaining_findings(const Calendar& calendar) const {
        std::vector<const Disruption*> remaining;
        for (const Disruption& disruption : disruptions_.get_disruptions()) {
            if (!absorbed_.contains(&disruption)) remaining.push_back(&disruption);
        }
        std::vector<Finding> findings = make_disruption_findings(remaining, calendar);
        attach_outliers(findings);
        return findings;
    }

private:
    /// The disruption that accounts for most of the excess of a node, if one does.
    const Disruption* find_main_cause(Segment segment, const cascade::NodeOutliers& range) const {
        std::map<const Disruption*, Seconds> excess_by_cause;
        for (const cascade::MemberOutlier& outlier : cascades_.load_outliers(range)) {
            excess_by_cause[disruptions_.find_cause(segment.to, outlier.end)] += outlier.excess;
        }
        if (excess_by_cause[nullptr] >= range.excess / 2) return nullptr;
        excess_by_cause.erase(nullptr);
        return std::ranges::max_element(excess_by_cause, {},
                                        [](const auto& entry) { return entry.second; })
            ->first;
    }

    /// Adds the jams of a typical size at one of the pattern's segments that reached no other.
    void add_partial_occurrences(Finding& pattern) {
        constexpr double max_size_ratio = 4;
        pattern.linked_count = pattern.occurrence_count;
        for (auto [index, node] : std::views::enumerate(pattern.nodes)) {
            const auto get_excess = [](Range range) { return range->excess; };
            const Seconds median = statistics::compute_quantile(
                node.outlier_ranges | std::views::transform(get_excess) |
                    std::ranges::to<std::vector>(),
                0.5);
            for (const cascade::StoredCascade* jam : standalone_[node.segment]) {
                const Range range = &jam->outliers.front();
                if (claimed_.contains(range) || belongs_to_other_finding(range) ||
                    range->excess > max_size_ratio * median ||
                    max_size_ratio * range->excess < median) {
                    continue;
                }
                node.outlier_ranges.push_back(range);
                pattern.cascades.push_back(jam);
                if (index == pattern.origin) ++pattern.occurrence_count;
            }
        }
        pattern.compute_impact(cascades_);
    }

    const Disruption* get_cause(Range range) const {
        const auto found = causes_.find(range);
        return found == causes_.end() ? nullptr : found->second;
    }

    bool belongs_to_other_finding(Range range) const {
        const Disruption* cause = get_cause(range);
        return cause != nullptr && (cause->is_process_wide || cause->is_condition() ||
                                    cause->is_ongoing || absorbed_.contains(cause));
    }

    bool is_independent_pattern(const Finding& pattern) const {
        constexpr double max_single_root_share = 0.85;
        std::unordered_map<Symbol, Seconds> excess_by_root;
        for (const Finding::Node& node : pattern.nodes) {
            if (disruptions_.get_serial_correlation(node.segment.to) > max_pattern_correlation)
                return false;
            for (const Range range : node.outlier_ranges) {
                if (const Disruption* cause = get_cause(range))
                    excess_by_root[cause->activity] += range->excess;
            }
        }
        return std::ranges::none_of(std::views::values(excess_by_root), [&](Seconds excess) {
            return excess > max_single_root_share * pattern.impact.excess;
        });
    }

    /// Gives each finding the cascades of its disruptions, and each node the outliers of its
    /// segment.
    void attach_outliers(std::vector<Finding>& findings) const {
        boost::unordered_flat_map<const Disruption*, Finding*> owners;
        for (Finding& finding : findings) {
            for (const Disruption* disruption : finding.disruptions) owners[disruption] = &finding;
        }
        for (const cascade::StoredCascade& cascade : cascades_.get_cascades()) {
            for (const auto& [segment, range] : std::views::zip(cascade.nodes, cascade.outliers)) {
                const auto owner = owners.find(get_cause(&range));
                if (owner == owners.end()) continue;
                Finding& finding = *owner->second;
                if (finding.cascades.empty() || finding.cascades.back() != &cascade)
                    finding.cascades.push_back(&cascade);
                const auto node =
                    std::ranges::find(finding.nodes, segment, &Finding::Node::segment);
                if (node == finding.nodes.end()) continue;
                node->outlier_ranges.push_back(&range);
                node->impact.outlier_count += range.size;
            }
        }
    }

    const DisruptionSet& disruptions_;
    const cascade::CascadeSet& cascades_;
    BaselineCache& baselines_;
    PerSegment<std::vector<const cascade::StoredCascade*>> standalone_;
    boost::unordered_flat_map<Range, const Disruption*> causes_;
    boost::unordered_flat_set<Range> claimed_;
    boost::unordered_flat_set<const Disruption*> absorbed_;
};

}  // namespace

std::vector<Finding> reconcile_findings(const DisruptionSet& disruptions,
                                        std::vector<Finding> patterns,
                                        const cascade::CascadeSet& cascades,
                                        BaselineCache& baselines, IncidentThresholds thresholds) {
    Reconciler reconciler{disruptions, cascades, baselines};
    std::vector<Finding> findings;
    for (Finding& pattern : patterns) {
        if (reconciler.claim_pattern(pattern)) findings.push_back(std::move(pattern));
    }
    // The durations of a lightly loaded queue are nearly independent, but not in their tail.
    thresholds.significance *= thresholds.significance;
    const auto is_candidate = [&](Segment segment, Range range) {
        return reconciler.is_unexplained(segment, range);
    };
    for (Finding& incident :
         find_incidents(cascades, findings, baselines, thresholds, is_candidate)) {
        if (!reconciler.is_material(incident) || !reconciler.exceeds_busy_periods(incident))
            continue;
        const auto first = std::ranges::min_element(
            incident.nodes, {}, [](const Finding::Node& node) { return node.impact.start; });
        incident.origin = first - incident.nodes.begin();
        findings.push_back(std::move(incident));
    }
    findings.append_range(reconciler.make_remaining_findings(baselines.get_calendar()));
    return findings;
}

}  // namespace knockon::findings
