#include "dbscan/clustering.hpp"

#include <numeric>
#include <ranges>

#include "dbscan/neighbour_index.hpp"
#include "statistics/quantile.hpp"

namespace knockon::patterns {
namespace {

/// Absorbs floating-point error: 2/5 is within an `eps` of 0.4, and 3 * (1/3) reaches 1.
constexpr double rounding_tolerance = 1e-9;

constexpr std::size_t no_cluster = SIZE_MAX;

std::vector<bool> find_core_points(const std::vector<double>& weights, double min_points,
                                   NeighbourIndex& neighbour_index) {
    std::vector<bool> is_core(weights.size());
    for (std::uint32_t point = 0; point < weights.size(); ++point) {
        double missing_weight = min_points - rounding_tolerance - weights[point];
        if (missing_weight > 0) {
            neighbour_index.for_each_neighbour(point, [&](std::uint32_t other) {
                missing_weight -= weights[other];
                return missing_weight > 0;
            });
        }
        is_core[point] = missing_weight <= 0;
    }
    return is_core;
}

/// Fills `cluster_indices`, and returns the number of clusters.
std::size_t expand_clusters(const std::vector<bool>& is_core, NeighbourIndex& neighbour_index,
                            std::vector<std::size_t>& cluster_indices) {
    std::size_t cluster_count = 0;
    std::vector<std::uint32_t> frontier;
    const auto assign_to_cluster = [&](std::uint32_t point) {
        cluster_indices[point] = cluster_count;
        neighbour_index.remove_graph(point);
        if (is_core[point]) frontier.push_back(point);
        return true;
    };
    for (std::uint32_t seed = 0; seed < is_core.size(); ++seed) {
        if (!is_core[seed] || cluster_indices[seed] != no_cluster) continue;
        assign_to_cluster(seed);
        while (!frontier.empty()) {
            const std::uint32_t point = frontier.back();
            frontier.pop_back();
            neighbour_index.for_each_neighbour(point, assign_to_cluster);
        }
        ++cluster_count;
    }
    return cluster_count;
}

}  // namespace

double WeightedCascade::compute_weight() const {
    return std::accumulate(outlier_counts.begin(), outlier_counts.end(), 0.0) /
           static_cast<double>(std::max<std::size_t>(1, nodes.size()));
}

double compute_default_min_points(std::span<const WeightedCascade> cascades) {
    constexpr double lower_bound = 4;
    std::vector<double> weights;
    for (const WeightedCascade& cascade : cascades) weights.push_back(cascade.compute_weight());
    return weights.empty()
               ? lower_bound
               : std::max(lower_bound, statistics::compute_quantile(std::move(weights), 0.75));
}

std::vector<std::vector<std::size_t>> find_clusters(std::span<const WeightedCascade> cascades,
                                                    const Distance& distance, double eps,
                                                    double min_points) {
    // Equal graphs have equal neighbours, so each distinct graph is one point with their total
    // weight.
    std::vector<const graph::SegmentGraph*> graphs;
    for (const WeightedCascade& cascade : cascades) graphs.push_back(&cascade);
    const DistinctGraphs distinct_graphs{graphs, distance.ignores_edges()};
    std::vector<double> weights(distinct_graphs.size());
    for (const auto [index, cascade] : std::views::enumerate(cascades)) {
        weights[distinct_graphs.get_distinct_index(index)] += cascade.compute_weight();
    }

    NeighbourIndex neighbour_index{distinct_graphs, distance, eps + rounding_tolerance};
    const std::vector<bool> is_core = find_core_points(weights, min_points, neighbour_index);
    std::vector<std::size_t> cluster_indices(distinct_graphs.size(), no_cluster);
    std::vector<std::vector<std::size_t>> clusters(
        expand_clusters(is_core, neighbour_index, cluster_indices));
    for (std::size_t i = 0; i < cascades.size(); ++i) {
        const std::size_t cluster = cluster_indices[distinct_graphs.get_distinct_index(i)];
        if (cluster != no_cluster) clusters[cluster].push_back(i);
    }
    return clusters;
}

}  // namespace knockon::patterns
