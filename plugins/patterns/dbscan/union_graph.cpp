#include "dbscan/union_graph.hpp"

namespace knockon::patterns {

void UnionGraph::add_cascade(const WeightedCascade& cascade) {
    members_.push_back(cascade.id);
    for (std::size_t i = 0; i < cascade.nodes.size(); ++i) {
        const auto [entry, added] = node_indices_.try_emplace(cascade.nodes[i], nodes_.size());
        if (added) nodes_.push_back({cascade.nodes[i]});
        nodes_[entry->second].outlier_count += cascade.outlier_counts[i];
        nodes_[entry->second].cascade_count += 1;
    }
    for (const auto& [source, target] : cascade.edges) {
        ++edges_[{node_indices_[cascade.nodes[source]], node_indices_[cascade.nodes[target]]}];
    }
}

void UnionGraph::write_to(std::int64_t id, BatchBuilder& out) const {
    out.root().add_row().set("id", id).set("cascades", members_.size());
    for (const Node& node : nodes_) {
        out.table("nodes")
            .add_row()
            .set("from", node.segment.from)
            .set("to", node.segment.to)
            .set("outliers", node.outlier_count)
            .set("cascades", node.cascade_count);
    }
    for (const auto& [edge, cascade_count] : edges_) {
        out.table("edges")
            .add_row()
            .set("source", edge.source)
            .set("target", edge.target)
            .set("cascades", cascade_count);
    }
    for (const std::int64_t member : members_)
        out.table("members").add_row().set("cascade", member);
}

}  // namespace knockon::patterns
