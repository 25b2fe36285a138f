#include "chance_test/recurrence.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace knockon::patterns {
namespace {

using statistics::ChanceModel;
using statistics::EpisodeLink;
using EdgeIndex = std::map<std::pair<std::size_t, std::size_t>, const TestedEdge*>;

double count_links(const TestedEdge& edge) {
    return static_cast<double>(edge.coincidence.links.size());
}

/// Whether, in most links, three quarters of the source episode precede the target's onset.
bool is_clearly_ordered(const TestedEdge& edge, const statistics::OutlierTimeSeries& segments,
                        const ChanceModel& model) {
    const double ordered_count =
        std::ranges::count_if(edge.coincidence.links, [&](EpisodeLink link) {
            const statistics::Episode& source = model.get_episodes(edge.source)[link.source];
            const auto upper_quartile_start =
                segments[edge.source].starts[source.end - 1 - source.size() / 4];
            return source.size() > 1 &&
                   upper_quartile_start < model.get_episodes(edge.target)[link.target].onset;
        });
    return 2 * ordered_count > count_links(edge);
}

/// Overlapping episodes occur in either order, so an edge and its reverse can describe the same
/// coincidence. Only the more significant one is retained.
bool is_dominated_by_reverse(const TestedEdge& edge, const EdgeIndex& index,
                             const statistics::OutlierTimeSeries& segments,
                             const ChanceModel& model) {
    const auto reverse = index.find({edge.target, edge.source});
    if (reverse == index.end()) return false;
    const TestedEdge& other = *reverse->second;
    const bool is_weaker = std::pair{other.coincidence.p_value, other.source} <
                           std::pair{edge.coincidence.p_value, edge.source};
    constexpr double conclusive_p_value = 1e-6;
    return is_weaker && (edge.coincidence.p_value > conclusive_p_value ||
                         !is_clearly_ordered(edge, segments, model));
}

using SuccessorMap = std::map<EpisodeId, std::vector<EpisodeId>>;

/// Whether there is a path of links from `first` to `last` through another episode.
bool has_indirect_path(EpisodeId first, EpisodeId last, const SuccessorMap& successors,
                       const ChanceModel& model) {
    const auto get_onset = [&model](EpisodeId id) {
        return model.get_episodes(id.first)[id.second].onset;
    };
    std::set<EpisodeId> seen;
    for (std::vector<EpisodeId> stack{first}; !stack.empty();) {
        const auto from = successors.find(stack.back());
        stack.pop_back();
        if (from == successors.end()) continue;
        for (const EpisodeId& next : from->second) {
            if (next == last && from->first != first) return true;
            if (get_onset(next) < get_onset(last) && seen.insert(next).second) {
                stack.push_back(next);
            }
        }
    }
    return false;
}

/// Transitive reduction: in a chain, each segment follows all earlier ones, but only its direct
/// predecessor has an edge to it.
bool is_transitive_edge(const TestedEdge& edge, const SuccessorMap& successors,
                        const ChanceModel& model) {
    const double indirect_count =
        std::ranges::count_if(edge.coincidence.links, [&](EpisodeLink link) {
            return has_indirect_path({edge.source, link.source}, {edge.target, link.target},
                                     successors, model);
        });
    return 2 * indirect_count > count_links(edge);
}

std::vector<TestedEdge> remove_redundant_edges(const std::vector<TestedEdge>& edges,
                                               const statistics::OutlierTimeSeries& segments,
                                               const ChanceModel& model) {
    EdgeIndex index;
    SuccessorMap successors;
    for (const TestedEdge& edge : edges) {
        index[{edge.source, edge.target}] = &edge;
        for (const EpisodeLink link : edge.coincidence.links) {
            successors[{edge.source, link.source}].emplace_back(edge.target, link.target);
        }
    }
    std::vector<TestedEdge> retained;
    for (const TestedEdge& edge : edges) {
        if (is_dominated_by_reverse(edge, index, segments, model)) continue;
        if (!is_transitive_edge(edge, successors, model)) retained.push_back(edge);
    }
    return retained;
}

/// Builds one pattern edge by edge.
class PatternBuilder final {
public:
    enum class Membership { unrelated, rare, member };

    const std::vector<std::size_t>& get_segments() const { return segments_; }
    Recurrence take_pattern() && { return std::move(pattern_); }

    bool is_adjacent(const TestedEdge& edge) const {
        return std::ranges::contains(segments_, edge.source) ||
               std::ranges::contains(segments_, edge.target);
    }

    Membership classify_edge(const TestedEdge& edge, const ChanceModel& model,
                             double min_support) const {
        std::set<std::size_t> shared;
        for (const EpisodeLink link : edge.coincidence.links) {
            if (const auto existing = find_occurrence(edge, link)) shared.insert(*existing);
        }
        const auto shared_count = static_cast<double>(shared.size());
        const auto occurrence_count = static_cast<double>(pattern_.occurrence_count);
        constexpr double min_overlap = 0.3;
        if (shared_count <
                std::max(2.0, min_overlap * std::min(count_links(edge), occurrence_count)) &&
            compute_expected_overlap(edge, model) >= 2) {
            return Membership::unrelated;
        }
        // Two patterns with a common edge are distinguished by other edges that are mutually
        // exclusive.
        const double union_count = occurrence_count + count_links(edge) - shared_count;
        for (const std::set<std::size_t>& edge_occurrences : occurrences_by_edge_) {
            const double expected =
                count_links(edge) * static_cast<double>(edge_occurrences.size()) / union_count;
            const double observed =
                std::ranges::count_if(shared, [&edge_occurrences](std::size_t occurrence_index) {
                    return edge_occurrences.contains(occurrence_index);
                });
            if (expected >= 3 && observed <= expected / 4) return Membership::unrelated;
        }
        return count_links(edge) < min_support * occurrence_count ? Membership::rare
                                                                  : Membership::member;
    }

