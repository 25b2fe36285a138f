// A closed cascade as flat arrays.
#pragma once

#include "cascade/cascade.hpp"
#include "cascade/outlier_store.hpp"
#include "graph/graphs.hpp"

namespace knockon::cascade {

struct ClosedCascade {
    explicit ClosedCascade(const Cascade& cascade);

    bool is_standalone() const { return node_sizes.size() == 1; }

    /// Appends the cascade to a batch of `types::cascades()`. Text may be borrowed from `store`.
    void write_to(const OutlierStore& store, BatchBuilder& out,
                  EmptyColumns empty_columns = EmptyColumns::keep) const;

    std::int64_t id;
    bool has_reached_limit;
    std::vector<const KnockonOutlier*> members;  ///< Grouped by node.
    std::vector<std::uint32_t> node_sizes;       ///< The member count of each node.
    std::vector<graph::Edge> edges;
};

}  // namespace knockon::cascade
