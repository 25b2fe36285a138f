#include "trace_instances.hpp"

namespace knockon::instances {

std::span<const Instance> InstanceExtractor::extract_instances(const Traces& log,
                                                               std::uint32_t trace) {
    rows_.clear();
    instances_.clear();
    lifecycles_.select_completions(log, trace, rows_);
    const std::vector<std::uint32_t> start_rows =
        log.lifecycles ? event_log::match_start_events(log, trace, lifecycles_)
                       : std::vector<std::uint32_t>{};
    for (const std::uint32_t row : rows_) {
        if (!span_.contains(log.times[row])) continue;
        const std::uint32_t start_row =
            log.lifecycles ? start_rows[row - log.events_of(trace).first] : event_log::no_start;
        Instance instance{.event_row = row,
                          .start = start_row != event_log::no_start ? log.times[start_row]
                                                                    : log.start_times.get(row),
                          .end = log.times[row]};
        if (instance.start && (*instance.start > instance.end || *instance.start < span_.first))
            instance.start.reset();
        instance.predecessor = find_predecessor(log, instance);
        instances_.push_back(instance);
    }
    return instances_;
}

/// The latest instance that is not on a parallel branch, and that had ended when this one started.
std::uint32_t InstanceExtractor::find_predecessor(const Traces& log,
                                                  const Instance& instance) const {
    constexpr std::size_t max_lookback = 64;
    const Symbol activity = log.activities[instance.event_row];
    const bool has_concurrency = oracle_.has_concurrency(activity);
    const std::size_t first = instances_.size() - std::min(instances_.size(), max_lookback);
    for (std::size_t index = instances_.size(); index-- > first;) {
        const Instance& earlier = instances_[index];
        if (instance.start && earlier.end > *instance.start) continue;
        if (!has_concurrency ||
            !oracle_.are_concurrent(log.activities[earlier.event_row], activity))
            return index;
    }
    return Instance::no_predecessor;
}

}  // namespace knockon::instances
