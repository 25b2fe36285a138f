// Following growing files, and resuming from a checkpoint.
#include <set>

#include "support/streams.hpp"

namespace knockon::test {
namespace {

const TestEvents& get_test_events() {
    static const TestEvents events = generate_events({.max_lateness = 2 * hour});
    return events;
}

/// Runs on all events without interruption, and writes to the directory `expected`.
void run_uninterrupted(const Workspace& workspace) {
    workspace.write_text("all.jsonl", format_jsonl(get_test_events()));
    workspace.run_checked(live_command + "all.jsonl -o expected");
}

/// Appends a late event, which appears in late.jsonl once every earlier line has been read.
void wait_until_read(const Workspace& workspace, const std::string& log,
                     const std::string& marker) {
    append_to_file(workspace, log, TestEvent{-day, marker, "A"}.format_json());
    REQUIRE(wait_until(
        [&] { return contains_text(read_file_or_empty(workspace, "out/late.jsonl"), marker); }));
}

const std::string resumed_command = live_command + "e.jsonl -o out --checkpoint state ";

}  // namespace

TEST_CASE("a run killed at random times and resumed writes the same files") {
    const char* const kill_count_text = std::getenv("KNOCKON_KILLS");
    const int kill_count = kill_count_text != nullptr ? std::stoi(kill_count_text) : 20;
    const Workspace workspace;
    const std::string text =
        format_jsonl(generate_events({.case_count = 200 * kill_count, .max_lateness = 2 * hour}));
    const std::string settings_override =
        GENERATE("",
                 "--set outliers.type=zscore_detector --set outliers.threshold=1.5 "
                 "--set outliers.half_life=9d --set cascades.activity_threshold=2h "
                 "--set cascades.on_multiple=merge --set alerts.activity_threshold=2h "
                 "--set cascades_json.columns=all --set patterns.window=50 ");
    workspace.write_text("all.jsonl", text);
    workspace.run_checked(live_command + settings_override + "all.jsonl -o expected");

    // The log grows by chunks that end at any offset in a line, so that every run has new input.
    std::mt19937 random{11};
    const std::size_t chunk_size = text.size() / kill_count;
    std::set<std::string> states;
    for (int kill = 0; kill < kill_count; ++kill) {
        append_to_file(workspace, "e.jsonl", text.substr(kill * chunk_size, chunk_size));
        const std::string before = read_file_or_empty(workspace, "state");
        BackgroundProcess run{workspace, resumed_command + settings_override +
                                             "--checkpoint-every 1ms --set log.follow=true"};
        // Half of the kills occur at a random time after launch, and half just after a checkpoint.
        const bool awaits_progress = kill % 2 == 1;
        for (int i = 0;
             awaits_progress && i < 50'000 && read_file_or_empty(workspace, "state") == before;
             ++i) {
            usleep(200);
        }
        usleep(random() % (awaits_progress ? 5'000 : 60'000));
        REQUIRE(run.stop_with_signal(SIGKILL) == -1);
        states.insert(read_file_or_empty(workspace, "state"));
    }
    append_to_file(workspace, "e.jsonl", text.substr(kill_count * chunk_size));
    workspace.run_checked(resumed_command + settings_override);
    check_same_outputs(workspace, "expected", "out");
    CHECK_FALSE(workspace.has_file("out/alerts.1.jsonl"));
    CHECK(std::ssize(states) >= kill_count / 4);
}

TEST_CASE("SIGTERM saves a checkpoint and leaves open cascades open") {
    const Workspace workspace;
    run_uninterrupted(workspace);
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0, 0.2));
    BackgroundProcess run{workspace,
                          resumed_command + "--set log.follow=true --checkpoint-every 1h"};
    REQUIRE(wait_until([&] {
        return contains_text(read_file_or_empty(workspace, "out/alerts.jsonl"), "spreading");
    }));
    CHECK_THAT(workspace.run_shell(resumed_command).stderr_text,
               contains_substring("another run is writing"));
    CHECK(run.stop_with_signal(SIGTERM) == 0);
    CHECK_THAT(workspace.read_text("out/alerts.jsonl"), !contains_substring("close"));
    CHECK(workspace.read_text("out/cascades.jsonl").empty());

    append_to_file(workspace, "e.jsonl", format_jsonl(get_test_events(), 0.2));
    const CommandResult resumed_run = workspace.run_checked(resumed_command);
    check_same_outputs(workspace, "expected", "out");
    const auto late = fmt::group_digits(workspace.read_json("out/late.jsonl").size());
    CHECK_THAT(resumed_run.stderr_text, contains_substring(fmt::format("late events: {}", late)));
}

