// A sample of each segment's durations, in bounded memory.
#pragma once

#include <knockon/detector.hpp>
#include <vector>

#include "statistics/splitmix64.hpp"

namespace knockon::statistics {

struct SegmentEntry {
    Time start;
    Seconds duration;
};

struct DurationSample {
    /// One in `stride` of the segment's `total_count` entries, selected by hash.
    std::vector<SegmentEntry> entries;
    std::vector<std::uint32_t> hashes;
    std::int64_t total_count = 0;
    std::int64_t stride = 1;

    bool is_complete() const { return stride == 1; }

    /// In seconds.
    std::vector<double> get_durations() const;

    /// Then by duration. Discards the hashes.
    void sort_by_start();
};

/// Retains all of a segment's entries up to 32,767, and about half that number or more beyond. The
/// capacity is halved whenever the total over all segments exceeds two million.
class SegmentSampler final {
public:
    /// The sample depends on the case ids and starts, and not on the order of the calls.
    void add(Segment segment, std::string_view case_id, SegmentEntry entry) {
        std::uint64_t key = entry.start.time_since_epoch().count();
        for (const char byte :
             case_id.substr(case_id.size() - std::min<std::size_t>(case_id.size(), 8)))
            key = key * 131 + byte;
        queue_.push_back(
            {samples_.index_of(segment), static_cast<std::uint32_t>(mix_bits(key)), entry});
        if (queue_.size() == queue_length) flush_queue();
    }

    /// In order of first appearance.
    PerSegment<DurationSample>& get_samples() {
        flush_queue();
        return samples_;
    }

    /// Calls `consume(segment, sample)` for each segment with at least `min_entry_count` entries,
    /// and clears the sampler.
    template <class Consumer>
    void drain_samples(std::int64_t min_entry_count, Consumer consume) {
        SegmentSampler drained = std::exchange(*this, {});
        for (auto& [segment, sample] : drained.get_samples()) {
            if (sample.total_count >= min_entry_count) consume(segment, std::exchange(sample, {}));
        }
    }

private:
    /// With thousands of segments, each append is a cache miss. The queue lets them be prefetched
    /// together.
    static constexpr std::size_t queue_length = 128;

    struct QueuedEntry {
        std::uint32_t sample;
        std::uint32_t hash;
        SegmentEntry entry;
    };

    void flush_queue();
    void retain_entry(DurationSample& sample, std::uint32_t hash, SegmentEntry entry);
    void downsample(DurationSample& sample);

    std::vector<QueuedEntry> queue_;
    PerSegment<DurationSample> samples_;
    std::size_t capacity_ = std::size_t{1} << 15;
    std::size_t retained_count_ = 0;
};

/// Declares `min_waits`, which every detector with a whole-log baseline has.
inline void declare_min_waits(OptionList& list, std::int64_t& min_entry_count) {
    list.add("min_waits", min_entry_count, "A segment with fewer entries is not scored")
        .at_least(1);
}

}  // namespace knockon::statistics
