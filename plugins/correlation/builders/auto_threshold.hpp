// The estimator for `activity_threshold = "auto"`.
#pragma once

#include "statistics/chance_model.hpp"

namespace knockon::builders {

struct ThresholdEstimate {
    statistics::WorkingDuration threshold{};
    /// False if no pair of segments is significant. The threshold then only spans the gaps within
    /// episodes.
    bool from_links = false;
};

/// The minimum threshold that spans the lags of the significant links, times a safety factor.
/// `week` is the working time in a week. The result is rounded up to seconds.
ThresholdEstimate estimate_activity_threshold(const statistics::OutlierTimeSeries& segments,
                                              statistics::WorkingDuration week);

}  // namespace knockon::builders
