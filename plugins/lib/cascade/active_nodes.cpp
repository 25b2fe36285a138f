#include "cascade/active_nodes.hpp"

namespace knockon::cascade {

ActiveNodes::HeatOrder ActiveNodes::get_heat_order(const CascadeNode& node) {
    return {node.heat, reinterpret_cast<std::uintptr_t>(&node)};
}

void ActiveNodes::set_heat(CascadeNode& node, Time heat) {
    if (node.is_active) {
        by_heat_.erase(get_heat_order(node));
    } else {
        node.is_active = true;
        ++node.cascade->active_node_count;
        by_segment_[node.get_segment()].push_back(&node);
        for (const std::uint64_t key : node.keys) by_key_[key].push_back(&node);
    }
    node.heat = heat;
    by_heat_.emplace_hint(by_heat_.end(), get_heat_order(node), &node);
}

void ActiveNodes::deactivate_node(CascadeNode& node) {
    if (!std::exchange(node.is_active, false)) return;
    --node.cascade->active_node_count;
    by_heat_.erase(get_heat_order(node));
    std::erase(by_segment_[node.get_segment()], &node);
    for (const std::uint64_t key : node.keys) {
        const auto bucket = by_key_.find(key);
        std::erase(bucket->second, &node);
        if (bucket->second.empty()) by_key_.erase(bucket);
    }
}

void ActiveNodes::index_keys(CascadeNode& node, const Keys& keys) {
    for (const std::uint64_t key : keys.offered()) {
        if (node.keys.insert(key).second) by_key_[key].push_back(&node);
    }
}

const std::vector<CascadeNode*>& ActiveNodes::find_candidates(Segment segment, const Keys& keys) {
    candidates_.clear();
    ++search_id_;
    const auto add_candidate = [&](CascadeNode* node) {
        if (std::exchange(node->last_search_id, search_id_) == search_id_) return;
        if (node->get_segment() != segment) candidates_.push_back(node);
    };
    if (keys.seeks_all()) {
        for (const auto& entry : by_heat_) add_candidate(entry.second);
        return candidates_;
    }
    for (const std::uint64_t key : keys.sought()) {
        const auto bucket = by_key_.find(key);
        if (bucket != by_key_.end()) std::ranges::for_each(bucket->second, add_candidate);
    }
    return candidates_;
}

}  // namespace knockon::cascade
