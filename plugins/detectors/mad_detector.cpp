#include <cmath>
#include <knockon/detector.hpp>
#include <numeric>

#include "statistics/quantile.hpp"
#include "statistics/samples.hpp"

namespace knockon::detectors {
namespace {

/// The modified z-score, 0.6745 (duration - median) / MAD. If the MAD is 0, the mean absolute
/// deviation replaces it. Both constants scale the spread to the standard deviation of a normal
/// distribution.
class MadDetector final {
public:
    struct Options {
        double threshold = 15;
        std::int64_t min_entry_count = 30;

        void declare(OptionList& list) {
            list.add("threshold", threshold, "Modified z-scores above this are outliers").above(0);
            statistics::declare_min_waits(list, min_entry_count);
        }
    };

    explicit MadDetector(const Options& options) : options_{options} {}

    void observe(const Wait& wait) {
        samples_.add(wait.segment, wait.case_id(), {wait.start, wait.length});
    }

    void observed() {
        samples_.drain_samples(options_.min_entry_count,
                               [this](Segment segment, const statistics::DurationSample& sample) {
                                   spreads_[segment] = compute_spread(sample);
                               });
    }

    std::optional<Anomaly> score(const Wait& wait) const {
        const Spread* spread = spreads_.find(wait.segment);
        if (spread == nullptr || wait.length <= spread->median) return std::nullopt;
        // If all sampled durations equal the median, this one contributes the entire deviation.
        const double score =
            spread->sigma > Seconds{0}
                ? (wait.length - spread->median) / spread->sigma
                : static_cast<double>(spread->entry_count) / sigmas_per_mean_deviation;
        if (score <= options_.threshold) return std::nullopt;
        return Anomaly{score, spread->median};
    }

private:
    static constexpr double mads_per_sigma = 0.6745;
    static constexpr double sigmas_per_mean_deviation = 1.2533;

    struct Spread {
        Seconds median;
        Seconds sigma;
        std::int64_t entry_count;
    };

    static Spread compute_spread(const statistics::DurationSample& sample) {
        std::vector<double> values = sample.get_durations();
        std::ranges::sort(values);  // Makes the sum independent of the input order.
        const double median = statistics::compute_quantile(values, 0.5);
        for (double& value : values) value = std::abs(value - median);
        const double mad = statistics::compute_quantile(values, 0.5);
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / std::ssize(values);
        const double sigma = mad > 0 ? mad / mads_per_sigma : mean * sigmas_per_mean_deviation;
        return {Seconds{median}, Seconds{sigma}, sample.total_count};
    }

    Options options_;
    statistics::SegmentSampler samples_;
    PerSegment<Spread> spreads_;
};

}  // namespace

Component make_mad_detector() {
    return detector<MadDetector>(
        "mad_detector", "Flags durations far above the median, in median absolute deviations");
}

}  // namespace knockon::detectors
