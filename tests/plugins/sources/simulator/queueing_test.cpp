#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "queueing/counterfactual.hpp"
#include "queueing/simulation.hpp"
#include "queueing/working_clock.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

namespace queueing = simulator::queueing;
using queueing::Case;
using queueing::Disruption;
using queueing::DisruptionKind;
using queueing::Network;
using queueing::Visit;

/// Returns stations in series, each with a dedicated pool, at an arrival rate of 1.
Network make_tandem_network(std::size_t station_count, std::size_t server_count,
                            double utilization) {
    Network network{.stations = {{.kind = queueing::StationKind::entry}}};
    for (std::size_t index = 0; index < station_count; ++index) {
        network.blocks.push_back({.station = index + 1});
        network.pools.push_back({server_count});
        network.stations.push_back({.pool = index, .mean_duration = utilization * server_count});
    }
    return network;
}

std::vector<Case> simulate_cases(const Network& network, std::span<const Disruption> disruptions,
                                 std::int64_t case_count, std::uint64_t seed = 1) {
    queueing::Simulation simulation{network, disruptions, seed, case_count};
    std::vector<Case> cases;
    while (auto completed = simulation.complete_next_case()) cases.push_back(std::move(*completed));
    return cases;
}

double compute_erlang_c_wait(std::size_t server_count, double utilization) {
    const double offered_load = utilization * server_count;
    double erlang_b = 1;
    for (std::size_t servers = 1; servers <= server_count; ++servers) {
        erlang_b = offered_load * erlang_b / (servers + offered_load * erlang_b);
    }
    const double wait_probability = erlang_b / (1 - utilization * (1 - erlang_b));
    return wait_probability * utilization / (1 - utilization);
}

double compute_mean_wait(const Network& network) {
    constexpr std::int64_t case_count = 200'000;
    queueing::Simulation simulation{network, {}, 1, case_count};
    double total = 0;
    while (const auto completed = simulation.complete_next_case()) {
        total += completed->visits[1].start_time - completed->visits[1].enabling_time;
    }
    return total / case_count;
}

/// Returns the maximum number of visits to `activity` that are between `begin` and `end` at once.
int compute_max_concurrency(std::span<const Case> cases, std::size_t activity,
                            double Visit::* begin, double Visit::* end) {
    std::map<double, int> changes;
    for (const Case& entry : cases) {
        ++changes[entry.visits[activity].*begin];
        --changes[entry.visits[activity].*end];
    }
    int count = 0;
    int max_count = 0;
    for (const int change : std::views::values(changes)) {
        count += change;
        max_count = std::max(max_count, count);
    }
    return max_count;
}

double sum_case_durations(std::span<const Case> cases) {
    double total = 0;
    for (const Case& entry : cases) {
        total += std::ranges::max(entry.visits, {}, &Visit::completion_time).completion_time -
                 entry.arrival_time;
    }
    return total;
}

queueing::Settings make_full_settings(std::uint64_t seed) {
    return {.seed = seed,
            .case_count = 2000,
            .activity_count = 14,
            .parallel_count = 1,
            .features = {.shared_pool_count = 2, .finite_buffer_count = 2}};
}

constexpr const char* queueing_command =
    "knockon run simulate -q -o . --set log.model=queueing --set log.cases=400 "
    "--set 'truth_json.inputs=[\"log.disruptions\"]' ";

TEST_CASE("the mean wait of an M/M/c queue matches Erlang C in either queue order") {
    for (const std::size_t server_count : {1, 2, 5}) {
        for (const auto order : {queueing::QueueOrder::fifo, queueing::QueueOrder::random}) {
            Network network = make_tandem_network(1, server_count, 0.7);
            network.pools[0].queue_order = order;
            CAPTURE(server_count, order);
            CHECK(compute_mean_wait(network) ==
                  Approx(compute_erlang_c_wait(server_count, 0.7)).epsilon(0.06));
        }
    }
}

TEST_CASE("the mean wait of an M/G/1 queue matches Pollaczek-Khinchine") {
    Network network = make_tandem_network(1, 1, 0.6);
    const double exponential_wait = compute_erlang_c_wait(1, 0.6);
    network.stations[1].distribution = queueing::Distribution::gamma;
    network.stations[1].shape = 4;
    CHECK(compute_mean_wait(network) == Approx(exponential_wait * 1.25 / 2).epsilon(0.04));
    network.stations[1].distribution = queueing::Distribution::log_normal;
    network.stations[1].shape = 0.5;
    CHECK(compute_mean_wait(network) ==
          Approx(exponential_wait * std::exp(0.25) / 2).epsilon(0.04));
}

