#include "disruptions.hpp"

#include <algorithm>
#include <stdexcept>

#include "random.hpp"

namespace knockon::simulator::queueing {
namespace {

/// Excludes rarely visited activities, at which 150 arrivals would take a large part of the span.
std::vector<std::size_t> find_disruptable_activities(const Network& network) {
    constexpr double min_visit_ratio = 0.3;
    std::vector<std::size_t> activities;
    for (std::size_t index = 0; index < network.stations.size(); ++index) {
        const Station& station = network.stations[index];
        if (station.kind == StationKind::server && station.visit_ratio >= min_visit_ratio) {
            activities.push_back(index);
        }
    }
    return activities;
}

/// Returns nothing if `kind` needs a server and `activities` is empty.
std::optional<Disruption> draw_disruption(const Network& network, const Settings& settings,
                                          std::span<const std::size_t> activities,
                                          RandomGenerator& random) {
    Disruption disruption{.kind = settings.features.disruption_kind};
    if (disruption.kind == DisruptionKind::mixed) {
        disruption.kind = static_cast<DisruptionKind>(random.draw_index(3));
    }
    if (disruption.kind == DisruptionKind::demand_surge) {
        disruption.factor = random.draw_between(2, 4);
    } else {
        if (activities.empty()) return std::nullopt;
        disruption.activity = activities[random.draw_index(activities.size())];
        if (disruption.kind == DisruptionKind::slowdown) {
            disruption.factor = random.draw_between(2.5, 6);
        }
    }
    const double interarrival_time =
        network.mean_interarrival_time / network.stations[disruption.activity].visit_ratio;
    const double length =
        std::min(random.draw_between(30, 150) * interarrival_time, settings.span / 20);
    disruption.start = random.draw_between(0.05 * settings.span, 0.95 * settings.span - length);
    disruption.end = disruption.start + length;
    return disruption;
}

}  // namespace

std::vector<Disruption> generate_disruptions(const Network& network, const Settings& settings) {
    if (settings.case_count == 0) return {};
    RandomGenerator random{settings.seed, disruption_stream};
    const std::vector<std::size_t> activities = find_disruptable_activities(network);
    const std::size_t count = settings.features.disruption_count;
    std::vector<Disruption> disruptions;
    for (std::size_t attempt = 0; disruptions.size() < count; ++attempt) {
        if (attempt == 100 * count) {
            throw std::invalid_argument{"\"disruptions\" is " + std::to_string(count) +
                                        ", but only " + std::to_string(disruptions.size()) +
                                        R"( fit; increase "cases" or "steps")"};
        }
        const auto candidate = draw_disruption(network, settings, activities, random);
        const auto overlaps_candidate = [&candidate](const Disruption& other) {
            return other.activity == candidate->activity && other.start < candidate->end &&
                   candidate->start < other.end;
        };
        if (candidate && std::ranges::none_of(disruptions, overlaps_candidate)) {
            disruptions.push_back(*candidate);
        }
    }
    std::ranges::stable_sort(disruptions, {}, &Disruption::start);
    for (std::uint64_t id = 0; Disruption& disruption : disruptions) disruption.id = ++id;
    return disruptions;
}

}  // namespace knockon::simulator::queueing
