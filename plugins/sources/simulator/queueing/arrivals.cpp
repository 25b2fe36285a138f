#include "arrivals.hpp"

#include <limits>

namespace knockon::simulator::queueing {
namespace {

/// Returns a variate of the station's distribution, scaled to mean 1.
double draw_unit_demand(const Station& station, RandomGenerator& random) {
    if (station.distribution == Distribution::log_normal) {
        return compute_portable_exp(station.shape * (random.draw_normal() - station.shape / 2));
    }
    if (station.distribution != Distribution::gamma) return random.draw_exponential();
    double product = 1;
    for (int phase = 0; phase < station.shape; ++phase) product *= random.draw_uniform();
    return -compute_portable_log(product) / station.shape;
}

std::vector<Visit> draw_visits(const Network& network, RandomGenerator& random) {
    std::vector<Visit> visits;
    visits.reserve(network.stations.size());
    visits.emplace_back();
    const auto add_visit = [&](std::size_t activity) {
        const Station& station = network.stations[activity];
        const double demand = station.mean_duration * draw_unit_demand(station, random);
        visits.push_back({activity, demand, random.draw_uniform()});
    };
    for (const RoutingBlock& block : network.blocks) {
        switch (block.kind) {
            case RoutingBlock::Kind::single: add_visit(block.station); break;
            case RoutingBlock::Kind::choice:
                add_visit(block.station + (random.draw_bernoulli(block.probability) ? 1 : 0));
                break;
            case RoutingBlock::Kind::loop:
                add_visit(block.station);
                while (random.draw_bernoulli(block.probability)) {
                    add_visit(block.station + 1);
                    add_visit(block.station);
                }
                break;
            case RoutingBlock::Kind::parallel:
                add_visit(block.station);
                visits.back().is_fork = true;
                add_visit(block.station + 1);
                break;
        }
    }
    return visits;
}

}  // namespace

Arrivals::Arrivals(const Network& network, std::span<const Disruption> disruptions,
                   std::uint64_t seed, std::int64_t case_count)
    : network_{network}, seed_{seed} {
    schedule_arrival({0, network.mean_interarrival_time, std::numeric_limits<double>::infinity(),
                      case_count, RandomGenerator{seed, first_arrival_stream}},
                     0);
    for (const Disruption& surge : disruptions) {
        if (surge.kind != DisruptionKind::demand_surge) continue;
        schedule_arrival({surge.id, network.mean_interarrival_time / (surge.factor - 1), surge.end,
                          std::numeric_limits<std::int64_t>::max(),
                          RandomGenerator{seed, first_arrival_stream + surge.id}},
                         surge.start);
    }
}

void Arrivals::schedule_arrival(PoissonProcess process, double time) {
    time += process.mean_interarrival_time * process.random.draw_exponential();
    if (time < process.end && process.case_count < process.max_case_count) {
        processes_.emplace(time, process);
    }
}

Case Arrivals::pop_case() {
    auto [time, process] = *processes_.begin();
    processes_.erase(processes_.begin());
    RandomGenerator random{seed_, first_case_stream * (process.surge_id + 1) +
                                      static_cast<std::uint64_t>(process.case_count++)};
    schedule_arrival(process, time);
    return {time, process.surge_id, draw_visits(network_, random)};
}

}  // namespace knockon::simulator::queueing
