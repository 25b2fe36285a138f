// Matches two sets of cascade graphs and scores their similarity.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "graph/graphs.hpp"

namespace knockon::graph {

/// A cascade or pattern whose nodes are labelled by segment key. Both lists are sorted and unique,
/// so equal graphs compare equal. The keys, and so the order, differ between runs.
struct LabelledGraph {
    using Node = std::uint64_t;

    std::vector<Node> nodes;
    std::vector<std::pair<Node, Node>> edges;

    auto operator<=>(const LabelledGraph&) const = default;
};

LabelledGraph make_labelled_graph(const SegmentGraph& graph);

struct Similarity {
    double node_f1 = 0;
    /// Over nodes and directed edges together.
    double f1 = 0;
    /// The common node count divided by the node count of the larger graph.
    double mcs = 0;
};

Similarity compute_similarity(const LabelledGraph& a, const LabelledGraph& b);

struct GraphPair {
    std::size_t left = 0;
    std::size_t right = 0;
    Similarity similarity;
};

struct GraphMatch {
    /// In descending order of F1. Graphs without a common node are never paired.
    std::vector<GraphPair> pairs;
    /// The mean over the pairs and the unpaired graphs of both sides, which score 0.
    /// Two empty sets score 1.
    Similarity mean;
};

inline constexpr std::size_t max_overlapping_pairs = 10'000'000;

/// Pairs the graphs one to one, in descending order of F1. That is quadratic for unequal graphs: it
/// throws beyond `max_overlapping_pairs` candidates, and considers only the `max_unequal_graphs`
/// largest of each input if that is set.
GraphMatch match_graphs(std::span<const LabelledGraph> left, std::span<const LabelledGraph> right,
                        std::optional<std::size_t> max_unequal_graphs = {});

}  // namespace knockon::graph
