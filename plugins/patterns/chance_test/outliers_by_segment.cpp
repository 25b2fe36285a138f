#include "chance_test/outliers_by_segment.hpp"

#include <algorithm>
#include <ranges>

namespace knockon::patterns {

OutliersBySegment::OutliersBySegment(const cascade::CascadeSet& cascades) : cascades_{cascades} {
    PerSegment<std::vector<NodeReference>> nodes_by_segment;
    for (std::size_t index = 0; index < cascades.get_cascades().size(); ++index) {
        const cascade::StoredCascade& cascade = cascades.get_cascades()[index];
        for (const auto& [segment, outliers] : std::views::zip(cascade.nodes, cascade.outliers)) {
            nodes_by_segment[segment].push_back({index, &outliers});
        }
    }
    std::vector<Segment> segments;
    for (const auto& [segment, nodes] : nodes_by_segment) segments.push_back(segment);
    std::ranges::sort(segments, std::less{});
    for (const Segment segment : segments) nodes_[segment] = std::move(nodes_by_segment[segment]);
}

std::vector<OutlierInCascade> OutliersBySegment::load_outliers(std::size_t index) const {
    std::vector<OutlierInCascade> sorted;
    for (const auto& [cascade, outliers] : nodes_.at(index).second) {
        for (const cascade::MemberOutlier& outlier : cascades_.load_outliers(*outliers)) {
            sorted.push_back({outlier, cascade});
        }
    }
    std::ranges::stable_sort(sorted, {}, &cascade::MemberOutlier::start);
    return sorted;
}

statistics::OutlierTimeSeries OutliersBySegment::build_time_series(
    const time::WorkingTime& working_time) const {
    statistics::OutlierTimeSeries times;
    for (std::size_t index = 0; index < size(); ++index) {
        statistics::SegmentOutliers& series = times.emplace_back();
        series.from = get_segment(index).from.id();
        series.to = get_segment(index).to.id();
        for (const cascade::MemberOutlier& outlier : load_outliers(index)) {
            series.starts.push_back(working_time.to_working_time(outlier.start));
            series.scores.push_back(outlier.score);
        }
    }
    return times;
}

}  // namespace knockon::patterns
