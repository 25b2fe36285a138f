// Disruptions in logs whose truth is known.
#include <random>

#include "analysis_result.hpp"
#include "time/time_text.hpp"

namespace knockon::test {
namespace {

/// The start of Monday 1 January 2024.
constexpr double origin = 1'704'067'200;

/// Each case is received, and then served by one server at Approve and one at Pack, in order.
struct TandemLine {
    /// Returns the seconds that all cases spent in the line.
    double write_log(const Workspace& workspace) const {
        std::mt19937 random{3};
        std::exponential_distribution<double> draw;
        std::string log = "case,activity,timestamp,resource\n";
        double arrival = 0;
        double approved = 0;
        std::vector<double> packed;
        double total = 0;
        for (std::size_t index = 0; index < 6000; ++index) {
            const bool is_surge = arrival >= surge.first && arrival < surge.second;
            arrival += draw(random) * (is_surge ? 0.3 : 1);
            if (arrival >= closure.first && arrival < closure.second) arrival = closure.second;
            double start = std::max(arrival, approved);
            if (index >= pack_buffer) start = std::max(start, packed[index - pack_buffer]);
            approved = serve(start, 0.3 * draw(random), approve_stop);
            packed.push_back(serve(std::max(approved, index > 0 ? packed.back() : 0),
                                   0.6 * draw(random), pack_stop));
            total += packed.back() - arrival;
            for (const auto& [activity, time] :
                 {std::pair{"Receive", arrival}, {"Approve", approved}, {"Pack", packed.back()}}) {
                const time::Instant instant{
                    std::chrono::microseconds{std::llround((origin + time * unit) * 1e6)}};
                log += fmt::format("{},{},{},{} desk\n", index, activity,
                                   time::format_iso_time(instant), activity);
            }
        }
        workspace.write_text("log.csv", log);
        return total * unit;
    }

    using Interval = std::pair<double, double>;

    double serve(double start, double service, Interval stop) const {
        for (const auto& [begin, end] : {stop, closure}) {
            if (start < end && start + service > begin) start = end;
        }
        return start + service;
    }

    /// In seconds: the mean time between arrivals, and the unit of the intervals.
    double unit = 3600;
    Interval approve_stop{};
    Interval pack_stop{};
    Interval surge{};
    Interval closure{};
    std::size_t pack_buffer = SIZE_MAX;
};

double sum_effects(const Json& disruption) {
    double sum = 0;
    for (const Json& effect : disruption["effects"]) sum += effect["excess"].get<double>();
    return sum;
}

TEST_CASE("an outage has its time, its knock-on and its counterfactual cost") {
    const Workspace workspace;
    const double undisturbed = TandemLine{}.write_log(workspace);
    CHECK(AnalysisResult{workspace, "log.csv"}.findings.empty());

    // From Tuesday 5 March 00:00, for two and a half days.
    const double cost = TandemLine{.approve_stop = {1536, 1596}}.write_log(workspace) - undisturbed;
    const AnalysisResult result{workspace, "log.csv"};
    REQUIRE(result.disruptions.size() == 1);
    const Json& outage = result.disruptions[0];
    CHECK(outage["kind"] == "outage");
    CHECK(outage["activity"] == "Approve");
    CHECK(outage["resources"] == Json::array({"Approve desk"}));
    CHECK_THAT(outage["end"], contains_substring("2024-03-07T12:"));
    CHECK(outage["excess"].get<double>() == Approx(cost).epsilon(0.1));
    CHECK(outage["excess"].get<double>() == Approx(sum_effects(outage)));
    CHECK((outage["excess_low"] < cost && cost < outage["excess_high"]));
    REQUIRE(outage["effects"].size() == 2);
    CHECK(outage["effects"][1]["mechanism"] == "flow");
    CHECK(outage["effects"][1]["parent"] == "Approve");

    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0]["disruptions"] == Json::array({1}));
    CHECK_THAT(
        result.findings[0]["text"],
        contains_substring("to Thu 7 Mar 12:") &&
            contains_substring("kept arriving. The released backlog then overloaded Pack. Cost: "));
    CHECK_THAT(result.run.stderr_text, !contains_substring("holiday"));
    CHECK_THAT(AnalysisResult(workspace, "log.csv --timezone Asia/Tokyo").findings[0]["text"],
               contains_substring("to Thu 7 Mar 21:"));

    const std::string cases = workspace.read_text("finding_cases.csv");
    CHECK(std::ranges::count(cases, '\n') > outage["cases"].get<int>());
}

TEST_CASE("a log of milliseconds gets its outage in milliseconds") {
    const Workspace workspace;
    TandemLine{.unit = 0.0002, .approve_stop = {1536, 1576}}.write_log(workspace);
    const AnalysisResult result{workspace, "log.csv"};
    REQUIRE(result.select_findings("outage", "Approve").size() == 1);
    CHECK_THAT(result.findings[0]["text"],
               contains_substring("00:00:00.3") && contains_substring("milliseconds ("));
}

TEST_CASE("an activity that a full buffer stops is an effect, not a root") {
    const Workspace workspace;
    TandemLine{.pack_stop = {2000, 2070}, .pack_buffer = 12}.write_log(workspace);
    const AnalysisResult result{workspace, "log.csv"};
    REQUIRE(result.disruptions.size() == 1);
    CHECK(result.disruptions[0]["activity"] == "Pack");
    const Json& blocked = result.disruptions[0]["effects"].at(1);
    CHECK(blocked["activity"] == "Approve");
    CHECK(blocked["mechanism"] == "blocking");
    CHECK(blocked["start"] > result.disruptions[0]["start"]);
}

