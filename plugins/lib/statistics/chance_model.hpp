// The time-shift null model: the expected number of times that one segment's episodes follow
// another's if the two segments are independent.
//
// The target's episodes are shifted circularly by whole weeks relative to the source's. That
// preserves each segment's clustering and weekly periodicity; small shifts also preserve the
// seasonality.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "statistics/episodes.hpp"

namespace knockon::statistics {

using OutlierTimeSeries = std::vector<SegmentOutliers>;

/// The indices of a source segment's episode and of the target segment's episode that follows it.
struct EpisodeLink {
    std::size_t source = 0;
    std::size_t target = 0;
};

struct Coincidence {
    /// The observed links. No episode is in two of them.
    std::vector<EpisodeLink> links;
    double expected = 0;
    /// Corrected for the number of lag bands, but not for the number of segment pairs.
    double p_value = 1;

    double get_lift() const {
        return expected > 0 ? static_cast<double>(links.size()) / expected : 0;
    }
};

class ChanceModel final {
public:
    /// A segment pair with fewer links is not tested.
    static constexpr std::size_t min_link_count = 2;

    /// `week` is the working time in a week. `segments` must outlive the model.
    explicit ChanceModel(const OutlierTimeSeries& segments,
                         WorkingDuration week = std::chrono::weeks{1});

    const std::vector<Episode>& get_episodes(std::size_t segment) const {
        return episodes_[segment];
    }

    /// Tests whether `target` follows `source`, in the most significant lag band. `link_filter`
    /// applies to the observed links but not to the expected ones, so the test is conservative.
    Coincidence test_pair(std::size_t source, std::size_t target,
                          const std::function<bool(EpisodeLink)>& link_filter = {}) const;

    /// Returns the weighted Bonferroni factor of one pair among all testable pairs. Half of the
    /// error rate is allocated to pairs with a common activity and half to the others; segments
    /// with few outliers have less weight. No weight depends on the outliers' times.
    double count_global_tests(std::size_t source, std::size_t target) const;

    /// Returns the factor among the pairs that include one of `pattern_segments`, allocated
    /// likewise.
    double count_local_tests(std::size_t source, std::size_t target,
                             const std::vector<std::size_t>& pattern_segments) const;

private:
    void compute_test_weights();
    bool has_common_activity(std::size_t a, std::size_t b) const;

    const OutlierTimeSeries& segments_;
    std::vector<std::vector<Episode>> episodes_;
    /// For each episode, its rank by strength within its segment, from 0.
    std::vector<std::vector<std::size_t>> ranks_;
    /// For each episode, its onset on the circular timeline.
    std::vector<std::vector<WorkingDuration>> onsets_;
    /// For each segment, its weight and the number of testable segments with a common activity.
    std::vector<double> weights_;
    std::vector<double> neighbour_counts_;
    double testable_count_ = 0;
    /// The sums of the products of weights, over the ordered pairs.
    double total_pair_weight_ = 0;
    double neighbour_pair_weight_ = 0;
    WorkingDuration span_{};
    WorkingDuration step_{};
};

/// The probability of at least `successes` in `trials`.
double compute_binomial_tail(std::size_t successes, std::size_t trials, double probability);

}  // namespace knockon::statistics
