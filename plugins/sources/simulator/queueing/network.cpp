#include "network.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "random.hpp"

namespace knockon::simulator::queueing {
namespace {

using BlockKind = RoutingBlock::Kind;

std::size_t count_required_activities(const Settings& settings) {
    return 2 * (settings.choice_count + settings.loop_count + settings.parallel_count) +
           settings.features.delay_count + settings.batch_count;
}

/// Returns the blocks in random order, with their stations and visit ratios.
Network draw_topology(const Settings& settings, RandomGenerator& random) {
    std::vector<std::pair<BlockKind, StationKind>> kinds;
    kinds.insert(kinds.end(), settings.choice_count, {BlockKind::choice, StationKind::server});
    kinds.insert(kinds.end(), settings.loop_count, {BlockKind::loop, StationKind::server});
    kinds.insert(kinds.end(), settings.parallel_count, {BlockKind::parallel, StationKind::server});
    kinds.insert(kinds.end(), settings.features.delay_count,
                 {BlockKind::single, StationKind::delay});
    kinds.insert(kinds.end(), settings.batch_count, {BlockKind::single, StationKind::batch});
    kinds.insert(kinds.end(), settings.activity_count - count_required_activities(settings),
                 {BlockKind::single, StationKind::server});
    random.shuffle(std::span{kinds});

    Network network;
    network.mean_interarrival_time =
        settings.span / static_cast<double>(std::max<std::int64_t>(settings.case_count, 1));
    network.stations.push_back({.name = "Arrival", .kind = StationKind::entry});
    for (const auto& [block_kind, station_kind] : kinds) {
        RoutingBlock& block = network.blocks.emplace_back(block_kind, network.stations.size());
        const auto add_station = [&](double visit_ratio) {
            network.stations.push_back(
                {"Activity " + std::to_string(network.stations.size()), station_kind, visit_ratio});
        };
        if (block_kind == BlockKind::choice) {
            block.probability = random.draw_between(0.3, 0.7);
            add_station(1 - block.probability);
            add_station(block.probability);
        } else if (block_kind == BlockKind::loop) {
            block.probability = random.draw_between(0.1, 0.25);
            add_station(1 / (1 - block.probability));
            add_station(block.probability / (1 - block.probability));
        } else {
            add_station(1);
            if (block_kind == BlockKind::parallel) add_station(1);
        }
    }
    for (auto [station, name] : std::views::zip(network.stations, settings.features.activity_names))
        station.name = name;
    return network;
}

/// Returns false if fewer than `count` stations follow a server that they could block.
bool assign_buffers(Network& network, std::size_t count, RandomGenerator& random) {
    const auto has_servers = [&network](const RoutingBlock& block) {
        return network.stations[block.station].kind == StationKind::server;
    };
    std::vector<std::size_t> candidates;
    for (const auto& [upstream, block] : std::views::pairwise(network.blocks)) {
        if (has_servers(upstream) && upstream.kind != BlockKind::parallel && has_servers(block) &&
            block.kind == BlockKind::single) {
            candidates.push_back(block.station);
        }
    }
    if (candidates.size() < count) return false;
    random.shuffle(std::span{candidates});
    for (const std::size_t station : std::span{candidates}.first(count)) {
        network.stations[station].buffer_capacity = 8 + random.draw_index(13);
    }
    return true;
}

/// Returns the stations of each pool, or nothing if too few can share one. A station with a finite
/// buffer has a dedicated pool, so blocking cannot form a cycle and deadlock.
std::optional<std::vector<std::vector<std::size_t>>> group_stations(const Network& network,
                                                                    std::size_t shared_pool_count,
                                                                    RandomGenerator& random) {
    std::vector<std::vector<std::size_t>> groups;
    std::vector<std::size_t> candidates;
    for (std::size_t index = 0; index < network.stations.size(); ++index) {
        const Station& station = network.stations[index];
        if (station.kind != StationKind::server) continue;
        if (station.buffer_capacity) {
            groups.push_back({index});
        } else {
            candidates.push_back(index);
        }
    }
    if (candidates.size() < 2 * shared_pool_count) return std::nullopt;
    random.shuffle(std::span{candidates});
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        if (index >= 2 * shared_pool_count || index % 2 == 0) groups.emplace_back();
        groups.back().push_back(candidates[index]);
    }
    std::ranges::sort(groups);
    return groups;
}

void assign_pools(Network& network, std::span<const std::vector<std::size_t>> groups,
                  const Settings& settings, RandomGenerator& random) {
    if (groups.empty()) return;
    const Features& features = settings.features;
    const double max_utilization = features.utilization.value_or(0.75);
    const std::size_t busiest_pool = random.draw_index(groups.size());
    for (const std::vector<std::size_t>& group : groups) {
        const std::size_t pool_index = network.pools.size();
        Pool& pool = network.pools.emplace_back();
        pool.server_count = 1 + random.draw_index(settings.max_server_count);
        pool.queue_order = static_cast<QueueOrder>(random.draw_index(2));
        if (features.queue_order != QueueOrder::mixed) pool.queue_order = features.queue_order;
        pool.utilization = random.draw_between(std::min(0.4, max_utilization), max_utilization);
        if (features.utilization && pool_index == busiest_pool) pool.utilization = max_utilization;

        const double work_per_case = pool.utilization * static_cast<double>(pool.server_count) *
                                     network.mean_interarrival_time;
        double total_weight = 0;
        for (const std::size_t index : group) {
            Station& station = network.stations[index];
            station.pool = pool_index;
            station.mean_duration = random.draw_between(1, 2);
            total_weight += station.mean_duration * station.visit_ratio;
        }
        for (const std::size_t index : group) {
            network.stations[index].mean_duration *= work_per_case / total_weight;
        }
    }
}

void assign_distributions(Network& network, const Settings& settings, RandomGenerator& random) {
    for (Station& station : network.stations) {
        station.distribution = static_cast<Distribution>(random.draw_index(3));
        if (settings.features.service_distribution != Distribution::mixed) {
            station.distribution = settings.features.service_distribution;
        }
        station.shape = station.distribution == Distribution::gamma
                            ? static_cast<double>(2 + random.draw_index(3))
                            : random.draw_between(0.4, 0.9);
        if (station.kind == StationKind::delay) {
            station.mean_duration = network.mean_interarrival_time * random.draw_between(3, 15);
        } else if (station.kind == StationKind::batch) {
            station.mean_duration = settings.batch_period;
            station.phase = random.draw_between(0, settings.batch_period);
        }
    }
}

}  // namespace

Network generate_network(const Settings& settings) {
    const std::string prefix = "\"steps\" is " + std::to_string(settings.activity_count);
    if (const std::size_t count = count_required_activities(settings);
        settings.activity_count < count) {
        throw std::invalid_argument{
            prefix + R"(, but "choices", "loops", "parallels", "delay_steps" and "batch_steps" )" +
            "require " + std::to_string(count) + " activities"};
    }
    RandomGenerator random{settings.seed, network_stream};
    constexpr int max_attempts = 200;
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
        Network network = draw_topology(settings, random);
        if (!assign_buffers(network, settings.features.finite_buffer_count, random)) continue;
        const auto groups = group_stations(network, settings.features.shared_pool_count, random);
        if (!groups) break;
        assign_pools(network, *groups, settings, random);
        assign_distributions(network, settings, random);
        return network;
    }
    throw std::invalid_argument{
        prefix + R"(, which is too few for "finite_buffers" = )" +
        std::to_string(settings.features.finite_buffer_count) + R"( and "shared_pools" = )" +
        std::to_string(settings.features.shared_pool_count) + R"(; increase "steps")"};
}

}  // namespace knockon::simulator::queueing
