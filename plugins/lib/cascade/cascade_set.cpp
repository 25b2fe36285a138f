#include "cascade/cascade_set.hpp"

#include <algorithm>
#include <numeric>

namespace knockon::cascade {

StoredCascade::StoredCascade(graph::SegmentGraph graph)
    : graph::SegmentGraph{std::move(graph)}, nodes_by_key_(nodes.size()) {
    std::iota(nodes_by_key_.begin(), nodes_by_key_.end(), 0);
    std::ranges::sort(nodes_by_key_, {}, [this](std::uint32_t node) { return nodes[node].key(); });
}

const NodeOutliers* StoredCascade::find_node_outliers(Segment segment) const {
    const auto found = std::ranges::lower_bound(
        nodes_by_key_, segment.key(), {}, [this](std::uint32_t node) { return nodes[node].key(); });
    return found != nodes_by_key_.end() && nodes[*found] == segment ? &outliers[*found] : nullptr;
}

void CascadeSet::add(const Batch& batch, std::size_t min_standalone_outliers) {
    const graph::GraphRows rows{batch};
    const MemberRows members{batch};
    for (const std::uint32_t row : rows.get_rows()) {
        const RowRange nodes = rows.nodes.rows_of(row);
        if (nodes.size() == 1 &&
            rows.members.rows_of(nodes.first).size() < min_standalone_outliers) {
            continue;
        }
        StoredCascade& cascade = cascades_.emplace_back(rows.read_graph(row));
        for (const std::uint32_t node : nodes) {
            const std::vector<MemberOutlier> outliers = members.read_node_outliers(node);
            Seconds excess{};
            for (const MemberOutlier& outlier : outliers) excess += outlier.excess;
            cascade.outliers.push_back({spool_.add(outliers), compute_onset(outliers), excess});
        }
    }
}

}  // namespace knockon::cascade
