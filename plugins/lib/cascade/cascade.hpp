// An error cascade: Definition 3 of the PErrCas paper.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <knockon/rule.hpp>
#include <memory>

namespace knockon::cascade {

/// Orders outliers by start, end, case, from and to. Text is compared by bytes.
inline auto get_sort_key(Outlier outlier) {
    return std::tuple{outlier.start(), outlier.end(), outlier.case_id(), outlier.segment()};
}

inline bool is_ordered_before(Outlier a, Outlier b) {
    return get_sort_key(a) < get_sort_key(b);
}

/// Addresses of pointers to outliers, which `OutlierStore::compact` updates.
using MemberSlots = std::vector<const KnockonOutlier**>;

struct Cascade;

/// The outliers of one segment. A rule sees the `KnockonNode`.
struct CascadeNode final : KnockonNode {
    CascadeNode(Cascade& owner, Segment segment);

    Segment get_segment() const { return Node{this}.segment(); }
    void add_outlier(const KnockonOutlier* outlier);

    /// Adds the members, sources and keys of `other`, which has the same segment.
    void merge_node(const CascadeNode& other);

    Cascade* cascade;
    std::vector<const KnockonOutlier*> members;  ///< In the order in which they were added.
    /// The segments of the nodes with an edge to this one.
    boost::unordered_flat_set<Segment, std::hash<Segment>> sources;
    /// The index keys that the rule offered for the members.
    boost::unordered_flat_set<std::uint64_t> keys;
    Time heat;
    bool is_active = false;
    std::uint64_t last_search_id = 0;  ///< Deduplicates `ActiveNodes::find_candidates`.
};

struct Cascade {
    bool is_standalone() const { return nodes.size() == 1; }

    /// In the order of their first outliers.
    std::vector<const CascadeNode*> get_ordered_nodes() const;

    void append_member_slots(MemberSlots& slots);

    /// Counts from 1 in the order in which cascades open.
    std::int64_t id = 0;
    boost::unordered_flat_map<Segment, std::unique_ptr<CascadeNode>, std::hash<Segment>> nodes;
    std::size_t active_node_count = 0;
    std::size_t outlier_count = 0;
    Time open_time = Time::max();  ///< The working time at which its first outlier was added.
    bool has_reached_limit = false;
};

}  // namespace knockon::cascade
