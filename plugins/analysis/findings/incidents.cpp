#include "incidents.hpp"

#include <map>
#include <ranges>
#include <set>

#include "graph/disjoint_sets.hpp"
#include "statistics/quantile.hpp"

namespace knockon::findings {
namespace {

/// Returns the maximum of the burst test's CUSUM statistic. All entries between the outliers are
/// scored as not slow.
double compute_max_cusum(std::span<const cascade::MemberOutlier> outliers,
                         const statistics::SegmentBaseline& baseline, const Calendar& calendar) {
    const statistics::TimeBins& bins = baseline.get_bins();
    double max_sum = 0;
    double sum = 0;
    double previous_entry_count = 0;
    for (auto outlier = outliers.begin(); outlier != outliers.end();) {
        const Time start = outlier->start;
        double log_likelihood_ratio = 0;
        double slow_count = 0;
        for (; outlier != outliers.end() && outlier->start == start; ++outlier, ++slow_count) {
            log_likelihood_ratio +=
                baseline.score_entry({start, calendar.between(start, outlier->end)});
        }
        const double entry_count = bins.count_entries_until(start);
        const auto score_normal_since = [&](double earlier) {
            return std::max(0.0, entry_count - earlier - slow_count) * baseline.get_normal_score();
        };
        sum = log_likelihood_ratio +
              std::max(sum + score_normal_since(previous_entry_count),
                       score_normal_since(bins.count_entries_until(start - Duration{1})));
        max_sum = std::max(max_sum, sum);
        previous_entry_count = entry_count;
    }
    return max_sum;
}

/// Returns the p-value, Bonferroni-corrected for all entries in the log, or nothing if it exceeds
/// `significance`.
std::optional<double> compute_jam_p_value(Segment segment, const cascade::NodeOutliers& outliers,
                                          const cascade::CascadeSet& cascades,
                                          BaselineCache& baselines, double significance) {
    constexpr std::size_t min_jam_outliers = 3;
    if (outliers.size < min_jam_outliers) return std::nullopt;
    const double log_test_count = std::log(static_cast<double>(baselines.get_total_entry_count()));
    // This upper bound rejects most nodes without fitting a baseline.
    const double max_score =
        statistics::DurationScale::compute_max_score(baselines.get_entry_count(segment));
    if (std::exp(log_test_count - outliers.size * max_score) > significance) return std::nullopt;

    const double log_likelihood_ratio =
        compute_max_cusum(cascades.load_outliers(outliers), baselines.get_baseline(segment),
                          baselines.get_calendar());
    const double p_value = std::exp(log_test_count - log_likelihood_ratio);
    return p_value <= significance ? std::optional{p_value} : std::nullopt;
}

/// Returns, for each segment of a pattern, the median excess of one occurrence.
PerSegment<Seconds> compute_median_excess(const std::vector<Finding>& patterns) {
    PerSegment<Seconds> median_excess;
    for (const Finding& pattern : patterns) {
        for (const Finding::Node& node : pattern.nodes) {
            const auto excesses = node.outlier_ranges |
                                  std::views::transform(&cascade::NodeOutliers::excess) |
                                  std::ranges::to<std::vector>();
            median_excess[node.segment] =
                std::max(median_excess[node.segment], statistics::compute_quantile(excesses, 0.5));
        }
    }
    return median_excess;
}

/// Removes the nodes whose segments belong to a pattern, unless their total excess is more than
/// `min_excess_ratio` times that of a median occurrence.
std::vector<std::uint32_t> exclude_pattern_nodes(const cascade::StoredCascade& cascade,
                                                 std::vector<std::uint32_t> nodes,
                                                 const PerSegment<Seconds>& median_excess) {
    constexpr double min_excess_ratio = 4;
    Seconds excess{};
    Seconds expected_excess{};
    for (const std::uint32_t node : nodes) {
        const Seconds* median = median_excess.find(cascade.nodes[node]);
        if (median == nullptr) continue;
        excess += cascade.outliers[node].excess;
        expected_excess += *median;
    }
    if (excess > min_excess_ratio * expected_excess) return nodes;
    std::erase_if(nodes,
                  [&](std::uint32_t node) { return median_excess.find(cascade.nodes[node]); });
    return nodes;
}

/// Returns the connected components of the subgraph induced by `nodes`, so that jams connected only
/// through insignificant nodes are reported separately.
std::map<std::uint32_t, std::vector<std::uint32_t>> find_connected_components(
    const cascade::StoredCascade& cascade, const std::vector<std::uint32_t>& nodes) {
    graph::DisjointSets sets{cascade.nodes.size()};
    for (const auto [source, target] : cascade.edges) {
        if (std::ranges::binary_search(nodes, source) &&
            std::ranges::binary_search(nodes, target)) {
            sets.merge_sets(source, target);
        }
    }
    std::map<std::uint32_t, std::vector<std::uint32_t>> groups;
    for (const std::uint32_t node : nodes) groups[sets.find_root(node)].push_back(node);
    return groups;
}

Finding make_incident(const cascade::StoredCascade& cascade, std::vector<std::uint32_t> nodes,
                      const Calendar& calendar) {
    std::ranges::stable_sort(nodes, {},
                             [&](std::uint32_t node) { return cascade.outliers[node].onset; });
    Finding finding;
    finding.kind = nodes.size() > 1 ? Finding::Kind::incident : Finding::Kind::jam;
    finding.cascades = {&cascade};
    std::map<std::uint32_t, std::uint32_t> node_indices;
    for (const std::uint32_t node : nodes) {
        node_indices.emplace(node, finding.nodes.size());
        finding.nodes.push_back({cascade.nodes[node], {&cascade.outliers[node]}, {}, {}});
    }

    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (const auto [source, target] : cascade.edges) {
        if (!node_indices.contains(source) || !node_indices.contains(target)) continue;
        edges.insert(std::minmax(node_indices[source], node_indices[target]));
    }
    for (const auto& [earlier, later] : edges) {
        const Duration lag = calendar.between(cascade.outliers[nodes[earlier]].onset,
                                              cascade.outliers[nodes[later]].onset);
        finding.edges.push_back({earlier, later, 1, lag, {}});
    }
    return finding;
}

}  // namespace

BaselineCache::BaselineCache(statistics::SegmentSampler& samples, const Calendar& calendar)
    : samples_{samples}, calendar_{calendar} {
    for (const auto& [segment, sample] : samples.get_samples()) {
        total_entry_count_ += sample.total_count;
        max_entry_count_ = std::max(max_entry_count_, sample.total_count);
    }
}

statistics::DurationSample& BaselineCache::get_sample(Segment segment) {
    statistics::DurationSample& sample = samples_.get_samples()[segment];
    if (sample.total_count > 0) return sample;
    throw std::runtime_error{
        "a cascade has a segment that is missing from the input \"segments\"; connect the stage "
        "from whose segments the cascades were built"};
}

const statistics::SegmentBaseline& BaselineCache::get_baseline(Segment segment) {
    std::unique_ptr<statistics::SegmentBaseline>& baseline = fitted_[segment];
    if (baseline) return *baseline;
    statistics::DurationSample& sample = get_sample(segment);
    for (statistics::SegmentEntry& entry : sample.entries) {
        const Time end = entry.start + std::chrono::round<Duration>(entry.duration);
        entry.duration = calendar_.between(entry.start, end);
    }
    sample.sort_by_start();
    baseline = std::make_unique<statistics::SegmentBaseline>(sample);
    sample.entries = std::vector<statistics::SegmentEntry>{};
    return *baseline;
}

std::vector<Finding> find_incidents(const cascade::CascadeSet& cascades,
                                    const std::vector<Finding>& patterns, BaselineCache& baselines,
                                    IncidentThresholds thresholds, const NodeFilter& is_candidate) {
    const PerSegment<Seconds> median_excess = compute_median_excess(patterns);
    std::vector<Finding> incidents;
    for (const cascade::StoredCascade& cascade : cascades.get_cascades()) {
        std::int64_t outlier_count = 0;
        for (const cascade::NodeOutliers& outliers : cascade.outliers) {
            outlier_count += outliers.size;
        }
        if (outlier_count < thresholds.min_cases) continue;

        std::vector<double> p_values(cascade.nodes.size(), 1);
        std::vector<std::uint32_t> nodes;
        for (std::uint32_t node = 0; node < cascade.nodes.size(); ++node) {
            if (is_candidate && !is_candidate(cascade.nodes[node], &cascade.outliers[node]))
                continue;
            const std::optional<double> p_value =
                compute_jam_p_value(cascade.nodes[node], cascade.outliers[node], cascades,
                                    baselines, thresholds.significance);
            if (!p_value) continue;
            p_values[node] = *p_value;
            nodes.push_back(node);
        }
        for (const auto& [first, group] : find_connected_components(
                 cascade, exclude_pattern_nodes(cascade, nodes, median_excess))) {
            Finding incident = make_incident(cascade, group, baselines.get_calendar());
            incident.compute_impact(cascades);
            if (incident.impact.case_count < thresholds.min_cases) continue;
            double& p_value = incident.significance.p_value.emplace(1);
            for (const std::uint32_t node : group) p_value = std::min(p_value, p_values[node]);
            incidents.push_back(std::move(incident));
        }
    }
    return incidents;
}

}  // namespace knockon::findings