// The archive has the checkpoint and outputs of knockon 0.2.0 running `command` on the first 66% of
// these events. The checkpoint has an open cascade and buffered outliers in cascade_builder, and an
// open provisional cascade in alerter.
TEST_CASE("a checkpoint written by 0.2.0 resumes inside open cascades and alerts") {
    const std::string command = live_command + "--set cascades_json.columns=all e.jsonl ";
    const Workspace workspace;
    const auto archive = get_source_directory() / "tests/integration/fixtures/live-0.2.0.tar.gz";
    workspace.run_checked(fmt::format("tar -xzf '{}'", archive.string()));
    workspace.write_text(
        "e.jsonl", format_jsonl(generate_events({.case_count = 1200, .max_lateness = 2 * hour})));
    // 0.2.0 closed its open cascade at the end of its input, after the checkpoint.
    const Json expected = workspace.read_json("out/cascades.jsonl");
    CHECK_THAT(workspace.run_checked(command + "-o out --checkpoint checkpoint").stderr_text,
               contains_substring("resuming from"));
    const Json cascades = workspace.read_json("out/cascades.jsonl");
    REQUIRE(cascades.size() == 3);
    CHECK(Json::array({cascades[0], cascades[1]}) == expected);
    std::vector<int> closed_outlier_counts;
    for (const Json& alert : workspace.read_json("out/alerts.jsonl")) {
        if (alert["kind"] == "close") closed_outlier_counts.push_back(alert["outliers"]);
    }
    REQUIRE(closed_outlier_counts.size() == 3);
    CHECK(closed_outlier_counts[1] == 33);
}

TEST_CASE("a finished run resumes when its log has grown or been rotated") {
    const Workspace workspace;
    run_uninterrupted(workspace);
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0, 0.2));
    workspace.run_checked(resumed_command);
    append_to_file(workspace, "e.jsonl", format_jsonl(get_test_events(), 0.2, 0.4));
    workspace.write_text("e.jsonl.1", format_jsonl(get_test_events(), 0.4, 0.6));
    workspace.run_checked("mv e.jsonl e.jsonl.2 && touch -d '1 hour ago' e.jsonl.2");
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0.6));
    workspace.run_checked(resumed_command);
    workspace.run_checked(resumed_command);
    check_same_outputs(workspace, "expected", "out");
}

TEST_CASE("a followed log may be renamed, or copied and truncated") {
    const Workspace workspace;
    run_uninterrupted(workspace);
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0, 0.1));
    BackgroundProcess run{workspace, live_command + "e.jsonl -o out --set log.follow=true"};
    wait_until_read(workspace, "e.jsonl", "first");
    workspace.run_checked("mv e.jsonl old");
    append_to_file(workspace, "old", format_jsonl(get_test_events(), 0.1, 0.2));
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0.2, 0.4));
    wait_until_read(workspace, "e.jsonl", "second");
    workspace.run_checked("cp e.jsonl e.jsonl.1");
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0.4));
    wait_until_read(workspace, "e.jsonl", "third");
    CHECK(run.stop_with_signal(SIGINT) == 0);
    workspace.run_checked("sed -i -E '/first|second|third/d' out/late.jsonl");
    check_same_outputs(workspace, "expected", "out");
}

