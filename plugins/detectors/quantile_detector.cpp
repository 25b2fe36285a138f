#include <knockon/detector.hpp>

#include "statistics/quantile.hpp"
#include "statistics/samples.hpp"

namespace knockon::detectors {
namespace {

/// The score is the duration divided by the quantile, or by one second if that is greater.
class QuantileDetector final {
public:
    struct Options {
        double quantile = 0.98;
        std::int64_t min_entry_count = 30;

        void declare(OptionList& list) {
            list.add("quantile", quantile,
                     "Durations above this quantile of their segment are outliers")
                .between(0.5, 1);
            statistics::declare_min_waits(list, min_entry_count);
        }
    };

    explicit QuantileDetector(const Options& options) : options_{options} {}

    void observe(const Wait& wait) {
        samples_.add(wait.segment, wait.case_id(), {wait.start, wait.length});
    }

    void observed() {
        samples_.drain_samples(
            options_.min_entry_count,
            [this](Segment segment, const statistics::DurationSample& sample) {
                quantiles_[segment] = {
                    Seconds{statistics::compute_quantile(sample.get_durations(), 0.5)},
                    Seconds{
                        statistics::compute_quantile(sample.get_durations(), options_.quantile)}};
            });
    }

    std::optional<Anomaly> score(const Wait& wait) const {
        const Quantiles* quantiles = quantiles_.find(wait.segment);
        if (quantiles == nullptr || wait.length <= quantiles->threshold) return std::nullopt;
        return Anomaly{wait.length / std::max(quantiles->threshold, Seconds{1}), quantiles->median};
    }

private:
    struct Quantiles {
        Seconds median;
        Seconds threshold;
    };

    Options options_;
    statistics::SegmentSampler samples_;
    PerSegment<Quantiles> quantiles_;
};

}  // namespace

Component make_quantile_detector() {
    return detector<QuantileDetector>("quantile_detector",
                                      "Flags the longest durations of each segment");
}

}  // namespace knockon::detectors
