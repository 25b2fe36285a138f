#include "statistics/time_bins.hpp"

#include <algorithm>

namespace knockon::statistics {

TimeBins::TimeBins(const DurationSample& sample) : stride_{sample.stride} {
    starts_.reserve(sample.entries.size());
    for (const SegmentEntry& entry : sample.entries) starts_.push_back(entry.start);

    // Fewer edges shorten the binary search in large segments, which dominate the run time.
    const std::size_t step = sample.is_complete() ? 1 : 64;
    const std::size_t entries_per_bin = std::clamp<std::size_t>(stride_ / 2, 1, 8);
    bins_per_interval_ = step * stride_ / entries_per_bin;
    edges_.reserve(starts_.size() / step + 2);
    for (std::size_t index = 0; index < starts_.size(); index += step) {
        edges_.push_back(starts_[index]);
    }
    edges_.push_back(starts_.back());
    edges_.erase(std::ranges::unique(edges_).begin(), edges_.end());
    if (edges_.size() > 1) seek_interval(edges_.front());
}

void TimeBins::seek_interval(Time start) const {
    const bool is_next =
        start >= edges_[interval_index_ + 1] && start < edges_[interval_index_ + 2];
    interval_index_ = is_next ? interval_index_ + 1
                              : std::ranges::upper_bound(edges_, start) - edges_.begin() - 1;
    const Duration length = edges_[interval_index_ + 1] - edges_[interval_index_];
    bins_per_tick_ = static_cast<double>(bins_per_interval_) / static_cast<double>(length.count());
}

double TimeBins::count_entries_until(Time time) const {
    const auto next = std::ranges::upper_bound(starts_, time);
    const double sampled = (next - starts_.begin()) * stride_;
    if (next == starts_.begin() || next == starts_.end()) return sampled;
    return sampled + 1.0 * (time - next[-1]) / (*next - next[-1]) * (stride_ - 1);
}

}  // namespace knockon::statistics
