#include "auto_threshold.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "statistics/quantile.hpp"

namespace knockon::builders {
namespace {

using statistics::ChanceModel;
using statistics::OutlierTimeSeries;
using statistics::WorkingDuration;

/// Every pair of candidates is tested, so `max_segment_count` bounds their number.
std::vector<std::size_t> select_candidate_segments(std::vector<std::size_t> selected,
                                                   const OutlierTimeSeries& segments,
                                                   const ChanceModel& model) {
    constexpr std::size_t max_segment_count = 64;
    std::erase_if(selected, [&](std::size_t index) {
        return model.get_episodes(index).size() < ChanceModel::min_link_count;
    });
    std::ranges::stable_sort(selected, std::greater{},
                             [&](std::size_t index) { return segments[index].starts.size(); });
    if (selected.size() > max_segment_count)
        selected.erase(selected.begin() + max_segment_count, selected.end());
    return selected;
}

/// The 90% quantile, over `links`, of the gap from the source's last outlier to the target's onset.
WorkingDuration compute_link_gap(const OutlierTimeSeries& segments, const ChanceModel& model,
                                 std::size_t source, std::size_t target,
                                 const std::vector<statistics::EpisodeLink>& links) {
    const std::vector<WorkingDuration>& starts = segments[source].starts;
    std::vector<WorkingDuration> gaps;
    for (const statistics::EpisodeLink link : links) {
        const WorkingDuration onset = model.get_episodes(target)[link.target].onset;
        gaps.push_back(onset - *std::prev(std::ranges::lower_bound(starts, onset)));
    }
    return statistics::compute_quantile(gaps, 0.9);
}

/// The minimum link gap over the significant `sources`. More distant sources link transitively.
std::optional<WorkingDuration> find_min_link_gap(const OutlierTimeSeries& segments,
                                                 const ChanceModel& model,
                                                 const std::vector<std::size_t>& sources,
                                                 std::size_t target) {
    constexpr double significance = 0.05;
    std::optional<WorkingDuration> min_gap;
    for (const std::size_t source : sources) {
        if (source == target) continue;
        const statistics::Coincidence test_result = model.test_pair(source, target);
        if (test_result.p_value * model.count_global_tests(source, target) > significance) continue;
        const WorkingDuration required_gap =
            compute_link_gap(segments, model, source, target, test_result.links);
        min_gap = std::min(required_gap, min_gap.value_or(required_gap));
    }
    return min_gap;
}

/// The median, over episodes, of the maximum gap between consecutive outliers.
WorkingDuration compute_episode_gap(const OutlierTimeSeries& segments, const ChanceModel& model,
                                    const std::vector<std::size_t>& segment_indices) {
    std::vector<WorkingDuration> max_gaps;
    for (const std::size_t index : segment_indices) {
        const std::vector<WorkingDuration>& starts = segments[index].starts;
        for (const statistics::Episode& episode : model.get_episodes(index)) {
            WorkingDuration max_gap{};
            for (std::size_t next = episode.begin + 1; next < episode.end; ++next) {
                max_gap = std::max(max_gap, starts[next] - starts[next - 1]);
            }
            if (max_gap > WorkingDuration{0}) max_gaps.push_back(max_gap);
        }
    }
    return max_gaps.empty() ? WorkingDuration{} : statistics::compute_quantile(max_gaps, 0.5);
}

}  // namespace

ThresholdEstimate estimate_activity_threshold(const OutlierTimeSeries& segments,
                                              WorkingDuration week) {
    // A node's heat lags its latest outlier, and later gaps may exceed the observed ones.
    constexpr int safety_factor = 2;
    const ChanceModel model{segments, week};
    std::vector<std::size_t> all_indices(segments.size());
    std::ranges::iota(all_indices, 0);
    const std::vector<std::size_t> candidates =
        select_candidate_segments(all_indices, segments, model);

    WorkingDuration required_gap{};
    std::vector<std::size_t> linked_targets;
    for (const std::size_t target : candidates) {
        const auto link_gap = find_min_link_gap(segments, model, candidates, target);
        if (!link_gap) continue;
        required_gap = std::max(required_gap, *link_gap);
        linked_targets.push_back(target);
    }
    const bool from_links = !linked_targets.empty();
    required_gap =
        std::max(required_gap,
                 compute_episode_gap(segments, model, from_links ? linked_targets : all_indices));
    if (required_gap == WorkingDuration{0}) return {week / 7, false};
    return {std::chrono::ceil<std::chrono::seconds>(safety_factor * required_gap), from_links};
}

}  // namespace knockon::builders
