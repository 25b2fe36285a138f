#include "support/streams.hpp"

namespace knockon::test {
namespace {

std::vector<Json> read_alerts(const Workspace& workspace, std::string_view kind) {
    std::vector<Json> selected;
    for (const Json& alert : workspace.read_json("knockon-out/alerts.jsonl")) {
        if (alert["kind"].get<std::string>() == kind) selected.push_back(alert);
    }
    return selected;
}

/// Eight cases an hour, on weekdays from 09:00 to 17:00. Every `holiday_period`th weekday is free.
TestEvents generate_office_events(int holiday_period) {
    TestEvents events = generate_events({.case_count = 3000, .has_disruptions = false});
    for (TestEvent& event : events) {
        const std::int64_t working = event.time / 8;
        const std::int64_t workday = working / (8 * hour);
        const std::int64_t weekday = workday + workday / (holiday_period - 1);
        event.time = (weekday / 5 * 7 + weekday % 5) * day + 9 * hour + working % (8 * hour);
    }
    return events;
}

int get_case_number(const TestEvent& event) {
    return std::stoi(event.case_id.substr(1));
}

/// Removes the events after B from 3% of the cases, and from all cases from `first_stalled_case`.
TestEvents generate_stalled_events(int case_count, int first_stalled_case) {
    TestEvents events = generate_events({.case_count = case_count, .has_disruptions = false});
    std::erase_if(events, [&](const TestEvent& event) {
        const int number = get_case_number(event);
        return event.activity > "B" && (number >= first_stalled_case || number % 33 == 0);
    });
    return events;
}

Json run_live(const Workspace& workspace, const TestEvents& events, const std::string& flags = "") {
    workspace.write_text("e.jsonl", format_jsonl(events));
    workspace.run_checked("knockon run live e.jsonl --no-pictures " + flags);
    return workspace.read_json("knockon-out/alerts.jsonl");
}

}  // namespace

TEST_CASE("each disruption raises open, grow and close alerts, and becomes a final cascade") {
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(generate_events({})));
    workspace.run_checked(live_command + "e.jsonl");
    const auto opened = read_alerts(workspace, "open");
    REQUIRE(opened.size() == 5);
    CHECK(opened[0]["nodes"][0]["to"] == "C");
    CHECK(opened[0]["time"].get<std::string>() < TestEvent{326 * hour}.format_time());
    CHECK(read_alerts(workspace, "grow").size() >= 5);
    const auto closed = read_alerts(workspace, "close");
    REQUIRE(closed.size() == 5);
    CHECK(closed[0]["outliers"] == 40);
    CHECK(workspace.read_json("knockon-out/cascades.jsonl").size() == 5);
    CHECK(workspace.read_json("knockon-out/patterns.jsonl").back()["cascades"] == 5);
    CHECK(workspace.has_file("knockon-out/report.html"));
}

TEST_CASE("a bounded log, in memory or spilled, raises the same alerts as its stream") {
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(generate_events({.case_count = 8000})));
    workspace.write_text("p.toml", R"([stages]
log = { type = "live_reader" }
segments = { type = "segmenter", inputs = ["log"], order = "end_time", case_timeout = "3d" }
outliers = { type = "zscore_detector", inputs = ["segments"], threshold = 0.01 }
alerts = { type = "alerter", inputs = ["outliers"], activity_threshold = "1h" }
out = { type = "json_sink", inputs = ["alerts"], path = "alerts.jsonl" }
)");
    workspace.run_checked("knockon run p.toml e.jsonl -o stream");
    const std::string settings = GENERATE("", "--memory-limit 1M --batch-size 50");
    workspace.run_checked("knockon run p.toml e.jsonl -o bounded --set log.type=log_reader " +
                          settings);
    // Only the stream has watermarks after the last outlier, so the last alerts differ.
    workspace.run_checked(
        "sed -i '/2024-11-2/,$d' */alerts.jsonl && cmp stream/alerts.jsonl bounded/alerts.jsonl");
    CHECK(workspace.read_json("bounded/alerts.jsonl").size() > 1000);
}

TEST_CASE("a stationary process raises no alert when its cases end") {
    const Workspace workspace;
    workspace.write_text("e.jsonl", format_jsonl(generate_events({.has_disruptions = false})));
    workspace.run_checked(live_command + "e.jsonl");
    CHECK(workspace.read_text("knockon-out/alerts.jsonl").empty());
}

TEST_CASE("nights, weekends and holidays raise no alert") {
    const int holiday_period = GENERATE(1000, 8, 17);
    CHECK(run_live(Workspace{}, generate_office_events(holiday_period)) == Json::array());
}

TEST_CASE("the lifecycle value completed raises the alerts of complete") {
    TestEvents events = generate_events({.case_count = 800});
    const Json expected = run_live(Workspace{}, events);
    for (TestEvent& event : events) event.lifecycle = "completed";
    CHECK(run_live(Workspace{}, events) == expected);
    CHECK_FALSE(expected.empty());
}

