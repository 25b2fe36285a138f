#include "surges.hpp"

#include <cmath>
#include <ranges>

#include "statistics/quantile.hpp"

namespace knockon::detectors {
namespace {

/// Transforms a Poisson count of any mean to a standard deviation near 1.
double apply_anscombe_transform(std::int64_t case_count) {
    return 2 * std::sqrt(static_cast<double>(case_count) + 0.375);
}

/// Returns each level's robust z-score. The deviation is at least 1, that of a Poisson count.
std::vector<double> compute_robust_scores(std::vector<double> levels) {
    constexpr double deviations_per_mad = 1.4826;
    const double median = statistics::compute_quantile(levels, 0.5);
    std::vector<double> distances = levels;
    for (double& distance : distances) distance = std::abs(distance - median);
    const double spread =
        std::max(1.0, deviations_per_mad * statistics::compute_quantile(distances, 0.5));
    for (double& level : levels) level = (level - median) / spread;
    return levels;
}

}  // namespace

void SurgeIndex::add(std::uint64_t group_key, std::int64_t first, std::int64_t last) {
    WindowCounts& entry = counts_[{group_key, first}];
    ++entry.entering;
    ++(last > first ? counts_[{group_key, last}] : entry).leaving;
}

void SurgeIndex::compute_scores(double threshold) {
    std::vector<std::pair<WindowKey, WindowCounts>> windows{counts_.begin(), counts_.end()};
    counts_ = {};
    std::ranges::sort(windows, {}, &std::pair<WindowKey, WindowCounts>::first);
    for (auto next = windows.begin(); next != windows.end();) {
        const std::uint64_t group_key = next->first.first;
        std::vector<WindowKey> entered;
        std::vector<double> levels;
        for (std::int64_t case_count = 0; next != windows.end() && next->first.first == group_key;
             ++next) {
            const auto& [key, counts] = *next;
            if (counts.entering > 0) {
                entered.push_back(key);
                levels.push_back(apply_anscombe_transform(case_count + counts.entering));
            }
            case_count += counts.entering - counts.leaving;
        }
        if (levels.size() < min_window_count) continue;
        const std::vector<double> scores = compute_robust_scores(std::move(levels));
        for (const auto& [key, score] : std::views::zip(entered, scores)) {
            if (score > threshold) scores_.emplace(key, score);
        }
    }
}

std::optional<double> SurgeIndex::find_score(std::uint64_t group_key, std::int64_t window) const {
    const auto found = scores_.find(WindowKey{group_key, window});
    return found != scores_.end() ? std::optional{found->second} : std::nullopt;
}

}  // namespace knockon::detectors
