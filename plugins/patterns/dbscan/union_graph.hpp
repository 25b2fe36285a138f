// A cascade pattern: the union of a cluster's graphs.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <knockon/builder.hpp>
#include <map>

#include "dbscan/clustering.hpp"

namespace knockon::patterns {

class UnionGraph final {
public:
    void add_cascade(const WeightedCascade& cascade);

    std::size_t get_node_count() const { return nodes_.size(); }

    /// Appends the pattern to a batch of `types::patterns()`, with nodes in insertion order.
    void write_to(std::int64_t id, BatchBuilder& out) const;

private:
    struct Node {
        Segment segment;
        std::int64_t outlier_count = 0;
        std::int64_t cascade_count = 0;
    };

    std::vector<Node> nodes_;
    boost::unordered_flat_map<Segment, std::uint32_t, std::hash<Segment>> node_indices_;
    std::map<graph::Edge, std::int64_t> edges_;
    std::vector<std::int64_t> members_;
};

}  // namespace knockon::patterns
