// Finds the time windows in which a segment or resource has far more cases than its median.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>

namespace knockon::detectors {

/// A group key (a segment or a resource) and a window index.
using WindowKey = std::pair<std::uint64_t, std::int64_t>;

class SurgeIndex final {
public:
    /// A group with entries in fewer windows has no baseline and is not scored.
    static constexpr std::size_t min_window_count = 8;

    /// Adds a case to the group's load in the windows [`first`, `last`].
    void add(std::uint64_t group_key, std::int64_t first, std::int64_t last);

    /// Call once, after the last `add`. The baseline uses only windows with an entering case, so
    /// that inactive periods do not lower it.
    void compute_scores(double threshold);

    /// Returns nothing unless the score exceeds the threshold.
    std::optional<double> find_score(std::uint64_t group_key, std::int64_t window) const;

private:
    struct WindowCounts {
        std::int64_t entering = 0;
        std::int64_t leaving = 0;
    };

    boost::unordered_flat_map<WindowKey, WindowCounts> counts_;
    boost::unordered_flat_map<WindowKey, double> scores_;
};

}  // namespace knockon::detectors
