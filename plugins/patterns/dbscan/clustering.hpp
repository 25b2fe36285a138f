// Weighted DBSCAN over cascades: section 4.3 of the PErrCas paper.
#pragma once

#include <knockon/distance.hpp>

#include "graph/graphs.hpp"

namespace knockon::patterns {

struct WeightedCascade : graph::SegmentGraph {
    Time start;
    std::vector<std::int64_t> outlier_counts;  ///< One for each node.

    /// Outliers per node.
    double compute_weight() const;

    template <class Archive>
    void state(Archive& archive) {
        archive(id, nodes, edges, start, outlier_counts);
    }
};

/// The larger of 4 and the 75% quantile of the weights.
double compute_default_min_points(std::span<const WeightedCascade> cascades);

/// Returns each cluster's members as ascending indices. Clusters expand from core points in the
/// order of `cascades`; a border point belongs to the first cluster that reaches it.
std::vector<std::vector<std::size_t>> find_clusters(std::span<const WeightedCascade> cascades,
                                                    const Distance& distance, double eps,
                                                    double min_points);

}  // namespace knockon::patterns
