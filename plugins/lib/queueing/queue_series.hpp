// An activity as a queue: its arrivals, departures and backlog in each bin.
#pragma once

#include "queueing/instance_record.hpp"
#include "queueing/time_grid.hpp"

namespace knockon::queueing {

struct SampledWait {
    double enabled = 0;
    double duration = 0;
    std::uint32_t predecessor = no_index;

    double get_end() const { return enabled + duration; }
    auto operator<=>(const SampledWait&) const = default;
};

struct QueueSeries {
    QueueSeries() = default;
    /// `instance_count` instances will be added, of which about `sample_size` are sampled.
    QueueSeries(const TimeGrid& time_grid, std::int64_t instance_count, std::size_t sample_size);

    void add(const InstanceRecord& instance);
    /// Ends the adding.
    void finish();

    /// Narrows a range of bins without departures to the departures on either side of it.
    TimeRange find_gap_bounds(BinRange bins) const;

    TimeGrid grid;
    std::vector<std::uint32_t> arrivals;
    std::vector<std::uint32_t> departures;
    /// At the end of each bin.
    std::vector<std::uint32_t> backlog;
    /// Averaged over the time of each bin.
    std::vector<double> mean_backlog;
    /// Completed waits of a random share of the cases, in order of entry.
    std::vector<SampledWait> sample;
    /// All completed waits of a random share of the time, in order of entry.
    std::vector<SampledWait> consecutive_sample;

private:
    /// The first and last departure of each bin, as shares of its width.
    std::vector<std::pair<float, float>> departure_offsets_;
    double sample_share_ = 1;
};

}  // namespace knockon::queueing