TEST_CASE("a flooded activity is not blamed for a demand surge") {
    const Workspace workspace;
    TandemLine{.surge = {3000, 3060}}.write_log(workspace);
    const AnalysisResult result{workspace, "log.csv"};
    REQUIRE(result.findings.size() == 1);
    CHECK(result.select_findings("demand_surge", "Receive").size() == 1);
    CHECK_THAT(result.findings[0]["text"], contains_substring("The extra cases overloaded Pack"));
}

TEST_CASE("a closure of everything is in the calendar, and no disruption") {
    const Workspace workspace;
    TandemLine{.closure = {2400, 2640}}.write_log(workspace);
    const AnalysisResult result{workspace, "log.csv"};
    CHECK_THAT(result.run.stderr_text, contains_substring("10 holidays"));
    CHECK(result.findings.empty());
}

TEST_CASE("a step that has stalled is the first finding, and ongoing") {
    const std::string name = GENERATE("stalled_step", "stalled_step_with_dropouts");
    const AnalysisResult result{Workspace{},
                                fmt::format("'{}/tests/plugins/analysis/disruptions/{}.csv.gz'",
                                            get_source_directory().string(), name)};
    REQUIRE(result.findings.size() == 1);
    CHECK(result.select_findings("outage", "C").size() == 1);
    CHECK(result.findings[0]["ongoing"] == true);
    CHECK(result.disruptions.at(0)["ongoing"] == true);
    // 1,000 cases that arrive evenly over 100 days.
    CHECK(result.sum_excess() == Approx(50'000 * seconds_per_day).epsilon(0.1));
}

/// Cases of seven steps over `days`. Within `jam_count` periods, the fourth to sixth wait is ten
/// times as long. With more than seven activities the route is random. Returns the added seconds.
double write_jammed_log(const Workspace& workspace, int case_count, double days, int activity_count,
                        int jam_count, double median_wait) {
    std::mt19937 random{5};
    std::uniform_real_distribution<double> uniform;
    std::lognormal_distribution<double> draw_wait{std::log(median_wait), 0.5};
    const double period = days * seconds_per_day / jam_count;
    std::vector<double> jam_offsets(jam_count + 2);
    for (double& offset : jam_offsets) offset = 0.1 + 0.6 * uniform(random);
    std::string log = "case,activity,timestamp\n";
    double added = 0;
    for (int index = 0; index < case_count; ++index) {
        double time = days * seconds_per_day * (index + uniform(random)) / case_count;
        for (int step = 0; step < 7; ++step) {
            const double phase = std::max(0.0, time - (step - 3) * 3 * median_wait) / period;
            const double offset =
                phase - std::floor(phase) - jam_offsets[static_cast<std::size_t>(phase)];
            const double wait = step > 0 ? draw_wait(random) : 0;
            const double delay =
                step >= 3 && step <= 5 && offset >= 0 && offset < 0.08 ? 9 * wait : 0;
            added += delay;
            time += wait + delay;
            log +=
                fmt::format("{},A{},{:.0f}\n", index,
                            activity_count > 7 ? random() % activity_count : step, origin + time);
        }
    }
    workspace.write_text("log.csv", log);
    return added;
}

TEST_CASE("a slowdown of the whole process is one finding, in which each second counts once") {
    const Workspace workspace;
    const double cost = write_jammed_log(workspace, 40'000, 365, GENERATE(10, 500), 12, 3600);
    const AnalysisResult result{workspace, "log.csv --timestamp-format %s"};
    REQUIRE(result.findings.size() == 1);
    CHECK(result.findings[0]["occurrences"] == 12);
    CHECK(result.disruptions.at(0)["process_wide"] == true);
    CHECK(result.sum_excess() == Approx(cost).epsilon(0.1));
    CHECK_THAT(result.run.stdout_text, contains_substring("excess delay in outliers"));
}

TEST_CASE("a pattern counts all its occurrences, also beyond the tested sample") {
    const Workspace workspace;
    write_jammed_log(workspace, 260'000, 950, 7, 1300, 600);
    const AnalysisResult result{workspace, "log.csv --timestamp-format %s"};
    CHECK(workspace.read_json("patterns.json").size() == 1);
    CHECK(result.findings.at(0)["occurrences"].get<int>() == Approx(1300).epsilon(0.05));
}

TEST_CASE("most disruptions of a queueing network get the right root and kind") {
    const Workspace workspace;
    workspace.write_text("scored.toml",
                         workspace.run_checked("knockon show analyze").stdout_text + R"(
        [stages.truth_json]
        type = "json_sink"
        inputs = ["log.disruptions"]
        path = "truth.json")");
    int found_count = 0;
    for (int seed = 1; seed <= 20; ++seed) {
        workspace.run_checked(
            fmt::format("knockon run scored.toml -o . --no-pictures --set log.type=simulate --set "
                        "log.model=queueing --set log.seed={}",
                        seed));
        const Json reported = workspace.read_json("disruptions.json");
        for (const Json& planted : workspace.read_json("truth.json")) {
            found_count += std::ranges::any_of(reported, [&](const Json& each) {
                return each["kind"] == planted["kind"] && each["activity"] == planted["activity"] &&
                       each["start"] < planted["end"] && planted["start"] < each["end"];
            });
        }
    }
    CHECK(found_count >= 108);  // 90% of 120
}

}  // namespace
}  // namespace knockon::test
