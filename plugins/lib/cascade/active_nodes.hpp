// The active nodes, indexed by heat, by segment, and by the keys that the rule gives.
#pragma once

#include <map>

#include "cascade/cascade.hpp"

namespace knockon::cascade {

class ActiveNodes final {
public:
    /// Sets the node's heat, and makes it active if it is not.
    void set_heat(CascadeNode& node, Time heat);
    void deactivate_node(CascadeNode& node);

    /// Indexes the active `node` under the offered `keys` of one of its outliers.
    void index_keys(CascadeNode& node, const Keys& keys);

    /// Null if none is active.
    CascadeNode* find_min_heat_node() const {
        return by_heat_.empty() ? nullptr : by_heat_.begin()->second;
    }

    const std::vector<CascadeNode*>& get_segment_nodes(Segment segment) {
        return by_segment_[segment];
    }

    /// The nodes of other segments that an outlier with these keys may be related to, each once.
    /// Valid until the next call.
    const std::vector<CascadeNode*>& find_candidates(Segment segment, const Keys& keys);

private:
    /// Ties in heat are broken by address; no output depends on that order.
    using HeatOrder = std::pair<Time, std::uintptr_t>;
    static HeatOrder get_heat_order(const CascadeNode& node);

    std::map<HeatOrder, CascadeNode*> by_heat_;
    PerSegment<std::vector<CascadeNode*>> by_segment_;
    boost::unordered_flat_map<std::uint64_t, std::vector<CascadeNode*>> by_key_;
    std::vector<CascadeNode*> candidates_;
    std::uint64_t search_id_ = 0;
};

}  // namespace knockon::cascade
