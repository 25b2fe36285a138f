// End-to-end tests of the analyze pipeline.
#include <fmt/format.h>

#include <functional>
#include <random>
#include <set>

#include "support/catch.hpp"
#include "support/streams.hpp"
#include "support/workspace.hpp"
#include "time/time_text.hpp"

namespace knockon::test {
namespace {

constexpr std::int64_t minute = 60;

/// Returns the modified duration before `activity`. `case_index` is also the case's arrival hour.
using Slowdown = std::function<std::int64_t(int case_index, char activity, std::int64_t duration)>;

/// Each case has activities A, B, C and D, 20 to 40 minutes apart. Every fifth has resource Kim.
void write_log(const Workspace& workspace, int case_count, const Slowdown& slowdown) {
    std::mt19937 random{1};
    std::string text = "case,activity,timestamp,resource,region\n";
    for (int case_index = 0; case_index < case_count; ++case_index) {
        std::int64_t time = 1'704'067'200 + case_index * hour;
        for (const char activity : {'A', 'B', 'C', 'D'}) {
            const auto duration = static_cast<std::int64_t>(20 * minute + random() % (20 * minute));
            if (activity != 'A') time += slowdown(case_index, activity, duration);
            text += fmt::format("{},{},{},{},{}\n", case_index, activity,
                                time::format_iso_time(time::Instant{std::chrono::seconds{time}}),
                                case_index % 5 == 0 ? "Kim" : "Lee",
                                case_index % 3 == 0 ? "north" : "south");
        }
    }
    workspace.write_text("log.csv", text);
}

CommandResult run_analyze(const Workspace& workspace, const std::string& arguments) {
    return workspace.run_checked("knockon run analyze -o . --no-pictures " + arguments);
}

/// The F1 of `analyze` on a simulated log.
double compute_simulated_f1(const std::string& settings) {
    const Workspace workspace;
    workspace.write_text("scored.toml",
                         workspace.run_checked("knockon show analyze").stdout_text + R"(
        [stages.score]
        type = "pattern_score"
        inputs = ["patterns", "log.truth"]
        [stages.score_json]
        type = "json_sink"
        inputs = ["score"]
        path = "score.json")");
    workspace.run_checked("knockon run scored.toml -o . --no-pictures --set log.type=simulate " +
                          settings);
    return workspace.read_json("score.json")[0]["f1"];
}

TEST_CASE("analyze finds the injected cascades") {
    const std::string settings = GENERATE(
        R"(--set cascades.rule.type=shared_resource --set 'log.cascades=[{route="resource"}]')", "",
        "--set log.waits=normal", "--set log.office_hours=true",
        "--set log.waits=normal --set outliers.type=zscore_detector",
        "--set log.waits=normal --set outliers.type=mad_detector",
        "--set log.waits=normal --set outliers.type=quantile_detector");
    INFO(settings);
    CHECK(compute_simulated_f1(settings) >= 0.9);
}

TEST_CASE("seasonality and periodic batches alone produce no finding") {
    const Workspace workspace;
    const CommandResult run = run_analyze(workspace,
                                          "--set log.type=simulate --set log.cascades=[] "
                                          "--set log.seasonality=0.6 --set log.congestion=0.3 "
                                          "--set log.batch_steps=1 --set log.office_hours=true");
    CHECK_THAT(run.stdout_text, contains_substring("Nothing stands out from chance."));
    CHECK_THAT(run.stderr_text, contains_substring("Mon-Fri 09:00-17:00, UTC"));
    CHECK(workspace.read_json("patterns.json").empty());
}

TEST_CASE("a pattern has its origin, lag, case count, excess and significance") {
    const Workspace workspace;
    // In each of ten occurrences, six cases take two hours longer before D, and the next six before
    // C.
    write_log(workspace, 5000, [](int case_index, char activity, std::int64_t duration) {
        const int offset = case_index % 487 - 100;
        const bool is_delayed = offset >= 0 && offset < 12 && activity == (offset < 6 ? 'D' : 'C');
        return is_delayed && case_index < 4870 ? duration + 2 * hour : duration;
    });
    const CommandResult run = run_analyze(workspace, "log.csv");
    CHECK_THAT(
        run.stdout_text,
        contains_substring("Delays at \"C → D\" coincided with delays at 1 more step, 10 times"));
    CHECK_THAT(run.stderr_text, contains_substring("all time counts"));

    const Json patterns = workspace.read_json("patterns.json");
    REQUIRE(patterns.size() == 1);
    CHECK(patterns[0]["nodes"][0]["from"] == "C");
    CHECK(patterns[0]["cases"] == 120);
    CHECK(patterns[0]["excess"].get<double>() == Approx(120 * 2 * hour).epsilon(0.02));
    const Json edge = patterns[0]["edges"].at(0);
    CHECK(edge["observed"] == 10);
    CHECK(edge["lift"].get<double>() == Approx(10 / edge["expected"].get<double>()));
    CHECK(edge["p_value"] < 1e-6);
    CHECK(edge["lag"].get<double>() == Approx(5.5 * hour).margin(hour));

    CHECK(workspace.read_json("findings.json").size() == 1);
    const Json cascades = workspace.read_json("cascades.json");
    REQUIRE(cascades.size() == 10);
    CHECK(cascades[0]["cases"] == 12);
    CHECK(cascades[0]["nodes"][0]["cases"] == 6);
}

TEST_CASE("one late release is an outage, and a cascade without a mechanism is unexplained") {
    const Workspace workspace;
    write_log(workspace, 5000, [](int case_index, char activity, std::int64_t duration) {
        if (activity == 'B' && case_index >= 1000 && case_index < 1200) {
            return (1200 - case_index) * hour;
        }
        if (activity == 'C' && case_index >= 3000 && case_index < 3030) return duration + 3 * hour;
        return activity == 'D' && case_index >= 3020 && case_index < 3050 ? duration + 3 * hour
                                                                          : duration;
    });
    const CommandResult run = run_analyze(workspace, "log.csv");
    CHECK_THAT(run.stdout_text, contains_substring("Found 1 outage and 1 unexplained delay."));
    const Json findings = workspace.read_json("findings.json");
    REQUIRE(findings.size() == 2);
    CHECK(findings[0]["title"] == "An outage at B from 11 Feb 2024 to 20 Feb 2024");
    CHECK(findings[0]["cases"].get<int>() == Approx(200).margin(1));
    CHECK(findings[1]["cause"]["kind"] == "unexplained");
    CHECK(findings[1]["cases"] == 50);
    CHECK(findings[1]["nodes"][findings[1]["origin"].get<int>()]["from"] == "B");
}

TEST_CASE("a cluster of one cascade is not reported as recurring") {
    const Workspace workspace;
    write_log(workspace, 1000, [](int case_index, char activity, std::int64_t duration) {
        return case_index / 5 == 100 && activity != 'B' ? duration + 3 * hour : duration;
    });
    const CommandResult run =
        workspace.run_checked("knockon run perrcas log.csv -o . --set findings.show=1");
    CHECK_THAT(run.stdout_text, contains_substring("Found 1 pattern."));
}

TEST_CASE(
    "only the resource or attribute value that causes a jam is reported as over-represented") {
    const auto [value_period, attribute, value] = GENERATE(
        table<int, std::string, std::string>({{5, "resource", "Kim"}, {3, "region", "north"}}));
    const Workspace workspace;
    write_log(workspace, 5000,
              [period = value_period](int case_index, char activity, std::int64_t duration) {
                  const bool is_delayed =
                      activity == 'C' && case_index / 150 == 10 && case_index % period == 0;
                  return is_delayed ? duration + 3 * hour : duration;
              });
    CHECK_THAT(run_analyze(workspace, "log.csv").stdout_text,
               contains_substring(attribute + " \"" + value + "\" (100%"));
    const Json overrepresented_values = workspace.read_json("findings.json").at(0)["suspects"];
    REQUIRE(overrepresented_values.size() == 1);
    CHECK(overrepresented_values[0]["usual_share"].get<double>() ==
          Approx(1.0 / value_period).margin(0.01));
}

TEST_CASE("a mistyped year is no delay") {
    const int years = GENERATE(2, 18);
    const Workspace workspace;
    write_log(workspace, 1000, [=](int case_index, char activity, std::int64_t duration) {
        return case_index == 500 && activity == 'D' ? years * 365 * (24 * hour) : duration;
    });
    CHECK_THAT(run_analyze(workspace, "log.csv").stderr_text,
               contains_substring("dated years from all others: 1"));
    for (const Json& outlier : workspace.read_json("outliers.json"))
        CHECK(outlier["excess"] < hour);
}

TEST_CASE("a filter before the segmenter applies to the disruptions too") {
    const Workspace workspace;
    workspace.run_checked("knockon run demo -o .");
    run_analyze(workspace,
                "log.csv --set early.type=case_filter --set early.inputs=log "
                "--set early.to=2024-06-01 --set segments.inputs=early");
    const Json disruptions = workspace.read_json("disruptions.json");
    CHECK_FALSE(disruptions.empty());
    for (const Json& disruption : disruptions) CHECK(disruption["start"] < "2024-06-01");
}

TEST_CASE("the detectors differ on one long duration among equal ones") {
    const Workspace workspace;
    write_log(workspace, 1000, [](int case_index, char activity, std::int64_t) {
        return case_index == 500 && activity == 'C' ? 10 * hour
                                                    : hour + (case_index % 10 == 0 ? 1 : 0);
    });
    const auto outliers = [&workspace](const std::string& settings) {
        run_analyze(workspace, "log.csv " + settings);
        return workspace.read_json("outliers.json");
    };
    CHECK(outliers("--set outliers.extremes=false --set outliers.false_alarms=0.01").empty());
    CHECK(outliers("").size() == 1);
    CHECK(outliers("--set outliers.type=quantile_detector").at(0)["excess"] == 9 * hour);
    const Json by_mad = outliers("--set outliers.type=mad_detector");
    REQUIRE(by_mad.size() == 1);
    CHECK(by_mad[0]["score"].get<double>() == Approx(9 * hour / (1.2533 * (9 * hour + 99) / 1000)));
}

TEST_CASE("a configured calendar determines the working time of a duration") {
    const Workspace workspace;
    // Case 516 arrives on Monday 22 January at noon, and waits for three days.
    write_log(workspace, 1000, [](int case_index, char activity, std::int64_t) {
        return case_index == 516 && activity == 'B' ? 72 * hour : 0;
    });
    run_analyze(
        workspace,
        "log.csv --set outliers.type=mad_detector --set 'calendar.hours=Mon-Fri 09:00-17:00' "
        "--set calendar.timezone=Asia/Tokyo --set 'calendar.holidays=[2024-01-23]'");
    CHECK(workspace.read_json("outliers.json").at(0)["excess"] == 16 * hour);

    const CommandResult invalid_run =
        workspace.run_shell("knockon analyze log.csv --set calendar.hours=9-5");
    CHECK(invalid_run.exit_code == 2);
    CHECK_THAT(invalid_run.stderr_text, contains_substring("Mon-Fri 09:00-17:00"));
}

TEST_CASE("batch size, threads and memory do not change the results") {
    const std::string pipeline = GENERATE(
        std::string{"demo"}, get_source_directory() / "tests/support/scripted_orders.toml");
    const Workspace workspace;
    workspace.run_checked(fmt::format("knockon run '{}' -o .", pipeline));
    const auto results = [&workspace](const std::string& flags) {
        run_analyze(workspace, "log.csv " + flags);
        return workspace
            .run_checked(
                "cksum disruptions.json finding_cases.csv outliers.json cascades.json "
                "patterns.json findings.json")
            .stdout_text;
    };
    CHECK(results("") == results("--batch-size 37 --threads 1 --memory-limit 64MB"));
    CHECK(results("") == results("--memory-limit 1MB"));  // The spools go to disk.
    CHECK(workspace.read_json("findings.json").size() >= 2);
}

TEST_CASE("the order of the rows does not change the findings") {
    const Workspace workspace;
    // Enough cases for the baselines to be sampled.
    workspace.run_checked(R"(knockon run demo -o . --set log.cases=50000
        (head -1 log.csv; tail -n +2 log.csv | shuf --random-source=log.csv) >shuffled.csv)");
    const auto read_findings = [&workspace](const std::string& log) {
        run_analyze(workspace, log);
        return workspace.read_text("findings.json") + workspace.read_text("disruptions.json");
    };
    const bool is_identical = read_findings("log.csv") == read_findings("shuffled.csv");
    CHECK(is_identical);
}

TEST_CASE("a log below the minimum sample size is reported as too small") {
    const Workspace workspace;
    write_log(workspace, GENERATE(0, 1, 60),
              [](int, char, std::int64_t duration) { return duration; });
    CHECK_THAT(run_analyze(workspace, "log.csv").stdout_text,
               contains_substring("too small to judge"));
}

TEST_CASE("an attribute that only the delayed cases get is not named") {
    const Workspace workspace;
    write_log(workspace, 5000, [](int case_index, char activity, std::int64_t duration) {
        return activity == 'C' && case_index / 150 == 10 && case_index % 4 == 1
                   ? duration + 3 * hour
                   : duration;
    });
    workspace.run_checked(R"(awk -F, -v OFS=, 'NR == 1 { print $0, "outcome"; next }
        { print $0, (int($1 / 150) == 10 && $1 % 4 == 1 ? "escalated" : "normal") }' log.csv >tagged.csv)");
    run_analyze(workspace, "tagged.csv");
    CHECK(workspace.read_json("findings.json").at(0)["suspects"].empty());
}

TEST_CASE("findings measure the excess where the detector gives none") {
    const Workspace workspace;
    write_log(workspace, 2000, [](int case_index, char activity, std::int64_t duration) {
        return activity == 'C' && case_index / 150 == 5 && case_index % 5 == 0 ? duration + 3 * hour
                                                                               : duration;
    });
    workspace.run_checked(
        fmt::format("cc -shared -fPIC -I'{0}/sdk/include' '{0}/sdk/examples/deadline_detector.c' "
                    "-o deadline.so",
                    get_source_directory().string()));
    workspace.run_checked(R"(knockon show analyze | sed -e '/^false_alarms/d' -e '/^extremes/d' \
        -e 's/^inputs = \["segments", "calendar"\]/inputs = ["segments"]/' >deadline.toml
        knockon run deadline.toml log.csv -o . --no-pictures --plugin-dir . \
            --set outliers.type=deadline_detector --set outliers.deadline=2h)");
    CHECK(workspace.read_json("findings.json").at(0)["excess"].get<double>() ==
          Approx(30 * 3 * hour).epsilon(0.05));
}

}  // namespace
}  // namespace knockon::test
