// The inactivity criterion of both working-time estimators: the `calendar` stage, which needs the
// complete log, and `WeekClock`, which is incremental.
#pragma once

namespace knockon::time {

/// Whether a period with `event_count` events is outside working time, given the `reference_count`
/// of an active period of the same length.
constexpr bool is_inactive(double event_count, double reference_count) {
    constexpr double max_inactive_share = 0.15;
    return event_count < max_inactive_share * reference_count;
}

}  // namespace knockon::time