TEST_CASE("only a FIFO pool starts cases in order of arrival") {
    Network network = make_tandem_network(1, 2, 0.7);
    const auto get_start_time = [](const Case& entry) { return entry.visits[1].start_time; };
    CHECK(std::ranges::is_sorted(simulate_cases(network, {}, 500), {}, get_start_time));
    network.pools[0].queue_order = queueing::QueueOrder::random;
    CHECK_FALSE(std::ranges::is_sorted(simulate_cases(network, {}, 500), {}, get_start_time));
}

TEST_CASE("an outage fills a finite buffer, which blocks the upstream servers") {
    Network network = make_tandem_network(2, 3, 0.6);
    network.stations[2].buffer_capacity = 5;
    const std::vector<Disruption> outage{{1, DisruptionKind::outage, 2, 100, 200}};
    const std::vector<Case> cases = simulate_cases(network, outage, 1000);
    CHECK(compute_max_concurrency(cases, 2, &Visit::enabling_time, &Visit::start_time) == 5 + 3);
    CHECK(compute_max_concurrency(cases, 2, &Visit::start_time, &Visit::completion_time) == 3);
    CHECK(std::ranges::none_of(cases, [](const Case& entry) {
        return (entry.visits[2].start_time >= 100 && entry.visits[2].start_time < 200) ||
               (entry.visits[1].start_time >= 130 && entry.visits[1].start_time < 200);
    }));
}

TEST_CASE("a slowdown scales only the service inside its window") {
    const std::vector<Disruption> slowdown{{1, DisruptionKind::slowdown, 1, 100, 200, 4}};
    for (const Case& entry : simulate_cases(make_tandem_network(1, 5, 0.7), slowdown, 300)) {
        const Visit& visit = entry.visits[1];
        const double slowed_time = std::clamp(visit.completion_time, 100.0, 200.0) -
                                   std::clamp(visit.start_time, 100.0, 200.0);
        REQUIRE(visit.completion_time - visit.start_time - 0.75 * slowed_time ==
                Approx(visit.demand));
    }
}

TEST_CASE("a batch station completes each case at the next release") {
    Network network = make_tandem_network(1, 1, 0.5);
    network.stations[1] = {.kind = queueing::StationKind::batch, .mean_duration = 10, .phase = 3};
    for (const Case& entry : simulate_cases(network, {}, 100)) {
        REQUIRE(std::fmod(entry.visits[1].completion_time, 10) == 3);
        REQUIRE(entry.visits[1].completion_time - entry.arrival_time < 10);
    }
}

TEST_CASE("a demand surge adds cases and leaves the random numbers of the others unchanged") {
    const Network network = make_tandem_network(1, 2, 0.5);
    const std::vector<Disruption> surge{{1, DisruptionKind::demand_surge, 0, 100, 600, 3}};
    std::vector<Case> cases = simulate_cases(network, surge, 1000);
    CHECK(std::erase_if(cases, [](const Case& entry) { return entry.surge_id != 0; }) ==
          Approx(1000).epsilon(0.1));
    const auto get_inputs = [](const Case& entry) {
        return std::tuple{entry.arrival_time, entry.visits[1].demand, entry.visits[1].order_key};
    };
    CHECK(std::ranges::equal(cases, simulate_cases(network, {}, 1000), {}, get_inputs, get_inputs));
}

TEST_CASE("in a generated network each server has one case at a time and its pool's utilization") {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        CAPTURE(seed);
        queueing::Settings settings = make_full_settings(seed);
        settings.features.utilization = 0.8;
        const Network network = generate_network(settings);
        const auto cases = simulate_cases(network, generate_disruptions(network, settings),
                                          settings.case_count, seed);
        CHECK(std::ranges::max(network.pools, {}, &queueing::Pool::utilization).utilization == 0.8);
        std::map<std::pair<std::size_t, std::size_t>, std::map<double, double>> services;
        std::vector<double> demands(network.pools.size());
        for (const Case& entry : cases) {
            for (const Visit& visit : entry.visits) {
                const queueing::Station& station = network.stations[visit.activity];
                if (station.kind != queueing::StationKind::server) continue;
                services[{station.pool, visit.server}][visit.start_time] = visit.completion_time;
                if (entry.surge_id == 0) demands[station.pool] += visit.demand;
            }
        }
        for (const auto& [server, intervals] : services) {
            CHECK(server.second < network.pools[server.first].server_count);
            CHECK(std::ranges::adjacent_find(intervals, [](const auto& first, const auto& second) {
                      return first.second > second.first;
                  }) == intervals.end());
        }
        for (const auto& [pool, demand] : std::views::zip(network.pools, demands)) {
            CHECK(demand / settings.span / pool.server_count ==
                  Approx(pool.utilization).epsilon(0.2));
        }
    }
}

