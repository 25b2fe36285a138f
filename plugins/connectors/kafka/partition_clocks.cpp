#include "partition_clocks.hpp"

namespace knockon::kafka {

void PartitionClocks::assign(std::span<const std::int32_t> partitions) {
    for (const std::int32_t partition : partitions) at_end_[partition] = false;
}

void PartitionClocks::record_end(std::int32_t partition) {
    if (const auto found = at_end_.find(partition); found != at_end_.end()) found->second = true;
}

void PartitionClocks::record_time(std::int32_t partition, Time latest, WallTime now) {
    Time& partition_time = latest_times_.try_emplace(partition, latest).first->second;
    partition_time = std::max(partition_time, latest);
    if (recent_maxima_.empty() || partition_time > recent_maxima_.back().second)
        recent_maxima_.emplace_back(now, partition_time);
}

void PartitionClocks::expire_timeouts(WallTime now) {
    for (; !recent_maxima_.empty() && now - recent_maxima_.front().first >= idle_timeout_;
         recent_maxima_.pop_front()) {
        idle_watermark_ = std::max(idle_watermark_, recent_maxima_.front().second);
    }
}

Time PartitionClocks::get_watermark_limit(std::optional<std::int32_t> excluded_partition) const {
    Time min_time = at_end_.empty() ? Time::min() : Time::max();
    for (const auto& [partition, at_end] : at_end_) {
        if (partition == excluded_partition) continue;
        const auto found = latest_times_.find(partition);
        const Time partition_time = found != latest_times_.end() ? found->second : Time::min();
        min_time =
            std::min(min_time, at_end ? std::max(partition_time, idle_watermark_) : partition_time);
    }
    return min_time;
}

bool PartitionClocks::are_all_at_end() const {
    return !at_end_.empty() &&
           std::ranges::all_of(at_end_, [](const auto& entry) { return entry.second; });
}

}  // namespace knockon::kafka