    void add(const TestedEdge& edge, double p_value) {
        std::set<std::size_t>& occurrence_indices = occurrences_by_edge_.emplace_back();
        for (const EpisodeLink link : edge.coincidence.links) {
            const auto existing = find_occurrence(edge, link);
            const std::size_t occurrence_index = existing ? *existing : pattern_.occurrence_count++;
            pattern_.occurrence_by_episode.try_emplace({edge.source, link.source},
                                                       occurrence_index);
            pattern_.occurrence_by_episode.try_emplace({edge.target, link.target},
                                                       occurrence_index);
            occurrence_indices.insert(occurrence_index);
        }
        for (const std::size_t segment : {edge.source, edge.target}) {
            if (!std::ranges::contains(segments_, segment)) segments_.push_back(segment);
        }
        pattern_.edges.push_back({edge.source, edge.target, edge.coincidence, p_value});
    }

private:
    /// The expected number of the edge's links that overlap the pattern if both select episodes at
    /// random. If it is near 0, a small observed overlap is uninformative.
    double compute_expected_overlap(const TestedEdge& edge, const ChanceModel& model) const {
        double share = 0;
        for (const std::size_t segment : {edge.source, edge.target}) {
            const double used =
                std::distance(pattern_.occurrence_by_episode.lower_bound({segment, 0}),
                              pattern_.occurrence_by_episode.lower_bound({segment + 1, 0}));
            share = std::max(share, used / static_cast<double>(model.get_episodes(segment).size()));
        }
        return share * count_links(edge);
    }

    std::optional<std::size_t> find_occurrence(const TestedEdge& edge, EpisodeLink link) const {
        for (const EpisodeId& id :
             {EpisodeId{edge.source, link.source}, {edge.target, link.target}}) {
            const auto existing = pattern_.occurrence_by_episode.find(id);
            if (existing != pattern_.occurrence_by_episode.end()) return existing->second;
        }
        return std::nullopt;
    }

    Recurrence pattern_;
    std::vector<std::size_t> segments_;
    std::vector<std::set<std::size_t>> occurrences_by_edge_;
};

double compute_corrected_p_value(const TestedEdge& edge, const ChanceModel& model) {
    return edge.coincidence.p_value * model.count_global_tests(edge.source, edge.target);
}

/// Grows a pattern from `edges[seed]`, and sets `explained` for the edges that it covers.
Recurrence grow_pattern(const std::vector<TestedEdge>& edges, std::size_t seed,
                        const ChanceModel& model, ChanceThresholds thresholds,
                        std::vector<bool>& explained) {
    PatternBuilder builder;
    builder.add(edges[seed], compute_corrected_p_value(edges[seed], model));
    std::vector<bool> visited(edges.size());
    visited[seed] = true;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (std::size_t index = 0; index < edges.size() && !has_grown; ++index) {
            const TestedEdge& edge = edges[index];
            if (visited[index] || !builder.is_adjacent(edge)) continue;
            const double test_count =
                std::min(model.count_local_tests(edge.source, edge.target, builder.get_segments()),
                         model.count_global_tests(edge.source, edge.target));
            if (edge.coincidence.p_value * test_count > thresholds.edge_significance) continue;
            const PatternBuilder::Membership membership =
                builder.classify_edge(edge, model, thresholds.min_support);
            if (membership == PatternBuilder::Membership::unrelated) continue;
            visited[index] = true;
            explained[index] = true;
            has_grown = membership == PatternBuilder::Membership::member;
            if (has_grown) builder.add(edge, edge.coincidence.p_value * test_count);
        }
    }
    return std::move(builder).take_pattern();
}

}  // namespace

std::vector<Recurrence> find_recurrences(std::vector<TestedEdge> edges,
                                         const statistics::OutlierTimeSeries& segments,
                                         const ChanceModel& model, ChanceThresholds thresholds) {
    std::erase_if(edges, [&](const TestedEdge& edge) {
        const double test_count = model.count_local_tests(edge.source, edge.target, {edge.source});
        const bool may_be_significant =
            edge.coincidence.p_value * test_count <= thresholds.edge_significance ||
            compute_corrected_p_value(edge, model) <= thresholds.significance;
        return !may_be_significant || edge.coincidence.get_lift() < thresholds.min_lift;
    });
    edges = remove_redundant_edges(edges, segments, model);
    std::ranges::stable_sort(
        edges, {}, [&](const auto& edge) { return compute_corrected_p_value(edge, model); });

    constexpr double min_occurrences = 3;
    std::vector<Recurrence> patterns;
    std::vector<bool> explained(edges.size());
    for (std::size_t seed = 0; seed < edges.size(); ++seed) {
        if (count_links(edges[seed]) < min_occurrences) continue;
        if (explained[seed] ||
            compute_corrected_p_value(edges[seed], model) > thresholds.significance) {
            continue;
        }
        patterns.push_back(grow_pattern(edges, seed, model, thresholds, explained));
    }
    return patterns;
}

}  // namespace knockon::patterns
