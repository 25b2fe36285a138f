#include "dependencies.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "graph/disjoint_sets.hpp"

namespace knockon::filters {
namespace {

using Pair = event_log::DirectlyFollows::Pair;

/// Equations 2 and 3: the mean count of an activity's incoming, or outgoing, pairs.
struct Density {
    std::int64_t total = 0;
    std::int64_t neighbour_count = 0;

    void add(std::int64_t count) {
        total += count;
        ++neighbour_count;
    }
    double get_mean() const { return static_cast<double>(total) / neighbour_count; }
};

/// The theta of Equation 5; absent when no count is small enough.
std::optional<double> compute_theta(std::span<const Pair> pairs,
                                    const DependencySettings& settings) {
    auto counts = pairs | std::views::transform(&Pair::count) | std::ranges::to<std::vector>();
    std::ranges::sort(counts);
    const double total = std::ranges::fold_left(counts, 0.0, std::plus{});

    std::optional<double> theta;
    std::int64_t sum = 0;
    for (const std::int64_t count : counts) {
        sum = settings.theta == Theta::cumulative ? sum + count : count;
        if (sum / total >= settings.zeta) break;
        theta = count;
    }
    return theta;
}

void mark_parallel(std::vector<Dependency>& cells, double tolerance) {
    const DependencyMatrix matrix{cells};
    for (Dependency& cell : cells) {
        cell.parallel = cell.from != cell.to && std::abs(cell.degree) <= tolerance &&
                        cell.mixed >= noise_limit &&
                        matrix.get_mixed(cell.to, cell.from) >= noise_limit;
    }
}

}  // namespace

std::vector<Dependency> compute_dependencies(const event_log::DirectlyFollows& log,
                                             const DependencySettings& settings) {
    const std::vector<Pair> pairs = log.get_pairs();
    std::vector<Density> successors(log.get_activity_counts().size());
    std::vector<Density> predecessors(log.get_activity_counts().size());
    for (const Pair& pair : pairs) {
        successors[pair.from].add(pair.count);
        predecessors[pair.to].add(pair.count);
    }
    const std::optional<double> theta = compute_theta(pairs, settings);

    std::vector<Dependency> cells;
    cells.reserve(pairs.size());
    for (const Pair& pair : pairs) {
        const double forward = pair.count;
        const double backward = log.get_count(pair.to, pair.from);
        Dependency cell{pair.from, pair.to, pair.count};
        cell.degree = (forward - backward) / (forward + backward + 1);
        // The paper writes tanh with exponentials, which overflow on large logs.
        cell.local = (std::tanh(forward / successors[pair.from].get_mean()) +
                      std::tanh(forward / predecessors[pair.to].get_mean())) /
                     2;
        cell.global = theta ? std::tanh(forward / *theta) : 1;
        cell.mixed = settings.alpha * cell.local + (1 - settings.alpha) * cell.global;
        cells.push_back(cell);
    }
    mark_parallel(cells, settings.parallel_tolerance);
    return cells;
}

DependencyMatrix::DependencyMatrix(std::span<const Dependency> cells) {
    Activity activity_count = 0;
    for (const Dependency& cell : cells) {
        mixed_.at(cell.from, cell.to) = cell.mixed;
        activity_count = std::max({activity_count, cell.from + 1, cell.to + 1});
    }

    graph::DisjointSets groups{activity_count};
    for (const Dependency& cell : cells) {
        if (cell.parallel) groups.merge_sets(cell.from, cell.to);
    }
    std::vector<std::uint32_t> sizes(activity_count);
    for (Activity activity = 0; activity < activity_count; ++activity) {
        ++sizes[groups.find_root(activity)];
    }
    for (Activity activity = 0; activity < activity_count; ++activity) {
        const Activity group = groups.find_root(activity);
        blocks_.push_back({group, sizes[group]});
    }
}

}  // namespace knockon::filters
