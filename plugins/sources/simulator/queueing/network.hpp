// An open queueing network, and its generation from a seed.
#pragma once

#include <string>
#include <vector>

#include "settings.hpp"

namespace knockon::simulator::queueing {

/// The index of the instantaneous activity that marks a case's arrival.
inline constexpr std::size_t entry_activity = 0;

enum class StationKind { entry, server, delay, batch };

/// The queue of one activity.
struct Station {
    std::string name;
    StationKind kind = StationKind::server;
    /// The mean number of visits per case.
    double visit_ratio = 1;
    std::size_t pool = 0;
    /// The mean service time or delay; for a batch station, the period.
    double mean_duration = 0;
    Distribution distribution = Distribution::exponential;
    /// Sigma of a log-normal distribution, or the integer shape of a gamma distribution.
    double shape = 1;
    /// For a batch station, the time of the first release.
    double phase = 0;
    /// The maximum number of queued cases, excluding those in service.
    std::optional<std::size_t> buffer_capacity;
};

struct Pool {
    std::size_t server_count = 1;
    QueueOrder queue_order = QueueOrder::fifo;
    double utilization = 0;
};

/// Every case passes the blocks in sequence. All but `single` also own station `station + 1`.
struct RoutingBlock {
    enum class Kind { single, choice, loop, parallel };

    Kind kind = Kind::single;
    std::size_t station = 0;
    /// Of the second station: as the alternative of a choice, or as the rework of a loop.
    double probability = 0;
};

struct Network {
    double mean_interarrival_time = 1;
    /// Indexed by activity, starting with `entry_activity`.
    std::vector<Station> stations;
    std::vector<Pool> pools;
    /// Excludes the entry activity.
    std::vector<RoutingBlock> blocks;
};

/// Throws std::invalid_argument if `settings.activity_count` is too small for the features.
Network generate_network(const Settings& settings);

}  // namespace knockon::simulator::queueing
