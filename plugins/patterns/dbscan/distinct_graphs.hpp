// Deduplicates graphs, and converts them to the `KnockonGraph` views that a distance takes.
#pragma once

#include <knockon/distance.hpp>

#include "graph/graphs.hpp"

namespace knockon::patterns {

/// Distinct graphs are indexed in order of first occurrence. Node ids ascend with frequency.
class DistinctGraphs final {
public:
    DistinctGraphs(std::span<const graph::SegmentGraph* const> graphs, bool ignore_edges);
    DistinctGraphs(const DistinctGraphs&) = delete;
    DistinctGraphs& operator=(const DistinctGraphs&) = delete;

    std::size_t size() const { return views_.size(); }
    Graph operator[](std::size_t index) const { return &views_[index]; }
    std::uint32_t get_distinct_index(std::size_t graph) const { return distinct_indices_[graph]; }

    /// Every node id is below this count.
    std::size_t get_node_count() const { return activities_.size() / 2; }

private:
    using CanonicalGraph = std::pair<std::vector<std::uint32_t>, std::vector<std::uint64_t>>;

    PerSegment<std::uint32_t> assign_node_ids(std::span<const graph::SegmentGraph* const> graphs);

    std::vector<KnockonSymbol> activities_;
    std::vector<CanonicalGraph> canonical_graphs_;
    std::vector<KnockonGraph> views_;
    std::vector<std::uint32_t> distinct_indices_;
};

}  // namespace knockon::patterns
