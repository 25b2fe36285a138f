// Value types for the graphs of cascades and patterns.
#pragma once

#include <knockon/segments.hpp>
#include <vector>

namespace knockon::graph {

/// `source` and `target` index the graph's `nodes`.
struct Edge {
    std::uint32_t source;
    std::uint32_t target;

    friend auto operator<=>(Edge, Edge) = default;

    template <class Archive>
    void state(Archive& archive) {
        archive(source, target);
    }
};

struct SegmentGraph {
    std::int64_t id = 0;
    std::vector<Segment> nodes;
    std::vector<Edge> edges;
};

/// The columns that batches of `types::cascades()` and `types::patterns()` share.
struct GraphRows {
    explicit GraphRows(const Batch& batch);

    RowRange get_rows() const { return graphs.rows(); }
    Segment get_segment(std::size_t node_row) const { return {from[node_row], to[node_row]}; }

    /// Throws if an edge has a node index that is out of range.
    SegmentGraph read_graph(std::size_t row) const;

    Table graphs;
    Table nodes;
    Table edges;
    Table members;
    std::span<const std::int64_t> ids;
    std::span<const Symbol> from;
    std::span<const Symbol> to;
    Values<std::int64_t> outliers;
    std::span<const std::int64_t> sources;
    std::span<const std::int64_t> targets;
};

}  // namespace knockon::graph