TEST_CASE("a stopped activity raises one outage alert, although some cases end before it") {
    const Json alerts = run_live(Workspace{}, generate_stalled_events(1500, 1000));
    REQUIRE(alerts.size() == 1);
    CHECK(alerts[0]["kind"] == "outage");
    CHECK(alerts[0]["activity"] == "C");
    CHECK(alerts[0]["time"].get<std::string>() > TestEvent{1000 * hour}.format_time());
    CHECK(alerts[0]["time"].get<std::string>() < TestEvent{1030 * hour}.format_time());
}

TEST_CASE("a slower activity raises a slowdown alert and a recovery, and a bypassed one neither") {
    const std::string first_removed = GENERATE("C and later", "C only");
    const bool is_bypassed = first_removed == "C only";
    TestEvents events = generate_events({.case_count = 1500, .has_disruptions = false});
    std::erase_if(events, [&](const TestEvent& event) {
        const int number = get_case_number(event);
        return number >= 1000 && number < 1200 && number % 5 != 0 &&
               (is_bypassed ? event.activity == "C" : event.activity >= "C");
    });
    const Workspace workspace;
    run_live(workspace, events);
    const std::size_t expected_count = is_bypassed ? 0 : 1;
    CHECK(read_alerts(workspace, "slowdown").size() == expected_count);
    CHECK(read_alerts(workspace, "recovery").size() == expected_count);
    CHECK(read_alerts(workspace, "outage").empty());
}

TEST_CASE("with a history, a run alerts in its first days, and not on the history") {
    const Workspace workspace;
    workspace.write_text("history.jsonl", format_jsonl(generate_events({.case_count = 600})));
    TestEvents events = generate_stalled_events(100, 0);
    for (TestEvent& event : events) {
        if (event.activity == "B") event.time += 12 * hour;
        event.time += 60 * day;
    }
    std::ranges::stable_sort(events, {}, &TestEvent::time);
    CHECK(run_live(workspace, events) == Json::array());

    const std::string flags = R"(--checkpoint state --set history.type=log_reader \
        --set 'history.inputs=[]' --set history.path=history.jsonl \
        --set old.type=segmenter --set 'old.inputs=["history"]' --set old.order=end_time \
        --set 'outliers.inputs=["segments", "old"]' \
        --set 'alerts.inputs=["outliers", "log", "history"]')";
    const Json alerts = run_live(workspace, events, flags);
    REQUIRE(read_alerts(workspace, "open").size() == 1);
    CHECK(alerts[0]["time"].get<std::string>() > TestEvent{60 * day}.format_time());
    const auto outages = read_alerts(workspace, "outage");
    CHECK(std::ranges::any_of(outages, [](const Json& alert) { return alert["activity"] == "C"; }));
    CHECK(run_live(workspace, events, flags) == alerts);
}

TEST_CASE("a long gap between events raises a silence alert") {
    TestEvents events = generate_events({.case_count = 1000, .has_disruptions = false});
    for (TestEvent& event : events) event.time += get_case_number(event) >= 800 ? 3 * day : 0;
    std::ranges::stable_sort(events, {}, &TestEvent::time);
    const Json alerts = run_live(Workspace{}, events);
    REQUIRE(alerts.size() == 1);
    CHECK(alerts[0]["kind"] == "silence");
    CHECK(alerts[0]["time"].get<std::string>() < TestEvent{824 * hour}.format_time());
}

TEST_CASE("a followed stream raises a silence alert while no event arrives") {
    const Workspace workspace;
    workspace.write_text("e.jsonl",
                         format_jsonl({{0, "1", "A"}, {hour, "2", "A"}, {hour, "3", "A"}}));
    BackgroundProcess run{
        workspace,
        "knockon run live e.jsonl --set log.follow=true --set alerts.silence_timeout=200ms"};
    CHECK(wait_until([&] {
        return contains_text(read_file_or_empty(workspace, "knockon-out/alerts.jsonl"), "silence");
    }));
}

TEST_CASE("an overdue case raises an alert before its next event") {
    TestEvents events = generate_events({.case_count = 600, .has_disruptions = false});
    std::erase_if(events, [](const TestEvent& event) {
        return event.case_id == "c500" && event.activity > "A";
    });
    const Workspace workspace;
    workspace.write_text("e.jsonl", "");
    BackgroundProcess run{workspace, live_command + "e.jsonl --set log.follow=true"};
    append_to_file(workspace, "e.jsonl", format_jsonl(events));
    REQUIRE(wait_until([&] {
        return contains_text(read_file_or_empty(workspace, "knockon-out/alerts.jsonl"), "\n");
    }));
    CHECK(wait_until([&] { return workspace.has_file("knockon-out/report.html"); }));
    CHECK(run.stop_with_signal(SIGTERM) == 0);
    const auto overdue = read_alerts(workspace, "overdue");
    REQUIRE(overdue.size() == 1);
    CHECK(overdue[0]["case"] == "c500");
    CHECK(overdue[0]["activity"] == "A");
}

}  // namespace knockon::test
