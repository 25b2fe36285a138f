#include "counterfactual.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "simulation.hpp"

namespace knockon::simulator::queueing {
namespace {

struct ActivityTotal {
    double visit_count = 0;
    double sojourn_time = 0;
    /// For the first of two parallel branches, the time from fork to join.
    double fork_join_time = 0;
};

std::vector<ActivityTotal> simulate_totals(const Network& network,
                                           std::span<const Disruption> disruptions,
                                           const Settings& settings) {
    const double horizon =
        settings.features.is_truncated ? settings.span : std::numeric_limits<double>::infinity();
    const auto compute_sojourn_time = [horizon](const Visit& visit) {
        return std::min(visit.completion_time, horizon) - std::min(visit.enabling_time, horizon);
    };
    std::vector<ActivityTotal> totals(network.stations.size());
    Simulation simulation{network, disruptions, settings.seed, settings.case_count};
    while (const std::optional<Case> completed = simulation.complete_next_case()) {
        for (const auto& [index, visit] : std::views::enumerate(completed->visits)) {
            ActivityTotal& total = totals[visit.activity];
            ++total.visit_count;
            total.sojourn_time += compute_sojourn_time(visit);
            if (!visit.is_fork) continue;
            total.fork_join_time += std::max(compute_sojourn_time(visit),
                                             compute_sojourn_time(completed->visits[index + 1]));
        }
    }
    return totals;
}

std::vector<double> subtract_totals(const Network& network, std::span<const ActivityTotal> actual,
                                    std::span<const ActivityTotal> counterfactual,
                                    std::span<const ActivityTotal> undisturbed) {
    const auto subtract = [&](std::size_t activity, double ActivityTotal::* time) {
        const double extra_visit_count =
            actual[activity].visit_count - counterfactual[activity].visit_count;
        const double mean =
            undisturbed[activity].*time / std::max(undisturbed[activity].visit_count, 1.0);
        return actual[activity].*time - counterfactual[activity].*time - extra_visit_count * mean;
    };
    std::vector<double> excess;
    excess.reserve(actual.size());
    for (std::size_t activity = 0; activity < actual.size(); ++activity) {
        excess.push_back(subtract(activity, &ActivityTotal::sojourn_time));
    }
    for (const RoutingBlock& block : network.blocks) {
        if (block.kind != RoutingBlock::Kind::parallel) continue;
        const double join_excess = subtract(block.station, &ActivityTotal::fork_join_time);
        const double sign = join_excess < 0 ? -1 : 1;
        const double first = std::max(sign * excess[block.station], 0.0);
        const double second = std::max(sign * excess[block.station + 1], 0.0);
        const double first_share = first + second > 0 ? first / (first + second) : 0.5;
        excess[block.station] = join_excess * first_share;
        excess[block.station + 1] = join_excess * (1 - first_share);
    }
    return excess;
}

}  // namespace

std::vector<std::vector<double>> compute_excess(const Network& network,
                                                std::span<const Disruption> disruptions,
                                                const Settings& settings) {
    if (disruptions.empty()) return {};
    const std::vector<ActivityTotal> actual = simulate_totals(network, disruptions, settings);
    const std::vector<ActivityTotal> undisturbed = simulate_totals(network, {}, settings);
    std::vector<std::vector<double>> excess;
    for (std::ptrdiff_t index = 0; index < std::ssize(disruptions); ++index) {
        std::vector<Disruption> others{disruptions.begin(), disruptions.end()};
        others.erase(others.begin() + index);
        excess.push_back(subtract_totals(network, actual,
                                         simulate_totals(network, others, settings), undisturbed));
    }
    return excess;
}

}  // namespace knockon::simulator::queueing
