#pragma once

#include "cascade/cascade_set.hpp"
#include "statistics/chance_model.hpp"
#include "time/working_time.hpp"

namespace knockon::patterns {

struct OutlierInCascade : cascade::MemberOutlier {
    /// An index into `CascadeSet::get_cascades`.
    std::size_t cascade = 0;
};

/// The outliers of a `CascadeSet`, grouped by segment. Segments are indexed in name order.
class OutliersBySegment final {
public:
    explicit OutliersBySegment(const cascade::CascadeSet& cascades);

    std::size_t size() const { return nodes_.size(); }
    Segment get_segment(std::size_t index) const { return nodes_.at(index).first; }
    std::uint32_t get_index(Segment segment) { return nodes_.index_of(segment); }

    /// Sorted by start.
    std::vector<OutlierInCascade> load_outliers(std::size_t index) const;

    /// Returns the input of `ChanceModel`.
    statistics::OutlierTimeSeries build_time_series(const time::WorkingTime& working_time) const;

private:
    struct NodeReference {
        std::size_t cascade;
        const cascade::NodeOutliers* outliers;
    };

    const cascade::CascadeSet& cascades_;
    PerSegment<std::vector<NodeReference>> nodes_;
};

}  // namespace knockon::patterns
