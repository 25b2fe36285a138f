#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

// Every duration above its segment's mean is an outlier: over a third of all segment events.
constexpr const char* many_outliers =
    " --no-pictures --set log.type=simulate --set outliers.threshold=0 ";

TEST_CASE("cascades are the same when outliers are spilled to disk") {
    const std::string run = GENERATE(
        "perrcas --set cascades.activity_threshold=10m",
        "perrcas --set cascades.activity_threshold=auto --set cascades.rule.type=shared_resource",
        "perrcas --set cascades.activity_threshold=3h --set cascades.on_multiple=merge",
        "batch_baseline --set cascades.interval=2d --set patterns.min_support=180");
    const std::string command = "knockon run " + run + many_outliers +
                                "--set log.cases=4000 --set cascades_json.columns=resource ";
    const Workspace workspace;
    workspace.run_checked(command + "-o memory");
    REQUIRE(workspace.read_json("memory/outliers.json").size() > 20'000);
    REQUIRE(!workspace.read_json("memory/cascades.json").empty());
    workspace.run_checked(command +
                          "-o disk --memory-limit 1M --batch-size 300 && diff -r memory disk");
}

TEST_CASE("cascade_builder fails only if the open cascades exceed the memory limit") {
    const std::string command =
        std::string{"knockon run perrcas"} + many_outliers +
        "--set log.cases=50000 --memory-limit 10M --set cascades.activity_threshold=";
    const Workspace workspace;
    const CommandResult long_threshold_run = workspace.run_shell(command + "100d");
    CHECK(long_threshold_run.exit_code == 1);
    CHECK_THAT(long_threshold_run.stderr_text, contains_substring("open at one time") &&
                                                   contains_substring("raise --memory-limit"));
    workspace.run_checked(command + "1s");
}

TEST_CASE("a single case that exceeds the memory limit is rejected") {
    const std::string format = GENERATE("csv", "xes");
    const Workspace workspace;
    workspace.run_checked(
        R"((echo case,activity,time; yes 7,A,2021-01-01 | head -n 1200000) > log.csv
        (echo '<log><trace>'; yes '<event><string key="concept:name" value="A"/></event>' |
            head -n 1800000; echo '</trace></log>') > log.xes)");
    const CommandResult run =
        workspace.run_shell("knockon run profile --memory-limit 10M log." + format);
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("raise --memory-limit"));
    workspace.run_checked("knockon run profile --memory-limit 500M log." + format);
}

}  // namespace
}  // namespace knockon::test
