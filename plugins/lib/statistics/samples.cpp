#include "statistics/samples.hpp"

#include <algorithm>

namespace knockon::statistics {

std::vector<double> DurationSample::get_durations() const {
    std::vector<double> durations(entries.size());
    std::ranges::transform(entries, durations.begin(),
                           [](SegmentEntry entry) { return entry.duration.count(); });
    return durations;
}

void DurationSample::sort_by_start() {
    hashes = {};
    std::ranges::sort(entries, {},
                      [](SegmentEntry entry) { return std::pair{entry.start, entry.duration}; });
}

void SegmentSampler::flush_queue() {
    for (const QueuedEntry& queued : queue_) {
        const std::vector<SegmentEntry>& entries = samples_.at(queued.sample).second.entries;
        __builtin_prefetch(entries.data() + entries.size(), 1);
    }
    for (const auto& [index, hash, entry] : queue_) {
        DurationSample& sample = samples_.at(index).second;
        ++sample.total_count;
        if ((hash & (sample.stride - 1)) == 0) retain_entry(sample, hash, entry);
    }
    queue_.clear();
}

void SegmentSampler::retain_entry(DurationSample& sample, std::uint32_t hash, SegmentEntry entry) {
    constexpr std::size_t max_retained_count = 2'000'000;
    constexpr std::size_t min_capacity = 128;
    sample.entries.push_back(entry);
    sample.hashes.push_back(hash);
    ++retained_count_;
    downsample(sample);
    if (retained_count_ <= max_retained_count || capacity_ == min_capacity) return;
    capacity_ /= 2;
    for (auto& [segment, other] : samples_) downsample(other);
}

void SegmentSampler::downsample(DurationSample& sample) {
    if (sample.entries.size() < capacity_ || sample.stride > UINT32_MAX) return;
    std::size_t size = 0;
    for (std::size_t index = 0; index < sample.entries.size(); ++index) {
        // One entry stays, even if all are repetitions of one case at one time.
        const bool is_last_chance = size == 0 && index + 1 == sample.entries.size();
        if ((sample.hashes[index] & sample.stride) != 0 && !is_last_chance) continue;
        sample.entries[size] = sample.entries[index];
        sample.hashes[size++] = sample.hashes[index];
    }
    retained_count_ -= sample.entries.size() - size;
    sample.entries.resize(size);
    sample.hashes.resize(size);
    if (sample.entries.capacity() > 2 * capacity_) {
        sample.entries.shrink_to_fit();
        sample.hashes.shrink_to_fit();
    }
    sample.stride *= 2;
}

}  // namespace knockon::statistics
