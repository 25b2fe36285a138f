#pragma once

#include <vector>

#include "statistics/samples.hpp"

namespace knockon::statistics {

/// Partitions time into bins of a few entries each, for any distribution of start times. Entries
/// with equal starts share a bin; if the sample is complete, no other entries do.
class TimeBins final {
public:
    /// `sample` must be sorted by start and not empty.
    explicit TimeBins(const DurationSample& sample);

    std::size_t size() const { return edges_.size() * bins_per_interval_; }
    double get_entry_count() const { return count_entries_until(starts_.back()); }

    /// Fastest if `start` is close to that of the previous call. Not thread-safe.
    std::size_t find_bin(Time start) const {
        if (start <= edges_.front()) return 0;
        if (start >= edges_.back()) return size() - 1;
        if (start < edges_[interval_index_] || start >= edges_[interval_index_ + 1]) {
            seek_interval(start);
        }
        const double bin_offset =
            static_cast<double>((start - edges_[interval_index_]).count()) * bins_per_tick_;
        return interval_index_ * bins_per_interval_ +
               static_cast<std::size_t>(static_cast<std::int64_t>(bin_offset));
    }

    /// Returns the number of entries at or before `time`, interpolated if the sample is incomplete.
    double count_entries_until(Time time) const;

private:
    /// `start` is before the last edge.
    void seek_interval(Time start) const;

    std::vector<Time> starts_;
    std::int64_t stride_;

    /// The interval between two edges is divided into `bins_per_interval_` equal bins.
    std::vector<Time> edges_;
    std::size_t bins_per_interval_ = 1;
    mutable std::size_t interval_index_ = 0;
    mutable double bins_per_tick_ = 0;
};

}  // namespace knockon::statistics
