#include "simulator.hpp"

#include <cmath>
#include <map>
#include <set>

#include "statistics/quantile.hpp"
#include "support/catch.hpp"

namespace knockon::simulator {
namespace {

Scenario make_baseline_scenario(std::string process) {
    Scenario scenario;
    scenario.cases = 3000;
    scenario.process = std::move(process);
    scenario.cascades.clear();
    return scenario;
}

std::vector<Trace> generate_traces(const Scenario& scenario) {
    Simulator simulator{scenario};
    std::vector<Trace> traces(scenario.cases);
    for (Trace& trace : traces) trace = simulator.generate_case();
    return traces;
}

std::set<std::string> collect_variants(const Scenario& scenario) {
    const Simulator simulator{scenario};
    std::set<std::string> variants;
    for (const Trace& trace : generate_traces(scenario)) {
        std::string variant;
        for (const SimulatedEvent& event : trace) {
            variant += simulator.get_activities()[event.activity];
        }
        variants.insert(variant);
    }
    return variants;
}

TEST_CASE("SplitMix64 gives the reference sequence for seed 0") {
    CHECK(statistics::compute_splitmix64(0, 1) == 0xe220a8397b1dcdaf);
    CHECK(statistics::compute_splitmix64(0, 2) == 0x6e789e6aa1b965f4);
}

TEST_CASE("the portable logarithm and exponential agree with the library's") {
    RandomGenerator random{1, 0};
    for (int iteration = 0; iteration < 1000; ++iteration) {
        const double x = random.draw_between(-30, 30);
        REQUIRE(compute_portable_exp(x) == Approx(std::exp(x)).epsilon(1e-11));
        REQUIRE(compute_portable_log(std::exp(x)) == Approx(x).margin(1e-11));
    }
}

TEST_CASE("a given process is simulated with its choices, parallel branches and loops") {
    CHECK(
        collect_variants(make_baseline_scenario("A, choice(B, sequence(C, D)), parallel(E, F)")) ==
        std::set<std::string>{"ABEF", "ABFE", "ACDEF", "ACDFE"});
    const auto looped = collect_variants(make_baseline_scenario("A, loop(B, C), D"));
    CHECK(looped.contains("ABD"));
    CHECK(looped.contains("ABCBCBD"));
}

TEST_CASE("a syntax error in a process has its position") {
    CHECK_THROWS_WITH(parse_process("A, choice(B, C"),
                      contains_substring("closing bracket at character 15"));
    CHECK_THROWS_WITH(parse_process("A,, B"), contains_substring("a name at character 3"));
    CHECK_THROWS_WITH(parse_process("xor(A, B)"),
                      contains_substring("sequence, choice, parallel or loop"));
}

TEST_CASE("a random process has the requested number of activities") {
    for (std::size_t steps = 1; steps < 40; ++steps) {
        RandomGenerator random{steps, 0};
        CHECK(generate_process({.steps = steps}, random).activities.size() == steps);
    }
}

TEST_CASE("each duration distribution has its expected tail ratio") {
    const auto compute_tail_ratio = [](DurationDistribution kind) {
        Scenario scenario = make_baseline_scenario("A, B");
        scenario.waits = kind;
        std::vector<double> durations;
        for (const Trace& trace : generate_traces(scenario)) {
            durations.push_back(trace[1].time - trace[0].time);
        }
        return statistics::compute_quantile(durations, 0.99) /
               statistics::compute_quantile(durations, 0.5);
    };
    CHECK(compute_tail_ratio(DurationDistribution::normal) == Approx(1 + 2.326 / 6).epsilon(0.05));
    CHECK(compute_tail_ratio(DurationDistribution::log_normal) ==
          Approx(std::exp(0.8 * 2.326)).epsilon(0.15));
    CHECK(compute_tail_ratio(DurationDistribution::heavy_tailed) ==
          Approx(std::sqrt(99)).epsilon(0.25));
}

TEST_CASE("office hours leave nights and weekends empty") {
    using namespace std::chrono;
    Scenario scenario = make_baseline_scenario("A, B");
    scenario.office_hours = true;
    const Simulator simulator{scenario};
    for (const Trace& trace : generate_traces(scenario)) {
        const sys_seconds time = simulator.to_calendar_time(trace.back().time);
        const auto hour = (time - floor<days>(time)) / hours{1};
        REQUIRE((hour >= 9 && hour < 17 && weekday{floor<days>(time)}.iso_encoding() <= 5));
    }
}

TEST_CASE("seasonality shifts the arrivals, and a batch activity groups the departures") {
    Scenario scenario = make_baseline_scenario("A, B");
    scenario.seasonality = 0.6;
    scenario.batch_steps = 1;
    std::set<double> releases;
    double in_first_half = 0;
    for (const Trace& trace : generate_traces(scenario)) {
        releases.insert(trace.back().time);
        in_first_half += trace.front().time < Seconds{scenario.span}.count() / 2;
    }
    CHECK(in_first_half / 3000 == Approx(0.3).margin(0.03));
    CHECK(releases.size() == Approx(52).margin(3));
}

TEST_CASE("exactly the planted segments are delayed, and only in their windows") {
    Scenario scenario;
    scenario.cases = 4000;
    scenario.waits = DurationDistribution::normal;
    scenario.cascades = {{Route::downstream}, {Route::upstream}, {Route::resource}};
    const Simulator simulator{scenario};
    std::map<std::pair<Activity, Activity>, const PlantedSegment*> planted;
    for (const PlantedCascade& cascade : simulator.get_planted_cascades()) {
        for (const PlantedSegment& segment : cascade.segments) {
            CHECK(planted.emplace(std::pair{segment.edge.from, segment.edge.to}, &segment).second);
        }
    }
    std::set<const PlantedSegment*> delayed_segments;
    for (const Trace& trace : generate_traces(scenario)) {
        for (std::size_t next = 1; next < trace.size(); ++next) {
            if (trace[next].time - trace[next - 1].time < 100 * 60) continue;
            const PlantedSegment* segment =
                planted.at({trace[next - 1].activity, trace[next].activity});
            REQUIRE(segment->is_in_window(trace[next - 1].time));
            delayed_segments.insert(segment);
        }
    }
    CHECK(delayed_segments.size() == planted.size());

    const auto get_edge = [&](int cascade, int segment) {
        return simulator.get_planted_cascades()[cascade].segments[segment].edge;
    };
    CHECK(get_edge(0, 0).to == get_edge(0, 1).from);
    CHECK(get_edge(1, 0).from == get_edge(1, 1).to);
    CHECK(std::set{get_edge(2, 0).from, get_edge(2, 0).to, get_edge(2, 1).from, get_edge(2, 1).to}
              .size() == 4);
}

TEST_CASE("cascades that do not fit the process are rejected") {
    Scenario scenario;
    scenario.process = "A, B, C";
    CHECK_THROWS_WITH(Simulator{scenario}, contains_substring("cascades = []"));
}

TEST_CASE("each kind of noise produces its expected variants") {
    const auto collect_noisy_variants = [](Noise noise) {
        Scenario scenario = make_baseline_scenario("A, B, C");
        scenario.noise = noise;
        return collect_variants(scenario);
    };
    using Variants = std::set<std::string>;
    CHECK(collect_noisy_variants({.missing_head = 1}) == Variants{"BC", "C"});
    CHECK(collect_noisy_variants({.missing_tail = 1}) == Variants{"A", "AB"});
    CHECK(collect_noisy_variants({.missing_episode = 1}) == Variants{"A", "AB", "AC"});
    CHECK(collect_noisy_variants({.swapped_order = 1}) == Variants{"ACB", "BAC"});
    CHECK(collect_noisy_variants({.missing_events = 0.3}).size() == 7);
}

TEST_CASE("removing the events marked redundant restores the clean trace") {
    Scenario scenario = make_baseline_scenario("A, B, C, D");
    scenario.noise.redundant_events = 0.2;
    double removed = 0;
    for (Trace trace : generate_traces(scenario)) {
        REQUIRE(std::ranges::is_sorted(trace, {}, &SimulatedEvent::time));
        removed += std::erase_if(
            trace, [](auto event) { return event.noise_kind == NoiseKind::redundant; });
        REQUIRE(trace.size() == 4);
        REQUIRE(std::ranges::is_sorted(trace, {}, &SimulatedEvent::activity));
    }
    CHECK(removed / (4 * 3000) == Approx(0.2).margin(0.02));
}

}  // namespace
}  // namespace knockon::simulator
