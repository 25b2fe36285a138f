#include "lift.hpp"

#include <algorithm>

namespace knockon::evaluation {
namespace {

constexpr double significance = 0.05;

/// Also fills `segment_indices`, in name order.
statistics::OutlierTimeSeries build_time_series(const ComparisonInput& reference,
                                                const time::WorkingTime& working_time,
                                                std::map<Segment, std::size_t>& segment_indices) {
    for (const auto& entry : reference.outliers) segment_indices[entry.first] = 0;
    statistics::OutlierTimeSeries times;
    for (auto& [segment, index] : segment_indices) {
        index = times.size();
        statistics::SegmentOutliers& series = times.emplace_back();
        series.from = segment.from.id();
        series.to = segment.to.id();
        std::vector<std::pair<statistics::WorkingDuration, double>> entries;
        for (const auto& [start, score] : *reference.outliers.find(segment)) {
            entries.emplace_back(working_time.to_working_time(start), score);
        }
        std::ranges::sort(entries);
        for (const auto& [start, score] : entries) {
            series.starts.push_back(start);
            series.scores.push_back(score);
        }
    }
    return times;
}

}  // namespace

std::map<SegmentEdge, std::size_t> link_adjacent_segments(const ComparisonInput& side) {
    constexpr std::size_t max_segment_count = 100;
    std::vector<std::pair<std::int64_t, Segment>> ranked;
    for (const auto& [segment, entries] : side.outliers) {
        ranked.emplace_back(-std::ssize(entries), segment);
    }
    std::ranges::sort(ranked, std::less{});
    ranked.resize(std::min(ranked.size(), max_segment_count));

    std::map<SegmentEdge, std::size_t> links;
    for (const auto& [a_rank, a] : ranked) {
        for (const auto& [b_rank, b] : ranked) {
            const bool is_adjacent =
                a.from == b.from || a.from == b.to || a.to == b.from || a.to == b.to;
            if (is_adjacent && a != b) links[{a, b}] = 1;
        }
    }
    return links;
}

Lift compute_lift(const std::map<SegmentEdge, std::size_t>& links, const ComparisonInput& reference,
                  const time::WorkingTime& working_time) {
    if (links.empty()) return {};
    std::map<Segment, std::size_t> segment_indices;
    const statistics::OutlierTimeSeries times =
        build_time_series(reference, working_time, segment_indices);
    const statistics::ChanceModel model{times, working_time.get_week_length()};

    Lift lift;
    double edge_count = 0;
    double excess_lift_sum = 0;
    for (const auto& [link, count] : links) {
        edge_count += static_cast<double>(count);
        const auto source = segment_indices.find(link.first);
        const auto target = segment_indices.find(link.second);
        if (source == segment_indices.end() || target == segment_indices.end()) continue;
        const statistics::Coincidence coincidence = model.test_pair(source->second, target->second);
        const double test_count = model.count_global_tests(source->second, target->second);
        if (coincidence.p_value * test_count > significance) continue;
        ++lift.significant_link_count;
        excess_lift_sum += static_cast<double>(count) * (coincidence.get_lift() - 1);
    }
    lift.mean = 1 + excess_lift_sum / edge_count;
    return lift;
}

}  // namespace knockon::evaluation
