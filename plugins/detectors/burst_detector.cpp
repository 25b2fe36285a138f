#include <deque>
#include <knockon/detector.hpp>

#include "burst_options.hpp"
#include "event_log/time_span.hpp"
#include "statistics/baseline.hpp"

namespace knockon::detectors {
namespace {

/// The first pass fits each segment's baseline. The second sums log-likelihood ratios in time bins,
/// so entries are neither sorted nor stored; it skips segments with a complete sample. An outlier's
/// score is the log-likelihood ratio of its duration.
class BurstDetector final {
public:
    struct Options : BurstOptions {
        bool extremes = false;
        std::int64_t min_entry_count = 30;

        void declare(OptionList& list) {
            declare_false_alarms(
                list,
                "The maximum expected number of false bursts per segment over the entire log");
            list.add("extremes", extremes,
                     "Also flags an isolated duration far beyond the tail of its segment's "
                     "distribution");
            statistics::declare_min_waits(list, min_entry_count);
        }
    };

    explicit BurstDetector(const Options& options) : options_{options} {}

    int passes() const { return 2; }

    void observe(const Wait& wait) {
        const statistics::SegmentEntry entry{wait.start, wait.length};
        if (is_sampling_) {
            span_finder_.add(wait.start);
            span_finder_.add(wait.end);
            return samples_.add(wait.segment, wait.case_id(), entry);
        }
        SegmentScan* const* scan = unresolved_.find(wait.segment);
        if (scan != nullptr) (*scan)->baseline.accumulate_score(entry, (*scan)->bin_scores);
    }

    void observed() {
        if (std::exchange(is_sampling_, false)) {
            span_ = span_finder_.find_span();
            samples_.drain_samples(options_.min_entry_count,
                                   std::bind_front(&BurstDetector::fit_baseline, this));
        } else {
            for (const auto& [segment, scan] : unresolved_) resolve_bursts(*scan);
        }
    }

    std::optional<Anomaly> score(const Wait& wait) {
        const SlowFilter* filter = filters_.find(wait.segment);
        if (filter == nullptr || wait.length <= filter->slow_threshold) return std::nullopt;
        // A mistyped year would outweigh every real delay.
        if (!span_.contains(wait.start) || !span_.contains(wait.end)) return std::nullopt;
        const auto& [baseline, bin_scores, in_burst] = *filter->scan;
        const statistics::SegmentEntry entry{wait.start, wait.length};
        if (!baseline.is_slow(entry)) return std::nullopt;
        const bool is_extreme = options_.extremes && baseline.is_extreme(entry);
        if (!is_extreme && !in_burst[baseline.get_bins().find_bin(entry.start)]) {
            return std::nullopt;
        }
        // The bonus ranks an extreme duration above the total score of a false-positive burst.
        const double extreme_bonus =
            is_extreme ? 3 * std::log(baseline.get_bins().get_entry_count()) : 0;
        return Anomaly{baseline.score_entry(entry) + extreme_bonus, baseline.get_median()};
    }

private:
    struct SegmentScan {
        statistics::SegmentBaseline baseline;
        std::vector<float> bin_scores;
        std::vector<bool> in_burst;
    };

    /// Rejects most durations without loading the segment's baseline into the CPU cache.
    struct SlowFilter {
        Seconds slow_threshold;
        const SegmentScan* scan;
    };

    void fit_baseline(Segment segment, statistics::DurationSample sample) {
        sample.sort_by_start();
        SegmentScan& scan =
            scans_.emplace_back(SegmentScan{statistics::SegmentBaseline{sample}, {}, {}});
        filters_[segment] = {scan.baseline.get_slow_threshold(), &scan};
        if (sample.is_complete()) {
            scan.bin_scores = scan.baseline.compute_bin_scores(sample.entries);
            resolve_bursts(scan);
        } else {
            scan.bin_scores.resize(scan.baseline.get_bins().size());
            unresolved_[segment] = &scan;
        }
    }

    void resolve_bursts(SegmentScan& scan) const {
        scan.in_burst = scan.baseline.find_burst_bins(std::exchange(scan.bin_scores, {}),
                                                      options_.false_alarms);
    }

    Options options_;
    bool is_sampling_ = true;
    event_log::TimeSpanFinder span_finder_;
    event_log::TimeSpan span_;
    statistics::SegmentSampler samples_;
    std::deque<SegmentScan> scans_;
    PerSegment<SegmentScan*> unresolved_;
    PerSegment<SlowFilter> filters_;
};

}  // namespace

Component make_burst_detector() {
    return detector<BurstDetector>("burst_detector",
                                   "Flags statistically significant bursts of long durations");
}

}  // namespace knockon::detectors
