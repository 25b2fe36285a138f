// Frequent connected subgraphs. No two nodes of a graph have the same segment, so a subgraph is
// a set of edges, and no isomorphism test is needed.
#pragma once

#include <functional>

#include "graph/graphs.hpp"

namespace knockon::patterns {

using SegmentEdge = std::pair<Segment, Segment>;

class SubgraphSearch final {
public:
    /// Takes a subgraph's edges, and the indices of the graphs that contain it.
    using Visit = std::function<void(std::span<const SegmentEdge>, std::span<const std::size_t>)>;

    SubgraphSearch(std::span<const graph::SegmentGraph> graphs, std::size_t min_support);

    /// Visits each frequent connected subgraph with at least one edge once, in a deterministic
    /// order. Returns false as soon as their number is known to exceed `max_count`.
    bool for_each_subgraph(std::size_t max_count, const Visit& visit);

private:
    struct Candidate {
        std::size_t edge;
        /// The graphs that contain both `edge` and the current subgraph.
        std::vector<std::size_t> supporting_graphs;
    };

    bool extend_subgraph(std::span<const Candidate> candidates, const Visit& visit);
    void add_candidate(std::size_t edge, const std::vector<std::size_t>& edge_graphs,
                       std::span<const std::size_t> supporting_graphs,
                       std::vector<Candidate>& candidates) const;
    bool contains_node(Segment node) const;

    std::size_t min_support_;
    std::vector<SegmentEdge> edges_;  // The frequent edges, sorted by name.
    std::vector<std::vector<std::size_t>> supporting_graphs_;
    PerSegment<std::vector<std::size_t>> incident_edges_;

    std::vector<SegmentEdge> subgraph_;
    std::size_t first_edge_ = 0;
    std::size_t max_count_ = 0;
    std::size_t visited_count_ = 0;
};

/// The minimum support, at least `lower_bound`, that gives at most `max_count` subgraphs.
std::size_t find_min_support(std::span<const graph::SegmentGraph> graphs, std::size_t lower_bound,
                             std::size_t max_count);

}  // namespace knockon::patterns
