#include "cascade/cascade.hpp"

#include <algorithm>

namespace knockon::cascade {

CascadeNode::CascadeNode(Cascade& owner, Segment segment)
    : KnockonNode{sizeof(KnockonNode), segment.from.id(), segment.to.id(), nullptr, 0},
      cascade{&owner} {}

void CascadeNode::add_outlier(const KnockonOutlier* outlier) {
    members.push_back(outlier);
    outliers = members.data();
    outlier_count = members.size();
}

void CascadeNode::merge_node(const CascadeNode& other) {
    // Members that precede the first of `other` are already at their final index.
    const auto sorted_count =
        std::ranges::upper_bound(members, other.members.front(), is_ordered_before) -
        members.begin();
    const auto own_count = std::ssize(members);
    for (const KnockonOutlier* outlier : other.members) add_outlier(outlier);
    std::inplace_merge(members.begin() + sorted_count, members.begin() + own_count, members.end(),
                       is_ordered_before);
    sources.insert(other.sources.begin(), other.sources.end());
    keys.insert(other.keys.begin(), other.keys.end());
}

std::vector<const CascadeNode*> Cascade::get_ordered_nodes() const {
    std::vector<const CascadeNode*> ordered;
    ordered.reserve(nodes.size());
    for (const auto& entry : nodes) ordered.push_back(entry.second.get());
    std::ranges::sort(ordered, is_ordered_before,
                      [](const CascadeNode* node) { return node->members[0]; });
    return ordered;
}

void Cascade::append_member_slots(MemberSlots& slots) {
    for (auto& [segment, node] : nodes) {
        for (const KnockonOutlier*& member : node->members) slots.push_back(&member);
    }
}

}  // namespace knockon::cascade
