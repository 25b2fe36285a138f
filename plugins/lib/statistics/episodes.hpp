// Groups a segment's outliers into episodes. Outliers that are close in time are not independent,
// so the chance test counts episodes.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace knockon::statistics {

/// Working time since any fixed origin.
using WorkingDuration = std::chrono::microseconds;

struct SegmentOutliers {
    /// Arbitrary ids that distinguish the activities.
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    /// The outliers' starts, ascending.
    std::vector<WorkingDuration> starts;
    /// The outliers' scores. If empty, each score is 1.
    std::vector<double> scores;
};

struct Episode {
    /// The index range [`begin`, `end`) in `SegmentOutliers::starts`.
    std::size_t begin = 0;
    std::size_t end = 0;
    /// The sum of the outliers' absolute scores.
    double strength = 0;
    /// The start at which the cumulative score reaches `strength / 3`; robust to one early outlier.
    WorkingDuration onset{};

    std::size_t size() const { return end - begin; }
};

/// Splits the outliers at gaps that are long for this segment. `span` is the time range of all
/// segments' outliers.
std::vector<Episode> find_episodes(const SegmentOutliers& segment, WorkingDuration span);

}  // namespace knockon::statistics
