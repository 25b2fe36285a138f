// Equal bins on the working clock.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ranges>
#include <vector>

namespace knockon::queueing {

/// Seconds on the working clock, from `begin` up to `end`.
struct TimeRange {
    double begin = 0;
    double end = 0;

    double get_length() const { return end - begin; }
    bool contains(double time) const { return begin <= time && time <= end; }
    double compute_overlap(TimeRange other) const {
        return std::max(0.0, std::min(end, other.end) - std::max(begin, other.begin));
    }
};

/// The bins from `begin` up to, but without, `end`.
struct BinRange {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - begin; }
    bool empty() const { return end <= begin; }
    auto get_bins() const { return std::views::iota(begin, std::max(begin, end)); }
    auto slice(auto& values) const {
        return std::ranges::subrange{values.begin() + begin, values.begin() + std::max(begin, end)};
    }
    double sum(const auto& values) const {
        return std::ranges::fold_left(slice(values), 0.0, std::plus{});
    }
    bool operator==(const BinRange&) const = default;
};

/// One flag for each bin.
using BinMask = std::vector<std::uint8_t>;

/// The part of the working clock that a log covers.
struct Timeline {
    /// Begins at the start of a working day.
    TimeRange range;
    double day_length = 86'400;
    /// Maps the working clock to Unix time.
    std::function<double(double)> to_wall_clock = std::identity{};
};

class TimeGrid final {
public:
    TimeGrid() = default;
    /// The bin width is the working day times a power of two, so that bins do not straddle days.
    /// There are between `min_bin_count` and twice as many bins.
    TimeGrid(const Timeline& timeline, std::size_t min_bin_count);

    std::size_t size() const { return size_; }
    double get_width() const { return width_; }
    double get_begin(std::size_t bin) const { return origin_ + static_cast<double>(bin) * width_; }
    /// A time outside the grid belongs to the nearest bin.
    std::size_t find_bin(double time) const {
        return static_cast<std::size_t>(std::clamp((time - origin_) / width_, 0.0, size_ - 1.0));
    }
    /// The bins that `range` overlaps.
    BinRange find_bins(TimeRange range) const {
        const std::size_t first = find_bin(range.begin + width_ * rounding_margin);
        return {first, std::max(first, find_bin(range.end - width_ * rounding_margin)) + 1};
    }
    TimeRange get_times(BinRange bins) const {
        return {get_begin(bins.begin), get_begin(bins.end)};
    }

    /// For each bin, its slot in the week; in the day, if the log spans under eight weeks; and 0,
    /// if it spans under five days.
    std::vector<std::uint16_t> compute_periodic_slots(const Timeline& timeline) const;

private:
    static constexpr double rounding_margin = 1e-6;

    double origin_ = 0;
    double width_ = 1;
    std::size_t size_ = 1;
};

}  // namespace knockon::queueing
