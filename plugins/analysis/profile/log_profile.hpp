// Data quality measures of a log.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <knockon/log.hpp>
#include <map>

#include "event_log/control_flow.hpp"
#include "event_log/directly_follows.hpp"

namespace knockon::profile {

struct Measure {
    std::string_view name;
    std::optional<std::int64_t> count;
    std::optional<double> share;
    std::string detail;
};

/// Variants, ties and segments are those of the events that `lifecycle = "auto"` selects.
class LogProfile final {
public:
    void add(const Traces& log);

    /// A detector scores a segment's events after the first `warmup`.
    std::vector<Measure> compute_measures(std::int64_t warmup) const;

private:
    using Segment = event_log::DirectlyFollows::Pair;

    void add_times(const Traces& log);
    void add_control_flow(const Traces& log, std::size_t trace);
    void add_starts(const Traces& log, std::size_t trace);
    Measure measure_variants() const;
    Measure measure_time_span() const;
    Measure measure_placeholders() const;
    Measure measure_rare_segments(std::span<const Segment> segments, std::int64_t warmup) const;

    event_log::LifecycleClassifier lifecycles_;
    event_log::ControlFlow flow_;

    std::int64_t case_count_ = 0;
    std::int64_t empty_case_count_ = 0;
    std::int64_t event_count_ = 0;
    std::int64_t timed_event_count_ = 0;
    std::int64_t full_hour_count_ = 0;
    std::int64_t segment_event_count_ = 0;
    std::int64_t tie_count_ = 0;
    std::int64_t start_count_ = 0;
    std::int64_t unpaired_start_count_ = 0;
    Time min_time_ = Time::max();
    Time max_time_ = Time::min();
    std::map<std::chrono::sys_days, std::int64_t> placeholder_days_;
    event_log::ActivityIndex activities_;  ///< Of all events, selected or not.
    event_log::DirectlyFollows segments_;
    // Keyed by a 64-bit hash, because the sequences can be as large as the log.
    boost::unordered_flat_map<std::size_t, std::int64_t> variant_counts_;
};

}  // namespace knockon::profile