TEST_CASE("CSV from a pipe gives the same outputs as JSON Lines from a file") {
    const Workspace workspace;
    run_uninterrupted(workspace);
    std::string csv = "\xEF\xBB\xBFtime;case;activity;lifecycle\r\n";
    for (const TestEvent& event : get_test_events()) {
        csv += fmt::format("{};{};{};complete\r\n", event.format_time(), event.case_id,
                           event.activity);
    }
    workspace.write_text("e.csv", csv.substr(0, csv.size() - 2));
    workspace.run_checked("gzip < e.csv | " + live_command + "- -o out");
    check_same_outputs(workspace, "expected", "out");
}

TEST_CASE("an incompatible checkpoint is rejected, and no file changes") {
    const auto [change, settings, cause] = GENERATE(table<std::string, std::string, std::string>({
        {"printf x | dd of=state bs=1 seek=999 conv=notrunc", "", "its checksum is wrong"},
        {"truncate -s 10 state", "", "is damaged"},
        {"printf 9 | dd of=state bs=1 seek=19 conv=notrunc", "", "is in format 57"},
        {"true", "--set cascades.activity_threshold=1d", R"(stage "cascades" differs)"},
        {"true", "--timezone Asia/Tokyo", R"(the option "timezone" differs)"},
        {"sed -i 900s/c/d/2 e.jsonl", "", "is from another input"},
        {": > out/alerts.jsonl", "", "no longer holds"},
    }));
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0, 0.3));
    workspace.run_checked(resumed_command);
    workspace.run_checked(change + " && cksum state out/* > before");
    const CommandResult run = workspace.run_shell(resumed_command + settings);
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring(cause));
    workspace.run_checked("cksum state out/* | cmp - before");
}

TEST_CASE("a bad row can be skipped on resuming") {
    const Workspace workspace;
    run_uninterrupted(workspace);
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0, 0.5) + "oops\n" +
                                        format_jsonl(get_test_events(), 0.5));
    CHECK_THAT(workspace.run_shell(resumed_command + "--checkpoint-every 1ms").stderr_text,
               contains_substring("e.jsonl:5001:"));
    CHECK_THAT(workspace.run_checked(resumed_command + "--set log.on_bad_row=skip").stderr_text,
               contains_substring("skipped: 1"));
    check_same_outputs(workspace, "expected", "out");
}

TEST_CASE("a checkpoint is rejected if the run is not resumable") {
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(get_test_events(), 0, 0.01));
    const CommandResult piped =
        workspace.run_shell("cat e.jsonl | knockon run live - --checkpoint state");
    CHECK(piped.exit_code == 2);
    CHECK_THAT(piped.stderr_text, contains_substring("a pipe cannot be read again"));
    const CommandResult batch =
        workspace.run_shell("knockon run profile e.jsonl --checkpoint state");
    CHECK(batch.exit_code == 2);
    CHECK_THAT(batch.stderr_text, contains_substring("nothing to resume"));
    CHECK_FALSE(workspace.has_file("state"));
    CHECK_FALSE(workspace.has_file("knockon-out"));
}

TEST_CASE("without a checkpoint, earlier results are neither duplicated nor overwritten") {
    const Workspace workspace;
    run_uninterrupted(workspace);
    const std::string first = workspace.read_text("expected/alerts.jsonl");
    CHECK(workspace.run_shell(live_command + "all.jsonl -o expected --case nothing").exit_code ==
          2);
    CHECK_FALSE(workspace.has_file("expected/alerts.1.jsonl"));
    CHECK_THAT(workspace.run_checked(live_command + "all.jsonl -o expected").stderr_text,
               contains_substring("alerts.1.jsonl"));
    CHECK(workspace.read_text("expected/alerts.jsonl") == first);
    CHECK(workspace.read_text("expected/alerts.1.jsonl") == first);
}

}  // namespace knockon::test
