// Groups significant edges into patterns.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "statistics/chance_model.hpp"

namespace knockon::patterns {

struct TestedEdge {
    std::size_t source = 0;
    std::size_t target = 0;
    statistics::Coincidence coincidence;
    /// Also corrected for the number of segment pairs. Set only for the edges of a pattern.
    double p_value = 1;
};

/// A segment index and an episode index.
using EpisodeId = std::pair<std::size_t, std::size_t>;

struct Recurrence {
    /// The first is the seed edge, which is significant among all segment pairs.
    std::vector<TestedEdge> edges;
    /// Linked episodes have the same zero-based occurrence index.
    std::map<EpisodeId, std::size_t> occurrence_by_episode;
    std::size_t occurrence_count = 0;
};

struct ChanceThresholds {
    /// The family-wise error rate: the probability of reporting a pattern in a log without any.
    double significance = 0.05;
    /// The probability of adding a false edge to a true pattern.
    double edge_significance = 0.05;
    double min_lift = 1.5;
    /// The minimum share of a pattern's occurrences that contain an edge.
    double min_support = 0.15;
};

/// Each pattern is seeded with an edge that is significant among all segment pairs, and extended
/// with the adjacent significant edges that share its occurrences.
std::vector<Recurrence> find_recurrences(std::vector<TestedEdge> edges,
                                         const statistics::OutlierTimeSeries& segments,
                                         const statistics::ChanceModel& model,
                                         ChanceThresholds thresholds);

}  // namespace knockon::patterns
