// Cascades and single-segment jams that are significant without recurring.
#pragma once

#include <functional>
#include <knockon/calendar.hpp>
#include <memory>
#include <vector>

#include "finding.hpp"
#include "statistics/baseline.hpp"

namespace knockon::findings {

/// Each segment's baseline in working time, fitted on first use.
class BaselineCache final {
public:
    /// The durations in `samples` are wall-clock time.
    BaselineCache(statistics::SegmentSampler& samples, const Calendar& calendar);

    /// Both throw `std::runtime_error` if `segment` has no sample.
    const statistics::SegmentBaseline& get_baseline(Segment segment);
    std::int64_t get_entry_count(Segment segment) { return get_sample(segment).total_count; }

    const Calendar& get_calendar() const { return calendar_; }

    /// The sum and the maximum of the segments' entry counts.
    std::int64_t get_total_entry_count() const { return total_entry_count_; }
    std::int64_t get_max_entry_count() const { return max_entry_count_; }

private:
    statistics::DurationSample& get_sample(Segment segment);

    statistics::SegmentSampler& samples_;
    const Calendar& calendar_;
    PerSegment<std::unique_ptr<statistics::SegmentBaseline>> fitted_;
    std::int64_t total_entry_count_ = 0;
    std::int64_t max_entry_count_ = 0;
};

struct IncidentThresholds {
    std::int64_t min_cases = 10;
    double significance = 0.01;
};

using NodeFilter = std::function<bool(Segment, const cascade::NodeOutliers*)>;

/// Returns an incident or a jam for each connected set of cascade nodes that pass the burst test,
/// corrected for all entries in the log. Excludes typical occurrences of `patterns`.
std::vector<Finding> find_incidents(const cascade::CascadeSet& cascades,
                                    const std::vector<Finding>& patterns, BaselineCache& baselines,
                                    IncidentThresholds thresholds,
                                    const NodeFilter& is_candidate = {});

}  // namespace knockon::findings