TEST_CASE("the effects add up to the difference in total case duration") {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const queueing::Settings settings = make_full_settings(seed);
        const Network network = generate_network(settings);
        const std::vector<Disruption> disruptions = generate_disruptions(network, settings);
        const auto excess = compute_excess(network, disruptions, settings);
        const double actual =
            sum_case_durations(simulate_cases(network, disruptions, settings.case_count, seed));
        for (const auto& [index, disruption] : std::views::enumerate(disruptions)) {
            if (disruption.kind == DisruptionKind::demand_surge) continue;
            std::vector<Disruption> others = disruptions;
            others.erase(others.begin() + index);
            const double counterfactual =
                sum_case_durations(simulate_cases(network, others, settings.case_count, seed));
            CHECK(std::ranges::fold_left(excess[index], 0.0, std::plus{}) ==
                  Approx(actual - counterfactual));
        }
    }
}

TEST_CASE("an outage costs its fluid approximation, and nothing upstream") {
    const std::vector<Disruption> outage{{1, DisruptionKind::outage, 2, 100, 2100}};
    const auto excess =
        compute_excess(make_tandem_network(2, 1, 0.5), outage, {.case_count = 6000})[0];
    CHECK(excess[1] == 0);
    CHECK(excess[2] == Approx(2000.0 * 2000 / 2 / (1 - 0.5)).epsilon(0.15));
}

TEST_CASE("the extra cases of a surge count only beyond the undisturbed mean") {
    Network network = make_tandem_network(1, 1, 0.5);
    network.stations[1] = {.kind = queueing::StationKind::delay, .mean_duration = 10};
    const std::vector<Disruption> surge{{1, DisruptionKind::demand_surge, 0, 0, 5000, 3}};
    constexpr double extra_case_time = 10'000 * 10;
    CHECK(std::abs(compute_excess(network, surge, {})[0][1]) < 0.05 * extra_case_time);
}

TEST_CASE("office hours skip nights and weekends") {
    using namespace std::chrono;
    const queueing::WorkingClock clock{true};
    CHECK(clock.to_working_seconds(days{8}) == 48 * 3600);
    CHECK(clock.to_calendar_time(41 * 3600) == sys_days{2024y / 1 / 8} + 10h);
}

TEST_CASE("a seed gives the same queueing log on every platform and at every batch size") {
    const Workspace workspace;
    const auto compute_checksum = [&workspace](std::string_view flags) {
        return workspace
            .run_checked(
                fmt::format("{}{} && cat log.csv truth.json | cksum", queueing_command, flags))
            .stdout_text;
    };
    const std::string expected = "2367565914 238501\n";
    CHECK(compute_checksum("") == expected);
    CHECK(workspace.read_json("truth.json").size() == 6);
    CHECK(compute_checksum("--batch-size 7") == expected);
    CHECK(compute_checksum("--set log.seed=2") != expected);
}

TEST_CASE("start_times, resource_names and truncate select the columns and the events") {
    const Workspace workspace;
    const auto query_log = [&workspace](std::string_view flags, std::string_view command) {
        return workspace.run_checked(fmt::format("{}{} && {}", queueing_command, flags, command))
            .stdout_text;
    };
    const std::string header = query_log("", "head -1 log.csv");
    CHECK(header.contains("resource"));
    CHECK_FALSE(header.contains("start"));
    CHECK(query_log("--set log.start_times=true", "head -1 log.csv").contains("start"));
    CHECK_FALSE(
        query_log("--set log.resource_names=false", "head -1 log.csv").contains("resource"));
    const std::string count_late_events = "{ grep -cE '2024-12-3|2025-' log.csv || true; }";
    CHECK(query_log("", count_late_events) != "0\n");
    CHECK(query_log("--set log.truncate=true", count_late_events) == "0\n");
}

TEST_CASE("simulate rejects infeasible queueing options and those of the other model") {
    const Workspace workspace;
    const auto get_error = [&workspace](std::string_view flags) {
        return workspace.run_shell(fmt::format("knockon run simulate -o . {}", flags)).stderr_text;
    };
    CHECK_THAT(get_error("--set log.disruptions=2"),
               contains_substring(R"("disruptions" requires model = "queueing")"));
    CHECK_THAT(get_error("--set log.model=queueing --set log.seasonality=0.5"),
               contains_substring(R"("seasonality" requires model = "scripted")"));
    CHECK_THAT(get_error("--set log.model=queueing --set log.steps=3"),
               contains_substring("require 6 activities"));
    CHECK_THAT(get_error("--set log.model=queueing --set log.finite_buffers=9"),
               contains_substring(R"(too few for "finite_buffers" = 9)"));
    CHECK_THAT(get_error("--set log.model=queueing --set log.disruptions=5000"),
               contains_substring(R"("disruptions" is 5000, but only)"));
}

}  // namespace
}  // namespace knockon::test
