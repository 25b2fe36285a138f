#include <knockon/detector.hpp>

#include "running_moments.hpp"

namespace knockon::detectors {
namespace {

enum class Direction { slow, fast, both };
enum class BaselineMode { running, whole_log };

/// PErrCas, section 4.1.
class ZScoreDetector final {
public:
    struct Options {
        double threshold = 5;
        std::uint64_t warmup = 30;
        Direction direction = Direction::slow;
        BaselineMode baseline = BaselineMode::running;
        std::optional<Duration> half_life;

        void declare(OptionList& list) {
            list.add("threshold", threshold, "The z-score beyond which a duration is an outlier")
                .at_least(0);
            list.add("warmup", warmup, "The minimum number of durations in a segment's baseline");
            list.add("direction", direction, {"slow", "fast", "both"},
                     "Which tail of the distribution is flagged");
            list.add("baseline", baseline, {"running", "whole_log"},
                     "Scores each duration against the preceding ones, or against all");
            list.add("half_life", half_life,
                     "The age at which a duration has half its weight in a running baseline, whose "
                     "total weight stays at least `warmup`; requires segments sorted by end time")
                .above(0)
                .or_word("never");
        }
    };

    explicit ZScoreDetector(const Options& options) : options_{options} {
        if (options.half_life && options.baseline == BaselineMode::whole_log) {
            throw OptionError{"half_life", "a half-life requires baseline = \"running\""};
        }
    }

    int passes() const { return options_.baseline == BaselineMode::whole_log ? 1 : 0; }

    void observe(const Wait& wait) { moments_[wait.segment].add(wait.length.count()); }

    std::optional<Anomaly> score(const Wait& wait) {
        RunningMoments& moments = moments_[wait.segment];
        if (options_.half_life) decay_moments(moments, wait, *options_.half_life);
        const std::optional<Anomaly> anomaly = score_duration(wait.length.count(), moments);
        if (options_.baseline == BaselineMode::running) moments.add(wait.length.count());
        return anomaly;
    }

    void state(Archive& archive) { archive(moments_, last_decay_times_); }

private:
    void decay_moments(RunningMoments& moments, const Wait& wait, Seconds half_life) {
        Time& last_decay_time = last_decay_times_[wait.segment];
        if (moments.count > 0 && wait.end <= last_decay_time) return;
        const Seconds elapsed = wait.end - std::exchange(last_decay_time, wait.end);
        // The margin of 0.5 keeps rounding errors from taking the count below `warmup`.
        moments.decay(std::exp2(-elapsed / half_life), static_cast<double>(options_.warmup) + 0.5);
    }

    std::optional<Anomaly> score_duration(double seconds, const RunningMoments& moments) const {
        if (!moments.may_exceed(seconds, options_.threshold)) return std::nullopt;
        if (moments.count < static_cast<double>(options_.warmup) ||
            moments.squared_deviations <= 0) {
            return std::nullopt;
        }
        const double z = moments.compute_z_score(seconds);
        const bool slow = z > options_.threshold && options_.direction != Direction::fast;
        const bool fast = -z > options_.threshold && options_.direction != Direction::slow;
        if (!slow && !fast) return std::nullopt;
        return Anomaly{z, Seconds{moments.mean}};
    }

    Options options_;
    PerSegment<RunningMoments> moments_;
    PerSegment<Time> last_decay_times_;
};

}  // namespace
Component make_zscore_detector() {
    return detector<ZScoreDetector>(
        "zscore_detector", "Flags durations far from their segment's mean, as PErrCas does");
}

}  // namespace knockon::detectors
