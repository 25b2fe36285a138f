#include <map>

#include "support/streams.hpp"

namespace knockon::test {
namespace {

/// Every private value contains "PRIVATE", except for the customer number, the amount and the date.
/// Times are rounded to hours, so that many outliers have the same start and end.
std::string make_private_log() {
    std::string text = "case,activity,time,resource,team,case:customer,amount,case:born\n";
    for (TestEvent event : generate_events({.case_count = 1300, .has_disruptions = false})) {
        const int number = std::stoi(event.case_id.substr(1));
        event.time -= event.time % hour;
        if (number % 400 >= 300 && number % 400 < 360 && number % 3 == 0)
            event.time += 12 * hour * std::clamp(event.activity[0] - 'B', 0, 2);
        text += fmt::format("PRIVATE{},{},{},PRIVATE-r{},PRIVATE-t{},7654321{:02},98765.{}5,{}\n",
                            number * 7919 % 1301, event.activity, event.format_time(), number % 5,
                            number % 3, number % 50, number % 7, "1961-02-03");
    }
    return text;
}

void check_has_no_private_value(const Workspace& workspace, const std::string& directory) {
    CHECK(workspace
              .run_shell("grep -rlE 'PRIVATE|7654321[0-9]{2}\\b|98765\\.[0-9]5|1961-02-03' " +
                         directory + " messages.txt")
              .stdout_text == directory + "/pseudonyms.jsonl\n");
    CHECK(workspace.run_checked("stat -c %a " + directory + "/pseudonyms.jsonl").stdout_text ==
          "600\n");
}

/// Returns the file `name` with the pseudonyms of case ids, resources and teams resolved.
std::string restore_values(const Workspace& workspace, const std::string& directory,
                           const std::string& name) {
    std::map<std::string, std::string> values;
    for (const Json& entry : workspace.read_json(directory + "/pseudonyms.jsonl")) {
        if (!entry["pseudonym"].is_string()) continue;
        if (!entry["pseudonym"].get<std::string>().contains('#')) continue;
        if (!values.emplace(entry["pseudonym"], entry["value"]).second) FAIL(entry << " repeats");
    }
    const std::string text = workspace.read_text(directory + '/' + name);
    std::string restored;
    std::size_t copied = 0;
    for (std::size_t mark = 0; (mark = text.find('#', copied)) != std::string::npos;) {
        const std::size_t first = text.find_last_not_of("abcdefghijklmnopqrstuvwxyz", mark - 1) + 1;
        const std::size_t last = text.find_first_not_of("0123456789", mark + 1);
        restored += text.substr(copied, first - copied);
        restored += values.at(text.substr(first, last - first));
        copied = last;
    }
    return restored + text.substr(copied);
}

TEST_CASE("an anonymized run has the results of the plain run, except for the names") {
    const Workspace workspace;
    workspace.write_text("log.csv", make_private_log());
    const std::string command = "knockon analyze log.csv --set outliers_json.columns=resource ";
    workspace.run_checked(command + "-o plain; " + command + "--anonymize -o out &>messages.txt");
    check_has_no_private_value(workspace, "out");
    CHECK_THAT(workspace.read_text("plain/findings.json"), contains_substring("PRIVATE-t0"));
    for (const std::string name :
         {"outliers.json", "cascades.json", "patterns.json", "findings.json"}) {
        INFO(name);
        CHECK((restore_values(workspace, "out", name) == workspace.read_text("plain/" + name)));
    }
    workspace.run_checked(command + "--anonymize -o small --batch-size 7 --threads 1");
    workspace.run_checked("diff -r out small");
}

TEST_CASE("no shipped pipeline writes or prints an original value") {
    const std::string pipeline = GENERATE("convert", "clean", "clean_perrcas", "compare_rules",
                                          "discover", "profile", "live");
    const Workspace workspace;
    workspace.write_text("log.csv", make_private_log() +
                                        "PRIVATE-bad,\"PRIVATE\" PRIVATE \"x\"\n"
                                        "PRIVATE-late,A,2023-12-01T00:00:00Z,PRIVATE,,,,\n");
    workspace.run_checked(
        "knockon run " + pipeline +
        " log.csv --anonymize -v --set log.on_bad_row=skip -o out &>messages.txt");
    check_has_no_private_value(workspace, "out");
}

TEST_CASE("XES attributes of every type are replaced, and those of the log are omitted") {
    const Workspace workspace;
    workspace.write_text("log.xes", R"(<log><string key="owner" value="PRIVATE"/>
<global scope="event"><string key="team" value="PRIVATE"/></global>
<trace><string key="concept:name" value="PRIVATE"/><date key="born" value="1961-02-03T00:00:00Z"/>
<event><string key="concept:name" value="A"/>
<date key="time:timestamp" value="2024-01-01T00:00:00Z"/>
<int key="code" value="765432100"/><float key="amount" value="98765.25"/>
<boolean key="flag" value="true"/><id key="id" value="PRIVATE"/>
<list key="items"><values><string key="item" value="PRIVATE"/></values></list></event>
<event><string key="concept:name" value="B"/>
<date key="time:timestamp" value="2024-01-02T00:00:00Z"/>
<string key="code" value="PRIVATE"><string key="inner" value="PRIVATE"/></string></event>
</trace></log>)");
    workspace.run_checked("knockon run convert log.xes --anonymize -o out &>messages.txt");
    check_has_no_private_value(workspace, "out");
    const std::string xes = workspace.read_text("out/log.xes");
    for (const char* attribute :
         {R"("concept:name" value="case#1")", R"("concept:name" value="B")", "2024-01-02T00:00:00",
          R"(value="code#1")", R"(value="code#2")", R"(value="flag#1")", R"(value="items#1")",
          R"(<float key="amount" value="1)", R"("born" value="1970-01-01T00:00:01)"}) {
        CHECK_THAT(xes, contains_substring(attribute));
    }
    workspace.run_checked("knockon run profile out/log.xes");
}

TEST_CASE("a filter compares the original values, and the report does not show them") {
    const Workspace workspace;
    workspace.write_text("log.csv", make_private_log());
    const std::string command =
        "knockon run perrcas log.csv --set some.type=case_filter --set some.inputs=log "
        "--set some.without.resource=PRIVATE-r1 --set segments.inputs=some "
        "--set outliers.threshold=3 ";
    workspace.run_checked(command + "-o plain; " + command + "--anonymize -o out &>messages.txt");
    check_has_no_private_value(workspace, "out");
    CHECK(workspace.read_json("plain/outliers.json").size() > 10);
    CHECK((restore_values(workspace, "out", "outliers.json") ==
           workspace.read_text("plain/outliers.json")));
}

TEST_CASE("a stage that computes with an attribute is refused unless that is retained") {
    const Workspace workspace;
    workspace.write_text("log.csv", "case,activity,time,n\n1,A,2024-01-01,40\n1,B,2024-01-02,2\n");
    const std::string command =
        "knockon run convert log.csv --anonymize --set sum.type=attribute_sum --set sum.inputs=log "
        "--plugin-dir " +
        (get_build_directory() / "tests/probes").string();
    const CommandResult refused = workspace.run_shell(command);
    CHECK(refused.exit_code == 2);
    CHECK_THAT(refused.stderr_text, contains_substring("add --set anonymizer.retain=n"));
    CHECK(workspace.run_checked(command + " --set anonymizer.retain=n").stdout_text == "42\n");
}

TEST_CASE("a resumed live run continues with the same pseudonyms") {
    const Workspace workspace;
    const TestEvents events = generate_events({.case_count = 900});
    const std::string command = live_command + "e.jsonl --set cascades_json.columns=resource ";
    const std::string resumed_command = command + "--anonymize --checkpoint state -o out";
    workspace.write_text("e.jsonl", format_jsonl(events, 0, 0.35));
    workspace.run_checked(resumed_command);
    append_to_file(workspace, "e.jsonl", format_jsonl(events, 0.35));
    workspace.run_checked(resumed_command);

    workspace.run_checked(command + "--anonymize -o expected; " + command + "-o plain");
    check_same_outputs(workspace, "expected", "out");
    workspace.run_checked("cmp expected/pseudonyms.jsonl out/pseudonyms.jsonl");
    CHECK((restore_values(workspace, "out", "cascades.jsonl") ==
           workspace.read_text("plain/cascades.jsonl")));
    CHECK(workspace.run_shell(command + "--checkpoint state -o out").exit_code == 1);
}

TEST_CASE("a log without times is refused as it is without the anonymizer") {
    const Workspace workspace;
    workspace.write_text("log.csv", "case,activity\n1,A\n1,B\n");
    const CommandResult plain = workspace.run_shell("knockon analyze log.csv");
    CHECK(plain.exit_code == 2);
    CHECK(workspace.run_shell("knockon analyze log.csv --anonymize").stderr_text ==
          plain.stderr_text);
}

}  // namespace
}  // namespace knockon::test
