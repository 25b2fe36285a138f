// How many departures, or outside arrivals, a bin would have without a disruption.
#pragma once

#include <span>

#include "queueing/queue_series.hpp"

namespace knockon::queueing {

/// Fits the departures of `regime` as a non-decreasing function of the backlog times a periodic
/// profile, on the bins that are not `excluded`, and writes that range of `expected`. Beyond the
/// largest fitted backlog the function is constant. A case joins the backlog `lag_bin_count` bins
/// after it arrives, which is the time that nearly every case takes.
void fit_expected_departures(const QueueSeries& series, std::span<const std::uint16_t> slots,
                             const BinMask& excluded, BinRange regime, std::size_t lag_bin_count,
                             std::span<double> expected);

/// Fits counts as a running median times a periodic profile.
std::vector<double> fit_expected_arrivals(std::span<const std::uint32_t> counts,
                                          std::span<const std::uint16_t> slots,
                                          const BinMask& excluded);

}  // namespace knockon::queueing
