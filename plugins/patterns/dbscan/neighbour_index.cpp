#include "dbscan/neighbour_index.hpp"

#include <algorithm>
#include <bit>

namespace knockon::patterns {

/// Each bit set in only one signature implies at least one node that the graphs do not share.
bool NeighbourIndex::Signature::may_be_neighbour(const Signature& other) const {
    const std::uint32_t required_count = std::max(min_shared_count, other.min_shared_count);
    return size >= required_count + std::popcount(node_bits & ~other.node_bits) &&
           other.size >= required_count + std::popcount(other.node_bits & ~node_bits);
}

NeighbourIndex::NeighbourIndex(const DistinctGraphs& graphs, const Distance& distance, double eps)
    : graphs_{graphs},
      distance_{distance},
      eps_{eps},
      by_node_(graphs.get_node_count()),
      is_removed_(graphs.size()),
      last_search_ids_(graphs.size()) {
    for (std::uint32_t graph_index = 0; graph_index < graphs.size(); ++graph_index) {
        const auto nodes = graphs[graph_index].nodes();
        Signature signature{0, graph_index, static_cast<std::uint32_t>(nodes.size())};
        signature.min_shared_count =
            std::min(nodes.size(), distance.least_shared(nodes.size(), eps));
        for (const std::uint32_t node : nodes) signature.node_bits |= std::uint64_t{1} << node % 64;

        signatures_.push_back(signature);
        if (signature.min_shared_count == 0) unindexed_.push_back(signature);
        for (const std::uint32_t node : get_prefix_nodes(signature))
            by_node_[node].push_back(signature);
    }
    all_signatures_ = signatures_;
}

std::span<const std::uint32_t> NeighbourIndex::get_prefix_nodes(const Signature& signature) const {
    if (signature.min_shared_count == 0) return {};
    return graphs_[signature.graph_index].nodes().first(signature.size -
                                                        signature.min_shared_count + 1);
}

void NeighbourIndex::for_each_neighbour(std::uint32_t graph_index,
                                        const std::function<bool(std::uint32_t)>& visit) {
    const Signature query = signatures_[graph_index];
    last_search_ids_[graph_index] = ++search_id_;
    if (!search_list(query.min_shared_count == 0 ? all_signatures_ : unindexed_, query, visit))
        return;
    for (const std::uint32_t node : get_prefix_nodes(query)) {
        if (!search_list(by_node_[node], query, visit)) return;
    }
}

bool NeighbourIndex::search_list(std::vector<Signature>& list, const Signature& query,
                                 const std::function<bool(std::uint32_t)>& visit) {
    for (std::size_t i = list.size(); i-- > 0;) {
        const std::uint32_t other = list[i].graph_index;
        if (is_removed_[other]) {
            list[i] = list.back();
            list.pop_back();
            continue;
        }
        if (!query.may_be_neighbour(list[i])) continue;
        if (std::exchange(last_search_ids_[other], search_id_) == search_id_) continue;

        const KnockonGraph* const graph = graphs_[other].abi();
        double graph_distance = 0;
        distance_.between(graphs_[query.graph_index], {&graph, 1}, {&graph_distance, 1});
        if (graph_distance <= eps_ && !visit(other)) return false;
    }
    return true;
}

}  // namespace knockon::patterns
