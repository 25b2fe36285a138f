#include "queueing/queue_series.hpp"

#include <numbers>

namespace knockon::queueing {

QueueSeries::QueueSeries(const TimeGrid& time_grid, std::int64_t instance_count,
                         std::size_t sample_size)
    : grid{time_grid},
      arrivals(grid.size()),
      departures(grid.size()),
      backlog(grid.size()),
      mean_backlog(grid.size()),
      departure_offsets_(grid.size(), {1, 0}),
      sample_share_{static_cast<double>(sample_size) / std::max<std::int64_t>(instance_count, 1)} {}

void QueueSeries::add(const InstanceRecord& instance) {
    // In fixed point, so that the sums are exact in any order.
    const auto get_offset = [this](std::size_t bin, double time) {
        return static_cast<std::int64_t>((time - grid.get_begin(bin)) / grid.get_width() * 0x1p24) *
               0x1p-24;
    };
    const std::size_t arrival_bin = grid.find_bin(instance.enabled);
    ++arrivals[arrival_bin];
    mean_backlog[arrival_bin] += 1 - get_offset(arrival_bin, instance.enabled);
    if (instance.is_censored()) return;

    const std::size_t departure_bin = grid.find_bin(instance.end);
    const double offset = get_offset(departure_bin, instance.end);
    ++departures[departure_bin];
    mean_backlog[departure_bin] -= 1 - offset;
    auto& [first, last] = departure_offsets_[departure_bin];
    first = std::min(first, static_cast<float>(offset));
    last = std::max(last, static_cast<float>(offset));

    const SampledWait wait{instance.enabled, instance.end - instance.enabled, instance.predecessor};
    if (is_sampled(instance.case_hash, sample_share_)) sample.push_back(wait);
    // Multiples of the golden ratio spread the selected blocks of bins evenly.
    constexpr auto golden_ratio = static_cast<std::uint32_t>((std::numbers::phi - 1) * 0x1p32);
    const auto block_hash = static_cast<std::uint32_t>(arrival_bin / 4) * golden_ratio;
    if (is_sampled(block_hash, sample_share_ / 2)) consecutive_sample.push_back(wait);
}

void QueueSeries::finish() {
    std::uint32_t waiting_count = 0;
    for (std::size_t bin = 0; bin < grid.size(); ++bin) {
        mean_backlog[bin] += waiting_count;
        waiting_count += arrivals[bin] - departures[bin];
        backlog[bin] = waiting_count;
    }
    std::ranges::sort(sample);
    std::ranges::sort(consecutive_sample);
}

TimeRange QueueSeries::find_gap_bounds(BinRange bins) const {
    TimeRange gap = grid.get_times(bins);
    if (bins.begin > 0 && departures[bins.begin - 1] > 0) {
        gap.begin -= (1 - departure_offsets_[bins.begin - 1].second) * grid.get_width();
    }
    if (bins.end < grid.size() && departures[bins.end] > 0) {
        gap.end += departure_offsets_[bins.end].first * grid.get_width();
    }
    return gap;
}

}  // namespace knockon::queueing
