// Range queries over graphs by prefix filtering, which avoids comparing all pairs.
//
// If two graphs must share k nodes to be neighbours, they share a node that is among the n - k + 1
// rarest of each graph's n nodes. Each graph is indexed under that prefix only.
#pragma once

#include <functional>

#include "dbscan/distinct_graphs.hpp"

namespace knockon::patterns {

class NeighbourIndex final {
public:
    NeighbourIndex(const DistinctGraphs& graphs, const Distance& distance, double eps);

    /// Calls `visit` with each other graph within `eps` of `graph_index`, until it returns false.
    void for_each_neighbour(std::uint32_t graph_index,
                            const std::function<bool(std::uint32_t)>& visit);

    /// Excludes the graph from later results.
    void remove_graph(std::uint32_t graph_index) { is_removed_[graph_index] = true; }

private:
    /// A 64-bit hash of a graph's node set, which rejects most pairs without reading their nodes.
    struct Signature {
        std::uint64_t node_bits = 0;
        std::uint32_t graph_index = 0;
        std::uint32_t size = 0;
        std::uint32_t min_shared_count = 0;

        bool may_be_neighbour(const Signature& other) const;
    };

    std::span<const std::uint32_t> get_prefix_nodes(const Signature& signature) const;
    bool search_list(std::vector<Signature>& list, const Signature& query,
                     const std::function<bool(std::uint32_t)>& visit);

    const DistinctGraphs& graphs_;
    const Distance& distance_;
    double eps_;
    std::vector<Signature> signatures_;
    std::vector<std::vector<Signature>> by_node_;
    std::vector<Signature> all_signatures_;
    std::vector<Signature> unindexed_;  // Graphs whose `min_shared_count` is 0.
    std::vector<bool> is_removed_;
    std::vector<std::uint64_t> last_search_ids_;
    std::uint64_t search_id_ = 0;
};

}  // namespace knockon::patterns
