// The parameters of the queueing model. Times and durations are seconds of working time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace knockon::simulator::queueing {

enum class Distribution { exponential, log_normal, gamma, mixed };
enum class QueueOrder { fifo, random, mixed };
enum class DisruptionKind { outage, slowdown, demand_surge, mixed };

/// The parameters that the scripted model does not have. `mixed` values are drawn from the seed.
struct Features {
    std::size_t shared_pool_count = 1;
    std::size_t delay_count = 1;
    std::size_t finite_buffer_count = 1;
    /// Of the busiest pool.
    std::optional<double> utilization;
    Distribution service_distribution = Distribution::mixed;
    QueueOrder queue_order = QueueOrder::mixed;
    std::size_t disruption_count = 6;
    DisruptionKind disruption_kind = DisruptionKind::mixed;
    bool is_truncated = false;
    bool has_start_times = false;
    bool has_resource_names = true;
    /// From the entry activity on. The activities beyond the list are numbered.
    std::vector<std::string> activity_names;
};

struct Settings {
    std::uint64_t seed = 1;
    /// Excludes the extra cases of demand surges.
    std::int64_t case_count = 10'000;
    double span = 364 * 86'400;
    /// Excludes the entry activity.
    std::size_t activity_count = 10;
    std::size_t choice_count = 1;
    std::size_t loop_count = 1;
    std::size_t parallel_count = 0;
    std::size_t batch_count = 1;
    double batch_period = 86'400;
    std::size_t max_server_count = 5;
    Features features;
};

/// Independent random streams. Case `n` of arrival process `p` uses `first_case_stream` + 2^40 p +
/// n, and process `p` draws its arrival times from `first_arrival_stream` + p.
enum RandomStream : std::uint64_t {
    network_stream,
    disruption_stream,
    first_arrival_stream,
    first_case_stream = std::uint64_t{1} << 40
};

}  // namespace knockon::simulator::queueing
