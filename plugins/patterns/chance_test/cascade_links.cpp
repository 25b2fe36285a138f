#include "chance_test/cascade_links.hpp"

#include <algorithm>
#include <set>

#include "statistics/quantile.hpp"

namespace knockon::patterns {

CascadeLinks::CascadeLinks(const cascade::CascadeSet& cascades,
                           const time::WorkingTime& working_time)
    : outliers_{cascades},
      time_series_{outliers_.build_time_series(working_time)},
      model_{time_series_, working_time.get_week_length()} {
    for (std::size_t segment = 0; segment < outliers_.size(); ++segment) {
        const std::vector<OutlierInCascade> outliers = outliers_.load_outliers(segment);
        std::vector<EpisodeSummary>& summaries = summaries_.emplace_back();
        for (const statistics::Episode& episode : model_.get_episodes(segment)) {
            const auto episode_outliers =
                std::span{outliers}.subspan(episode.begin, episode.size());
            summaries.push_back(summarize_episode(episode_outliers, working_time.get_calendar()));
        }
    }
    for (std::uint32_t index = 0; index < cascades.get_cascades().size(); ++index) {
        const cascade::StoredCascade& cascade = cascades.get_cascades()[index];
        for (const auto [source, target] : cascade.edges) {
            if (source == target) continue;
            cascade_edges_.push_back({outliers_.get_index(cascade.nodes[source]),
                                      outliers_.get_index(cascade.nodes[target]), index});
        }
    }
    std::ranges::sort(cascade_edges_);
}

CascadeLinks::EpisodeSummary CascadeLinks::summarize_episode(
    std::span<const OutlierInCascade> episode, const Calendar& calendar) {
    std::set<std::size_t> cascades;
    std::vector<Duration> ends;
    std::vector<Duration> durations;
    for (const OutlierInCascade& outlier : episode) {
        cascades.insert(outlier.cascade);
        ends.push_back(outlier.end.time_since_epoch());
        durations.push_back(outlier.end - outlier.start);
    }
    constexpr int tolerance_divisor = 200;
    EpisodeSummary summary{
        {cascades.begin(), cascades.end()},
        std::nullopt,
        statistics::compute_quantile(std::move(durations), 0.5) / tolerance_divisor};
    summary.start = episode.front().start;
    std::ranges::sort(ends);
    const Duration median_end = ends[ends.size() / 2];
    const auto simultaneous_count = std::ranges::count_if(
        ends, [&](Duration end) { return abs(end - median_end) <= summary.tolerance; });
    if (2 * simultaneous_count >= std::ssize(ends)) summary.release_time = Time{median_end};
    constexpr std::chrono::minutes opening_window{30};
    summary.is_at_opening =
        calendar.between(Time{median_end} - opening_window, Time{median_end}) < opening_window;
    return summary;
}

// Two episodes that end at the same batch run, or start from the same one, have a common cause, so
// neither caused the other.
bool CascadeLinks::is_same_batch(std::size_t source, std::size_t target,
                                 statistics::EpisodeLink link) const {
    const EpisodeSummary& first = summaries_[source][link.source];
    const EpisodeSummary& second = summaries_[target][link.target];
    // After an overnight backlog, consecutive segments complete together at the start of working
    // hours, with or without batching.
    const Segment source_segment = get_segment(source);
    const Segment target_segment = get_segment(target);
    if (first.is_at_opening && source_segment.from != target_segment.from &&
        source_segment.to != target_segment.to) {
        return false;
    }
    if (!first.release_time || !second.release_time) return false;
    const Duration min_distance =
        std::min(abs(*first.release_time - *second.release_time), abs(first.start - second.start));
    return min_distance <= std::min(first.tolerance, second.tolerance);
}

bool CascadeLinks::has_edge(std::size_t source, std::size_t target, std::size_t cascade) const {
    const CascadeEdge edge{std::uint32_t(source), std::uint32_t(target), std::uint32_t(cascade)};
    return std::ranges::binary_search(cascade_edges_, edge);
}

std::vector<std::size_t> CascadeLinks::find_common_cascades(std::size_t source, std::size_t target,
                                                            statistics::EpisodeLink link) const {
    std::vector<std::size_t> common;
    std::ranges::set_intersection(summaries_[source][link.source].cascades,
                                  summaries_[target][link.target].cascades,
                                  std::back_inserter(common));
    // Both edge directions count: a builder orders two nodes by their first outliers, and one early
    // outlier can reverse that order.
    std::erase_if(common, [&](std::size_t cascade) {
        // NOLINTNEXTLINE(readability-suspicious-call-argument): the reverse edge is intended.
        return !has_edge(source, target, cascade) && !has_edge(target, source, cascade);
    });
    return common;
}

std::vector<TestedEdge> CascadeLinks::test_edges() const {
    std::vector<TestedEdge> edges;
    for (const CascadeEdge& cascade_edge : cascade_edges_) {
        const std::size_t source = cascade_edge[0];
        const std::size_t target = cascade_edge[1];
        const bool is_tested =
            !edges.empty() && edges.back().source == source && edges.back().target == target;
        if (is_tested) continue;
        const auto link_filter = [&](statistics::EpisodeLink link) {
            return !is_same_batch(source, target, link) &&
                   !find_common_cascades(source, target, link).empty();
        };
        edges.push_back({source, target, model_.test_pair(source, target, link_filter)});
    }
    return edges;
}

}  // namespace knockon::patterns
