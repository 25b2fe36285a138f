// Detects runs with more slow entries than expected for independent durations.
//
//     const DurationScale scale{recent_durations};
//     BurstTest test{entries_per_year, false_alarms_per_year};
//     for (const double duration : durations_by_start) {
//         if (auto burst = test.add(scale.score_duration(duration))) report_burst(*burst);
//     }
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace knockon::statistics {

/// The quantiles of a segment's durations, and the log-likelihood ratio of each grade between them.
/// It is rank-based, so independent of the unit and of the distribution's shape.
class DurationScale final {
public:
    /// `durations` must not be empty.
    explicit DurationScale(std::vector<double> durations);

    double get_median() const { return median_; }

    /// A duration above this is slow: in the top decile and above the fence.
    double get_slow_threshold() const { return thresholds_.front(); }
    bool is_slow(double duration) const { return duration > get_slow_threshold(); }

    /// Returns the duration that one in `entry_count` entries would exceed under a power-law tail,
    /// or infinity if the upper quartile is not positive.
    double compute_extreme_threshold(double entry_count) const;

    /// Returns the log-likelihood ratio of a jam against the baseline. Negative unless slow.
    double score_duration(double duration) const {
        std::size_t grade = 0;
        while (grade < grade_count && duration > thresholds_[grade]) ++grade;
        return log_likelihood_ratios_[grade];
    }

    /// An upper bound on the score of any scale fitted to at most `sample_size` durations.
    static double compute_max_score(double sample_size);

private:
    static constexpr std::size_t grade_count = 4;

    double median_;
    double upper_quartile_;
    double upper_decile_;
    std::array<double, grade_count> thresholds_{};
    std::array<double, grade_count + 1> log_likelihood_ratios_{};
};

/// The entries in [`first`, `last`], indexed from 0 in insertion order.
struct Burst {
    std::size_t first = 0;
    std::size_t last = 0;
    double log_likelihood_ratio = 0;
};

/// Page's cumulative sum test. Trivially copyable, so its bytes are its state.
class BurstTest final {
public:
    /// Among `entry_count` independent durations, fewer than `false_alarms` bursts are expected.
    BurstTest(double entry_count, double false_alarms);

    /// Adds the score of the next entry, or the sum for entries with equal starts. Returns a burst
    /// when it has ended.
    std::optional<Burst> add(double log_likelihood_ratio) {
        sum_ += log_likelihood_ratio;
        if (sum_ > best_.log_likelihood_ratio) {
            best_.last = added_count_;
            best_.log_likelihood_ratio = sum_;
        }
        ++added_count_;
        if (sum_ > 0 && sum_ > best_.log_likelihood_ratio - threshold_) return std::nullopt;

        const std::optional<Burst> ended = get_current_burst();
        sum_ = 0;
        best_ = {added_count_, added_count_, 0};
        return ended;
    }

    /// Returns the significant burst that has not ended yet, if any.
    std::optional<Burst> get_current_burst() const {
        return best_.log_likelihood_ratio >= threshold_ ? std::optional{best_} : std::nullopt;
    }

    /// The index of the first entry that can still become part of a burst.
    std::size_t get_run_start() const { return best_.first; }

private:
    double threshold_;
    double sum_ = 0;
    std::size_t added_count_ = 0;
    Burst best_;
};

}  // namespace knockon::statistics
