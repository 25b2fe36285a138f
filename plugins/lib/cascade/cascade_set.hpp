// Complete cascades, with their graphs in memory and their outliers in a spool.
#pragma once

#include "cascade/outlier_spool.hpp"
#include "graph/graphs.hpp"

namespace knockon::cascade {

/// The location of one node's outliers in the spool, where they are sorted by start.
struct NodeOutliers : OutlierSpool::Extent {
    Time onset;
    Seconds excess{};
};

class StoredCascade final : public graph::SegmentGraph {
public:
    explicit StoredCascade(graph::SegmentGraph graph);

    /// Returns null if the cascade has no node for `segment`.
    const NodeOutliers* find_node_outliers(Segment segment) const;

    /// Indexed like `nodes`.
    std::vector<NodeOutliers> outliers;

private:
    std::vector<std::uint32_t> nodes_by_key_;
};

class CascadeSet final {
public:
    explicit CascadeSet(Context context) : spool_{context} {}

    /// Adds a batch of `types::cascades()`. Skips single-node cascades with fewer than
    /// `min_standalone_outliers` outliers.
    void add(const Batch& batch, std::size_t min_standalone_outliers = 0);

    const std::vector<StoredCascade>& get_cascades() const { return cascades_; }
    std::vector<MemberOutlier> load_outliers(const NodeOutliers& outliers) const {
        return spool_.load_outliers(outliers);
    }

private:
    std::vector<StoredCascade> cascades_;
    mutable OutlierSpool spool_;
};

}  // namespace knockon::cascade
