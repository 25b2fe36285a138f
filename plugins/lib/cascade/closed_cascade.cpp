#include "cascade/closed_cascade.hpp"

#include <ranges>

namespace knockon::cascade {

ClosedCascade::ClosedCascade(const Cascade& cascade)
    : id{cascade.id}, has_reached_limit{cascade.has_reached_limit} {
    const std::vector<const CascadeNode*> nodes = cascade.get_ordered_nodes();
    boost::unordered_flat_map<Segment, std::uint32_t, std::hash<Segment>> node_indices;
    for (const CascadeNode* node : nodes) {
        node_indices.emplace(node->get_segment(), node_sizes.size());
        node_sizes.push_back(node->members.size());
        members.insert(members.end(), node->members.begin(), node->members.end());
    }
    for (const auto [target, node] : std::views::enumerate(nodes)) {
        for (const Segment source : node->sources) {
            edges.emplace_back(node_indices[source], target);
        }
    }
    std::ranges::sort(edges);
}

void ClosedCascade::write_to(const OutlierStore& store, BatchBuilder& out,
                             EmptyColumns empty_columns) const {
    const Outlier latest = *std::ranges::max_element(members, {}, &KnockonOutlier::end);
    out.root()
        .add_row()
        .set("id", id)
        .set("start", Outlier{members.front()}.start())
        .set("end", latest.end());

    TableBuilder& node_table = out.table("nodes");
    for (std::size_t first = 0; const std::uint32_t size : node_sizes) {
        const Segment segment = Outlier{members[std::exchange(first, first + size)]}.segment();
        node_table.add_row().set("from", segment.from).set("to", segment.to).set("outliers", size);
    }
    TableBuilder& edge_table = out.table("edges");
    for (const auto& [source, target] : edges)
        edge_table.add_row().set("source", source).set("target", target);

    TableBuilder& member_table = out.table("members");
    store.copy_rows(members, member_table, member_table.add_rows_for_each(node_sizes),
                    empty_columns);
}

}  // namespace knockon::cascade
