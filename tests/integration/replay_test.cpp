// The same stages give the same outputs on a stream as on a bounded log.
#include "support/streams.hpp"

namespace knockon::test {
namespace {

constexpr std::string_view replayed_stages = R"(
[stages.log]
type = "log_reader"
[stages.segments]
type = "segmenter"
inputs = ["log"]
order = "end_time"
case_timeout = "3d"
[stages.outliers]
type = "zscore_detector"
inputs = ["segments"]
threshold = 1.5
[stages.cascades]
type = "cascade_builder"
inputs = ["outliers"]
activity_threshold = "2h"
[stages.segments_json]
type = "json_sink"
inputs = ["segments"]
path = "segments.jsonl"
[stages.outliers_json]
type = "json_sink"
inputs = ["outliers"]
path = "outliers.jsonl"
[stages.cascades_json]
type = "json_sink"
inputs = ["cascades"]
path = "cascades.jsonl"
[stages.activity_json]
type = "json_sink"
inputs = ["cascades.activity"]
path = "activity.jsonl"
)";

}  // namespace

TEST_CASE("a shuffled replay gives the segments, outliers and cascades of the bounded log") {
    static const std::string sorted =
        format_jsonl(generate_events({.case_count = 800, .has_start_events = true}));
    static const std::string shuffled = format_jsonl(
        generate_events({.case_count = 800, .has_start_events = true, .max_lateness = hour}));
    const std::string settings = GENERATE(
        "", "--set segments.lifecycle=waiting --set outliers.half_life=5d",
        "--set segments.lifecycle=service", "--set segments.lifecycle=all --memory-limit 1M",
        "--set segments.case_timeout=150m --set 'segments.end_activities=[\"C\"]'",
        "--set cascades.on_multiple=merge --batch-size 7",
        "--set cascades.rule.type=shared_resource",
        "--set outliers.type=running_burst_detector --set cascades.activity_threshold=2d");
    INFO(settings);
    const Workspace workspace;
    workspace.write_text("p.toml", replayed_stages);
    workspace.write_text("sorted.jsonl", sorted);
    workspace.write_text("shuffled.jsonl", shuffled);
    workspace.run_checked("knockon run p.toml sorted.jsonl -o bounded " + settings);
    workspace.run_checked(
        "knockon run p.toml - < shuffled.jsonl -o stream --set log.type=live_reader "
        "--set log.allowed_lateness=1h " +
        settings);

    CHECK_FALSE(workspace.read_text("bounded/segments.jsonl").empty());
    if (!contains_text(settings, "service"))
        CHECK_FALSE(workspace.read_text("bounded/cascades.jsonl").empty());
    for (const std::string name : {"segments.jsonl", "outliers.jsonl", "activity.jsonl"}) {
        CHECK(workspace.run_shell(fmt::format("cmp bounded/{0} stream/{0}", name)).exit_code == 0);
    }
    CHECK(workspace.run_shell("diff <(sort bounded/cascades.jsonl) <(sort stream/cascades.jsonl)")
              .exit_code == 0);
}

TEST_CASE("late events are counted and written to the late output") {
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl({{2 * hour, "1", "A"},
                                                  {2 * hour, "2", "A"},
                                                  {hour, "on the limit", "A"},
                                                  {hour - 1, "late", "A"},
                                                  {3 * hour, "1", "B"}}));
    const CommandResult run = workspace.run_checked(live_command + "e.jsonl");
    const Json late = workspace.read_json("knockon-out/late.jsonl");
    REQUIRE(late.size() == 1);
    CHECK(late[0]["case"] == "late");
    CHECK_THAT(run.stderr_text, contains_substring("late events: 1"));
    CHECK_THAT(run.stderr_text, contains_substring("--set log.allowed_lateness=61m"));
}

TEST_CASE("a baseline with a half-life adapts to shorter durations") {
    TestEvents events;
    for (int number = 0; number < 600; ++number) {
        const std::int64_t duration = number < 100 ? hour * (1 + number % 9) : 60 + number % 5;
        const std::string id = std::to_string(number);
        events.push_back({number * day, id, "A"});
        events.push_back({number * day + (number == 599 ? hour : duration), id, "B"});
    }
    const Workspace workspace;
    workspace.write_text("p.toml", replayed_stages);
    workspace.write_text("e.jsonl", format_jsonl(events));
    const auto is_last_case_outlier = [&](const std::string& settings) {
        workspace.run_checked("knockon run p.toml e.jsonl --set outliers.threshold=5 " + settings);
        return contains_text(workspace.read_text("knockon-out/outliers.jsonl"), R"("599")");
    };
    CHECK_FALSE(is_last_case_outlier(""));
    CHECK(is_last_case_outlier("--set outliers.half_life=10d"));
}

TEST_CASE("validate rejects settings that need a bounded input, and names an alternative") {
    const auto [settings, advice] = GENERATE(table<std::string, std::string>({
        {"--set outliers.type=zscore_detector --set outliers.baseline=whole_log",
         "use running_burst_detector"},
        {"--set cascades.activity_threshold=auto", "give activity_threshold a length"},
        {"--set segments.order=case", "--set segments.order=end_time"},
    }));
    const CommandResult run = Workspace{}.run_shell("knockon validate live " + settings);
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(advice));
}

}  // namespace knockon::test
