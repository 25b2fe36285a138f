// Event-time progress of a topic whose partitions are consumed at different rates.
#pragma once

#include <deque>
#include <knockon/archive.hpp>
#include <map>

namespace knockon::kafka {

/// A partition with unread messages limits the watermark to its own latest event time. A partition
/// at its end does so for `idle_timeout`, in case more messages are in transit.
class PartitionClocks final {
public:
    using WallTime = std::chrono::steady_clock::time_point;

    explicit PartitionClocks(Duration idle_timeout) : idle_timeout_{idle_timeout} {}

    void assign(std::span<const std::int32_t> partitions);

    void record_message(std::int32_t partition) { at_end_[partition] = false; }
    void record_end(std::int32_t partition);
    void record_time(std::int32_t partition, Time latest, WallTime now);

    /// Advances idle partitions to the maximum event time seen at `now - idle_timeout`.
    void expire_timeouts(WallTime now);

    /// The watermark's upper bound over all partitions except `excluded_partition`.
    Time get_watermark_limit(std::optional<std::int32_t> excluded_partition = std::nullopt) const;

    bool are_all_at_end() const;

    void state(Archive& archive) { archive(latest_times_); }

private:
    Duration idle_timeout_;
    std::map<std::int32_t, Time> latest_times_;
    std::map<std::int32_t, bool> at_end_;  ///< For each assigned partition.
    std::deque<std::pair<WallTime, Time>> recent_maxima_;
    Time idle_watermark_ = Time::min();
};

}  // namespace knockon::kafka
