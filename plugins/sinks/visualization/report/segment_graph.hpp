// The graph of a cascade, pattern or finding, truncated to the page's size limits.
#pragma once

#include "report/name_dictionary.hpp"

namespace knockon::visualization {

struct SegmentGraph {
    static constexpr std::size_t max_nodes = 60;

    struct Node {
        std::uint32_t index;  ///< In the untruncated graph.
        Segment segment;
        std::int64_t outlier_count = 0;
        std::optional<std::int64_t> case_count;
        std::optional<double> excess;
    };

    struct Edge {
        std::uint32_t source;
        std::uint32_t target;
        std::optional<std::int64_t> support;
        std::optional<double> lag;
    };

    /// Reads a root row of any type whose `nodes` and `edges` tables match those of cascades.
    SegmentGraph(const Batch& batch, std::size_t row);

    /// Writes the members "nodes", "edges", "node_count" and "edge_count". `write_extra_members` is
    /// called inside each node's object, with its index in `nodes`.
    void write(JsonWriter& json, NameDictionary& dictionary,
               const std::function<void(std::size_t)>& write_extra_members = {}) const;

    /// Writes the member "figure". Labels contain placeholders for the metrics that the page
    /// inserts.
    void write_drawing(JsonWriter& json) const;

    std::vector<Node> nodes;
    std::vector<Edge> edges;
    std::size_t total_node_count;
    std::size_t total_edge_count;
};

}  // namespace knockon::visualization
