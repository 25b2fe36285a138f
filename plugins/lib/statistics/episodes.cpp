#include "statistics/episodes.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "statistics/quantile.hpp"

namespace knockon::statistics {
namespace {

/// Returns the maximum gap within an episode. Gaps are merged in ascending order while they are
/// short relative to the mean distance between episodes, which each merge increases.
WorkingDuration compute_max_inner_gap(const std::vector<WorkingDuration>& starts,
                                      WorkingDuration span) {
    constexpr int separation = 6;
    constexpr int min_episode_count = 8;
    std::vector<WorkingDuration> gaps;
    for (const auto& [previous, start] : starts | std::views::pairwise) {
        if (start > previous) gaps.push_back(start - previous);
    }
    std::ranges::sort(gaps);

    std::ptrdiff_t merged_count = 0;
    const auto compute_gap_limit = [&] {
        const std::ptrdiff_t episodes = std::ssize(gaps) + 1 - merged_count;
        return span / (separation * std::max<std::ptrdiff_t>(episodes, min_episode_count));
    };
    while (merged_count < std::ssize(gaps) && gaps[merged_count] <= compute_gap_limit()) {
        ++merged_count;
    }
    const WorkingDuration max_gap = compute_gap_limit();
    if (merged_count == 0) return max_gap;

    // The cap separates dense episodes that are close in time.
    constexpr int gap_margin = 10;
    gaps.resize(merged_count);
    return std::min(max_gap, gap_margin * compute_quantile(std::move(gaps), 0.95));
}

Episode make_episode(const SegmentOutliers& segment, std::size_t begin, std::size_t end) {
    const auto get_weight = [&segment](std::size_t index) {
        return segment.scores.empty() ? 1 : std::abs(segment.scores[index]);
    };
    double strength = 0;
    for (std::size_t index = begin; index < end; ++index) strength += get_weight(index);
    std::size_t onset = begin;
    for (double sum = get_weight(onset); sum < strength / 3 && onset + 1 < end;) {
        sum += get_weight(++onset);
    }
    return {begin, end, strength, segment.starts[onset]};
}

}  // namespace

std::vector<Episode> find_episodes(const SegmentOutliers& segment, WorkingDuration span) {
    const std::vector<WorkingDuration>& starts = segment.starts;
    const WorkingDuration max_gap = compute_max_inner_gap(starts, span);
    std::vector<Episode> episodes;
    std::size_t begin = 0;
    for (std::size_t end = 1; end <= starts.size(); ++end) {
        if (end < starts.size() && starts[end] - starts[end - 1] <= max_gap) continue;
        episodes.push_back(make_episode(segment, begin, end));
        begin = end;
    }
    return episodes;
}

}  // namespace knockon::statistics
