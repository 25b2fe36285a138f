#include "dbscan/distinct_graphs.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

namespace knockon::patterns {

DistinctGraphs::DistinctGraphs(std::span<const graph::SegmentGraph* const> graphs,
                               bool ignore_edges) {
    PerSegment<std::uint32_t> node_ids = assign_node_ids(graphs);
    boost::unordered_flat_map<CanonicalGraph, std::uint32_t> indices;
    for (const graph::SegmentGraph* graph : graphs) {
        CanonicalGraph canonical;
        auto& [nodes, edges] = canonical;
        for (const Segment segment : graph->nodes) nodes.push_back(node_ids[segment]);
        for (const auto& [source, target] : graph->edges) {
            if (!ignore_edges) edges.push_back(std::uint64_t{nodes[source]} << 32 | nodes[target]);
        }
        std::ranges::sort(nodes);
        std::ranges::sort(edges);
        const auto [entry, added] = indices.try_emplace(canonical, canonical_graphs_.size());
        if (added) canonical_graphs_.push_back(std::move(canonical));
        distinct_indices_.push_back(entry->second);
    }
    for (const auto& [nodes, edges] : canonical_graphs_) {
        views_.push_back({sizeof(KnockonGraph), nodes.data(), nodes.size(), edges.data(),
                          edges.size(), activities_.data()});
    }
}

PerSegment<std::uint32_t> DistinctGraphs::assign_node_ids(
    std::span<const graph::SegmentGraph* const> graphs) {
    PerSegment<std::uint32_t> frequencies;
    for (const graph::SegmentGraph* graph : graphs) {
        for (const Segment segment : graph->nodes) ++frequencies[segment];
    }
    std::vector by_frequency(frequencies.begin(), frequencies.end());
    std::ranges::stable_sort(by_frequency, {}, [](const auto& entry) { return entry.second; });

    PerSegment<std::uint32_t> node_ids;
    for (const auto& [segment, count] : by_frequency) {
        node_ids[segment] = get_node_count();
        activities_.insert(activities_.end(), {segment.from.id(), segment.to.id()});
    }
    return node_ids;
}

}  // namespace knockon::patterns
