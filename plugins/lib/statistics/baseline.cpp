#include "statistics/baseline.hpp"

#include <algorithm>

namespace knockon::statistics {
namespace {

/// Returns the duration of zero-based `rank` in ascending order.
Seconds select_duration(std::span<const SegmentEntry> entries, std::size_t rank) {
    std::vector<SegmentEntry> copy{entries.begin(), entries.end()};
    const auto nth = copy.begin() + static_cast<std::ptrdiff_t>(rank);
    std::ranges::nth_element(copy, nth, {}, &SegmentEntry::duration);
    return nth->duration;
}

/// Equivalent to `select_duration(entries, rank) > threshold`, but counts instead of selecting.
bool exceeds_at_rank(std::span<const SegmentEntry> entries, std::size_t rank, Seconds threshold) {
    std::size_t count_within = 0;
    for (const SegmentEntry& entry : entries) count_within += entry.duration <= threshold ? 1 : 0;
    return count_within <= rank;
}

/// Partitions the entries into at most 24 consecutive blocks of equal size.
class EntryBlocks final {
public:
    explicit EntryBlocks(std::span<const SegmentEntry> entries)
        : entries_{entries}, size_{std::clamp<std::size_t>(entries.size() / 30, 1, 24)} {}

    std::size_t size() const { return size_; }

    /// Returns the entries of the blocks in [`first`, `last`).
    std::span<const SegmentEntry> get_entries(std::size_t first, std::size_t last) const {
        return entries_.first(get_boundary(last)).subspan(get_boundary(first));
    }

private:
    std::size_t get_boundary(std::size_t block) const {
        return std::min(block, size_) * entries_.size() / size_;
    }

    std::span<const SegmentEntry> entries_;
    std::size_t size_;
};

/// A greater slowdown relative to the median is a jam, regardless of its length.
constexpr double max_seasonal_slowdown = 2;

/// Returns the factor, at most 1, that scales the median of `entries` down to `median`.
double compute_seasonal_factor(std::span<const SegmentEntry> entries, Seconds median) {
    // The lower confidence limit of the median, so that noise is not fitted as seasonality.
    const auto count = static_cast<double>(entries.size());
    const auto rank = static_cast<std::size_t>(std::max(0.0, count / 2 - std::sqrt(count)));
    if (!exceeds_at_rank(entries, rank, median)) return 1;
    return std::max(median / select_duration(entries, rank), 1 / max_seasonal_slowdown);
}

}  // namespace

SeasonalAdjustment::SeasonalAdjustment(std::span<const SegmentEntry> entries, Seconds median) {
    const EntryBlocks blocks{entries};
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        const double factor = compute_seasonal_factor(
            blocks.get_entries(block == 0 ? 0 : block - 1, block + 2), median);
        if (block > 0 && factor == factors_.back()) continue;
        if (block > 0) starts_.push_back(blocks.get_entries(block, block + 1).front().start);
        factors_.push_back(factor);
    }
}

SegmentBaseline::SegmentBaseline(const DurationSample& sample)
    : bins_{sample}, scale_{sample.get_durations()}, season_{sample.entries, get_median()} {
    fit_without_long_jams(sample.entries);
    fit_without_bursts(sample.entries);
}

// Without this step, a jam that covers over a quarter of the entries inflates the fitted spread.
void SegmentBaseline::fit_without_long_jams(std::span<const SegmentEntry> entries) {
    const Seconds threshold = max_seasonal_slowdown * abs(get_median());
    const EntryBlocks blocks{entries};
    std::vector<double> durations;
    durations.reserve(entries.size());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        const auto block_entries = blocks.get_entries(block, block + 1);
        if (exceeds_at_rank(block_entries, block_entries.size() / 4, threshold)) continue;
        for (const SegmentEntry& entry : block_entries) {
            durations.push_back(season_.adjust_duration(entry));
        }
    }
    if (durations.size() == entries.size() && season_.is_flat()) return;
    scale_ = DurationScale{std::move(durations)};
}

// Bursts inflate the scale's quantiles, so it is refitted without their entries.
void SegmentBaseline::fit_without_bursts(std::span<const SegmentEntry> entries) {
    const std::vector<bool> in_burst = find_burst_bins(compute_bin_scores(entries), 3);
    const bool has_bursts = std::ranges::contains(in_burst, true);
    std::vector<double> durations;
    durations.reserve(entries.size());
    for (const SegmentEntry& entry : entries) {
        if (has_bursts && in_burst[bins_.find_bin(entry.start)]) continue;
        durations.push_back(season_.adjust_duration(entry));
    }
    const std::size_t burst_entry_count = entries.size() - durations.size();
    if (burst_entry_count > durations.size()) return;
    if (burst_entry_count > 0) scale_ = DurationScale{durations};

    // If extreme durations are frequent, they are normal for the segment and indicate no jam.
    constexpr double max_extreme_share = 0.03;
    constexpr double max_extreme_count = 400;
    const double threshold = scale_.compute_extreme_threshold(bins_.get_entry_count());
    const double extreme_count =
        std::ranges::count_if(durations, [=](double duration) { return duration > threshold; });
    const double share = extreme_count / static_cast<double>(durations.size());
    if (share <= max_extreme_share && share * bins_.get_entry_count() <= max_extreme_count) {
        extreme_threshold_ = threshold;
    }
}

std::vector<float> SegmentBaseline::compute_bin_scores(
    std::span<const SegmentEntry> entries) const {
    std::vector<float> bin_scores(bins_.size());
    for (const SegmentEntry& entry : entries) accumulate_score(entry, bin_scores);
    return bin_scores;
}

std::vector<bool> SegmentBaseline::find_burst_bins(const std::vector<float>& bin_scores,
                                                   double false_alarms) const {
    std::vector<bool> in_burst(bin_scores.size());
    const auto mark_burst = [&in_burst](std::optional<Burst> burst) {
        if (!burst) return;
        for (std::size_t bin = burst->first; bin <= burst->last; ++bin) in_burst[bin] = true;
    };
    BurstTest test{bins_.get_entry_count(), false_alarms};
    for (const float bin_score : bin_scores) mark_burst(test.add(bin_score));
    mark_burst(test.get_current_burst());
    return in_burst;
}

}  // namespace knockon::statistics
