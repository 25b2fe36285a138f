// Tests whether one series of onsets follows another more often than expected, at any lag.
#pragma once

#include "statistics/chance_model.hpp"

namespace knockon::statistics {

struct Onset {
    WorkingDuration time;
    std::size_t episode;
};

/// Ascending.
using Onsets = std::vector<Onset>;

/// The lags in (`min_lag`, `max_lag`].
struct LagBand {
    WorkingDuration min_lag;
    WorkingDuration max_lag;
};

/// Times modulo `steps * step`.
struct CircularTimeline {
    WorkingDuration step;
    std::int64_t steps;

    WorkingDuration get_length() const { return step * steps; }
};

/// Retains the coincidence with the lowest p-value among the tested bands.
class LagSearch final {
public:
    /// Onsets lie in [0, `span`] and are shifted by multiples of `step`. See
    /// `ChanceModel::test_pair` for `link_filter`.
    LagSearch(WorkingDuration span, WorkingDuration step,
              const std::function<bool(EpisodeLink)>& link_filter)
        : span_{span}, timeline_{step, span / step + 1}, link_filter_{link_filter} {}

    void test_all_bands(const Onsets& sources, const Onsets& targets);
    Coincidence take_result() &&;

private:
    void test_band(const Onsets& sources, const Onsets& targets, LagBand band);

    WorkingDuration span_;
    CircularTimeline timeline_;
    const std::function<bool(EpisodeLink)>& link_filter_;
    Coincidence best_;
    int tested_band_count_ = 0;
    std::vector<EpisodeLink> links_;
};

}  // namespace knockon::statistics
