// Streams with stray times, disorder, long waits and lossy rotations.
#include "support/streams.hpp"

namespace knockon::test {
namespace {

/// The pipeline `live` with its defaults, and a sink for its segments.
const std::string default_live_command =
    "knockon run live --no-pictures --set waits.type=json_sink --set 'waits.inputs=[\"segments\"]' "
    "--set waits.path=segments.jsonl ";

std::size_t count_segments(const Workspace& workspace, const std::string& directory) {
    return std::ranges::count(workspace.read_text(directory + "/segments.jsonl"), '\n');
}

/// 400 events of 80 cases.
TestEvents generate_small_stream() {
    return generate_events({.case_count = 80});
}

}  // namespace

TEST_CASE("stray times do not move the watermark, before or after a checkpoint") {
    const auto [offset, position, count] = GENERATE(table<std::int64_t, int, int>({
        {300 * 365 * day, 100, 1},
        {300 * 365 * day, 0, 1},
        {300 * 365 * day, 100, 40},
        {-54 * 365 * day, 100, 1},
        {200 * day, 100, 5},
        {2 * day, 100, 1},
    }));
    CAPTURE(offset, position, count);
    TestEvents events = generate_small_stream();
    for (int number = 0; number < count; ++number) {
        events.insert(events.begin() + position, {offset, fmt::format("stray{}", number), "A"});
    }
    const Workspace workspace;
    const std::string command =
        default_live_command + "e.jsonl -o out --checkpoint state --set log.allowed_lateness=1m";
    workspace.write_text("e.jsonl", format_jsonl(events, 0, 0.5));
    workspace.run_checked(command);
    append_to_file(workspace, "e.jsonl", format_jsonl(events, 0.5));
    CHECK_THAT(workspace.run_checked(command).stderr_text, !contains_substring("late events"));
    CHECK(count_segments(workspace, "out") == 320);
    CHECK(std::ssize(workspace.read_json("out/late.jsonl")) ==
          (std::abs(offset) > 365 * day ? count : 0));
}

TEST_CASE("by default, late events on a pipe give their segments") {
    const Workspace workspace;
    workspace.write_text("sorted.jsonl", format_jsonl(generate_events({.case_count = 400})));
    workspace.write_text(
        "late.jsonl", format_jsonl(generate_events({.case_count = 400, .max_lateness = hour - 1})));
    workspace.run_checked(default_live_command + "sorted.jsonl -o sorted");
    const std::string command = "cat late.jsonl | " + default_live_command + "- ";
    CHECK_THAT(workspace.run_checked(command + "-o late").stderr_text,
               contains_substring("late events, used out of order"));
    workspace.run_checked(R"(sed 's/,"known":"[^"]*"//' late/segments.jsonl | sort > actual)");
    workspace.run_checked("sort sorted/segments.jsonl | cmp - actual");
    workspace.run_checked(command + "-o small --batch-size 7");
    check_same_outputs(workspace, "late", "small");
}

TEST_CASE("a file grouped by case gives the results of the sorted file, or fails") {
    TestEvents events = generate_events({.case_count = 1000});
    const Workspace workspace;
    workspace.write_text("sorted.jsonl", format_jsonl(events));
    std::ranges::stable_sort(events, std::greater{}, &TestEvent::case_id);
    workspace.write_text("grouped.jsonl", format_jsonl(events));
    workspace.run_checked(default_live_command + "sorted.jsonl -o sorted");
    const std::string grouped_file = GENERATE("grouped.jsonl", "grouped.jsonl.gz");
    workspace.run_checked("gzip -k grouped.jsonl");
    workspace.run_checked(default_live_command + grouped_file + " -o grouped");
    check_same_outputs(workspace, "sorted", "grouped");
    CHECK(count_segments(workspace, "grouped") == 4000);

    for (const std::string& command :
         {"cat grouped.jsonl | " + default_live_command + "-", live_command + "grouped.jsonl"}) {
        const CommandResult run = workspace.run_shell(command);
        CHECK(run.exit_code == 1);
        CHECK_THAT(run.stderr_text, contains_substring("is not in time order"));
    }
}

TEST_CASE("waits over 90 days are measured, and join cascades at any batch size") {
    TestEvents events = generate_events({.case_count = 4000, .has_disruptions = false});
    for (TestEvent& event : events) {
        const int number = std::stoi(event.case_id.substr(1));
        if (number >= 500 && number < 520 && event.activity == "E") event.time += 120 * day;
    }
    std::ranges::stable_sort(events, {}, &TestEvent::time);
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(events));
    const std::string batch_size = GENERATE("--batch-size 7", "");
    workspace.run_checked(default_live_command + "e.jsonl -o out " + batch_size);
    CHECK(count_segments(workspace, "out") == 16'000);
    const Json cascades = workspace.read_json("out/standalone.jsonl");
    REQUIRE(cascades.size() == 1);
    CHECK(cascades[0]["nodes"][0]["to"] == "E");
    CHECK(cascades[0]["nodes"][0]["outliers"] >= 19);
}

TEST_CASE("a cascade that stays active closes at its limit, and loses no outlier") {
    const auto [limit, min_cascade_count] = GENERATE(table<std::string, std::size_t>({
        {"max_outliers=100", 5},
        {"max_duration=4d", 4},
    }));
    const Workspace workspace;
    const TestEvents events = generate_events({.case_count = 500, .has_disruptions = false});
    const std::string command =
        live_command +
        "e.jsonl --no-pictures --set outliers.type=zscore_detector --set outliers.threshold=0.5 ";
    const auto count_members = [&](const std::string& directory) {
        int total = 0;
        for (const char* name : {"/cascades.jsonl", "/standalone.jsonl"}) {
            for (const Json& cascade : workspace.read_json(directory + name)) {
                for (const Json& node : cascade["nodes"]) total += node["outliers"].get<int>();
            }
        }
        return total;
    };
    const std::string limited_command = command + "--set cascades." + limit;
    workspace.write_text("e.jsonl", format_jsonl(events, 0, 0.6));
    workspace.run_checked(limited_command + " -o resumed --checkpoint state");
    append_to_file(workspace, "e.jsonl", format_jsonl(events, 0.6));
    workspace.run_checked(limited_command + " -o resumed --checkpoint state");
    workspace.run_checked(limited_command + " -o limited");
    workspace.run_checked(command + "-o unlimited");
    CHECK(workspace.read_json("limited/cascades.jsonl").size() >= min_cascade_count);
    CHECK(count_members("limited") == count_members("unlimited"));
    check_same_outputs(workspace, "limited", "resumed");
}

TEST_CASE("two compressed rotations between reads lose no event") {
    const TestEvents events = generate_small_stream();
    const Workspace workspace;
    const std::string command = default_live_command + "e.jsonl -o out ";
    const auto rotate_twice = [&] {
        append_to_file(workspace, "e.jsonl", format_jsonl(events, 0.25, 0.5));
        workspace.write_text("e.jsonl.1", format_jsonl(events, 0.5, 0.75));
        workspace.run_checked("mv e.jsonl e.jsonl.2 && gzip e.jsonl.1 e.jsonl.2");
        workspace.write_text("e.jsonl", format_jsonl(events, 0.75));
    };
    workspace.write_text("e.jsonl", format_jsonl(events, 0, 0.25));
    SECTION("while the run is stopped") {
        workspace.run_checked(command + "--checkpoint state");
        rotate_twice();
        workspace.run_checked(command + "--checkpoint state");
    }
    SECTION("while the run follows the file") {
        BackgroundProcess run{workspace, command + "--set log.follow=true"};
        REQUIRE(wait_until(
            [&] { return !read_file_or_empty(workspace, "out/segments.jsonl").empty(); }));
        rotate_twice();
        REQUIRE(wait_until([&] { return count_segments(workspace, "out") > 300; }));
        CHECK(run.stop_with_signal(SIGINT) == 0);
    }
    CHECK(count_segments(workspace, "out") == 320);
}

TEST_CASE("truncating a followed file without a copy is reported") {
    const TestEvents events = generate_small_stream();
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(events, 0, 0.5));
    BackgroundProcess run{workspace, default_live_command + "e.jsonl -o out --set log.follow=true"};
    REQUIRE(
        wait_until([&] { return !read_file_or_empty(workspace, "out/segments.jsonl").empty(); }));
    workspace.write_text("e.jsonl", format_jsonl(events, 0.5));
    REQUIRE(wait_until([&] { return count_segments(workspace, "out") > 300; }));
    CHECK(run.stop_with_signal(SIGINT) == 0);
    CHECK_THAT(workspace.read_text("messages.txt"),
               contains_substring("truncations of the input without a copy: 1"));
}

TEST_CASE("a stream retains every event of a repeated daylight saving hour") {
    std::string csv = "case,activity,time\n";
    for (int index = 0; index < 20; ++index) {
        const int minute_of_day = 75 + 10 * index - (index > 10 ? 60 : 0);
        csv += fmt::format("c{},{},2024-10-27 {:02}:{:02}:00\n", index / 2, "AB"[index % 2],
                           minute_of_day / 60, minute_of_day % 60);
    }
    const Workspace workspace;
    workspace.write_text("e.csv", csv);
    workspace.run_checked("cat e.csv | " + default_live_command +
                          "- -o out --timezone Europe/Berlin");
    CHECK(workspace.read_text("out/late.jsonl").empty());
    const Json segments = workspace.read_json("out/segments.jsonl");
    REQUIRE(segments.size() == 10);
    CHECK(segments[5]["start"] == "2024-10-27T00:55:00Z");
    CHECK(segments[5]["end"] == "2024-10-27T01:05:00Z");
}

}  // namespace knockon::test
