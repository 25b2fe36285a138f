#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/catch.hpp"
#include "support/letter_log.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

/// The stages after `log` of a pipeline that writes all of a filter's outputs.
constexpr std::string_view filter_stages = R"(
clean = { type = "dgf_filter", inputs = ["log"] }
kept = { type = "json_sink", inputs = ["clean"], path = "kept.json" }
removed = { type = "json_sink", inputs = ["clean.removed"], path = "removed.json" }
matrix = { type = "json_sink", inputs = ["clean.dependencies"], path = "dependencies.json" }
)";

class FilterRun final {
public:
    FilterRun() {
        workspace.write_text("filter.toml",
                             fmt::format("[stages]\nlog.type = 'log_reader'{}", filter_stages));
        // Case 101 has a redundant event, and case 102 is reversed.
        workspace.write_text("log.csv",
                             format_letter_csv({{"ABCDEFG", 100}, {"ABXCDEFG", 1}, {"DCBA", 1}}));
    }

    CommandResult run_checked(std::string_view arguments) const {
        return workspace.run_checked(fmt::format("knockon run filter.toml -o . {}", arguments));
    }

    /// The letters of the events, with a bar before each that is bridged.
    static std::string format_events(const Json& events) {
        std::string text;
        for (const Json& event : events) {
            text += (event.value("bridged", Json{}) == true ? "|" : "") +
                    event.at("activity").get<std::string>();
        }
        return text;
    }

    Workspace workspace;
};

TEST_CASE("dgf_filter keeps the counts of the reference table") {
    const auto [file, expected_default, expected_reference] =
        GENERATE(table<std::string, std::string, std::string>({
            {"Helpdesk.xes.gz", "4512 19318", "4215 18929"},
            {"RequestForPayment.xes.gz", "6623 34287", "6505 34050"},
            {"Sepsis.xes.gz", "687 7561", "732 8672"},
            {"RoadTrafficFines.xes.gz", "149984 534819", "137463 487026"},
            {"PermitLog.xes.gz", "5816 62686", "5667 61949"},
            {"HospitalBilling.csv.gz", "96660 392412", "84228 358254"},
        }));
    const auto log = find_shared_file("data/logs/" + file);
    if (!log) return;
    const Workspace workspace;
    workspace.write_text("count.toml", R"([stages]
log.type = "log_reader"
a = { type = "dgf_filter", inputs = ["log"] }
b = { type = "dgf_filter", inputs = ["log"], parallel_blocks = false, drop_noisy_end = true }
a_out = { type = "json_sink", inputs = ["a"], path = "a.jsonl", columns = [] }
b_out = { type = "json_sink", inputs = ["b"], path = "b.jsonl", columns = [] }
)");
    workspace.run_checked(fmt::format("knockon run count.toml '{}' -o .", log->string()));
    const auto format_counts = [&](std::string_view name) {
        // Each trace is a line, and each trace and event an object.
        const std::string text = workspace.read_text(name);
        const auto traces = std::ranges::count(text, '\n');
        return fmt::format("{} {}", traces, std::ranges::count(text, '{') - traces);
    };
    CAPTURE(file);
    CHECK(format_counts("a.jsonl") == expected_default);
    CHECK(format_counts("b.jsonl") == expected_reference);
}

TEST_CASE("dgf_filter keeps most of a log whose loops resemble parallel blocks") {
    const auto log = find_shared_file("data/logs/BPI2012.xes.gz");
    if (!log) return;
    const CommandResult run = Workspace{}.run_checked(
        fmt::format("knockon run clean '{}' --set filtered.type=json_sink "
                    "--set filtered.path=/dev/null --set 'filtered.columns=[]'",
                    log->string()));
    CHECK_THAT(run.stdout_text, contains_substring("removed 1,837 of 13,087 cases"));
}

TEST_CASE("a filter needs a reader, and claims no removal if its log is unused") {
    const FilterRun run;
    const std::string type = GENERATE("dgf_filter", "matrix_filter", "case_filter");
    run.workspace.write_text("unread.toml", fmt::format(R"([stages]
log.type = "log_reader"
clean = {{ type = "{}", inputs = ["log"] }}
out = {{ type = "json_sink", inputs = ["log"], path = "out.json" }})",
                                                        type));
    const CommandResult unread = run.workspace.run_shell("knockon validate unread.toml");
    CHECK(unread.exit_code == 2);
    CHECK_THAT(unread.stderr_text, contains_substring("no stage reads this filter's output"));
    if (type == "case_filter") return;

    const CommandResult listed =
        run.workspace.run_checked("knockon run unread.toml log.csv --set out.inputs=clean.removed");
    CHECK_THAT(listed.stderr_text, contains_substring("cases classified as noise"));
    CHECK_THAT(listed.stdout_text + listed.stderr_text, !contains_substring("removed"));
}

TEST_CASE("every removal is listed, and the gap is marked") {
    const FilterRun run;
    const CommandResult result = run.run_checked("- --set log.format=csv <log.csv");
    CHECK_THAT(result.stderr_text, contains_substring("events removed: 5"));
    CHECK(result.stdout_text ==
          "The filter \"clean\" removed 1 of 102 cases and 5 of 712 events.\n");
    const Json retained = run.workspace.read_json("kept.json");
    REQUIRE(retained.size() == 101);
    CHECK(FilterRun::format_events(retained[0]["events"]) == "ABCDEFG");
    CHECK(FilterRun::format_events(retained[100]["events"]) == "AB|CDEFG");

    const Json removed = run.workspace.read_json("removed.json");
    REQUIRE(removed.size() == 5);
    CHECK(removed[0]["case"] == "101");
    CHECK(removed[0]["activity"] == "X");
    CHECK(removed[0]["after"] == "B");
    CHECK(removed[0]["time"] == "2024-01-01T09:12:00Z");
    CHECK(removed[0]["dependency"] < 0.5);
    CHECK(removed[4]["removed"] == "trace");
    CHECK(removed[4]["events"] == 1);
    CHECK(removed[4]["factor"] < 0.6);
}

TEST_CASE("a start is removed with its completion, and attributes stay with their events") {
    const FilterRun run;
    std::string csv = "case,activity,lifecycle,cost\n";
    for (int id = 0; id < 50; ++id) csv += fmt::format("{0},A,complete,1\n{0},B,complete,2\n", id);
    csv += "z,A,complete,3\nz,B,start,4\nz,X,START,5\nz,X,COMPLETE,6\nz,B,complete,7\n";
    run.workspace.write_text("log.csv", csv);
    run.run_checked("log.csv --set clean.alpha=1");
    const Json events = run.workspace.read_json("kept.json").back()["events"];
    CHECK(FilterRun::format_events(events) == "AB|B");
    CHECK(events.back()["cost"] == 7);
    CHECK(run.workspace.read_json("removed.json").at(0)["events"] == 2);
}

TEST_CASE("a saved model filters as the run that saved it") {
    const FilterRun run;
    const std::string saved = GENERATE("model.json", "model.jsonl");
    run.run_checked("log.csv --set matrix.path=" + saved);
    const std::string expected =
        run.workspace.read_text("kept.json") + run.workspace.read_text("removed.json");
    run.run_checked("log.csv --set clean.model=" + saved);
    CHECK(run.workspace.read_text("kept.json") + run.workspace.read_text("removed.json") ==
          expected);

    // On its own, this log would be clean.
    run.workspace.write_text("new.csv", format_letter_csv({{"ABZCD", 1}}));
    run.run_checked("new.csv --set clean.model=" + saved);
    CHECK(FilterRun::format_events(run.workspace.read_json("kept.json").at(0)["events"]) ==
          "AB|CD");

    const CommandResult invalid_model =
        run.workspace.run_shell("knockon run filter.toml log.csv --set clean.model=kept.json");
    CHECK(invalid_model.exit_code == 1);
    CHECK_THAT(invalid_model.stderr_text, contains_substring("kept.json is not a DGF model"));

    const std::string model = run.workspace.read_text(saved);
    run.workspace.write_text("truncated.json", model.substr(0, model.rfind('}')));
    const CommandResult truncated =
        run.workspace.run_shell("knockon run filter.toml log.csv --set clean.model=truncated.json");
    CHECK(truncated.exit_code == 1);
    CHECK_THAT(truncated.stderr_text, contains_substring("truncated.json is not a DGF model"));
}

TEST_CASE("single events are classified per case") {
    const FilterRun run;
    run.run_checked("log.csv --set matrix.path=model.json");
    // Case 1 is repaired and restarts after D; case 2 is abandoned and restarts after the timeout.
    const std::string script = "1A 2A 1B 2X 1X 2X 1C 2X 1D 2B 1A .. 2A";
    std::string rows;
    int hour = 10;
    for (std::size_t offset = 0; offset < script.size(); offset += 3) {
        if (script[offset] == '.') {
            hour += 5;
            continue;
        }
        rows += fmt::format(R"({{"case": "{}", "activity": "{}", "time": "2024-01-01T{}:{}:00Z"}})"
                            "\n",
                            script[offset], script[offset + 1], hour, offset + 10);
    }
    run.workspace.write_text("events.jsonl", rows);
    run.workspace.write_text(
        "filter.toml",
        fmt::format("[stages]\nlog = {{ type = 'rows_source', data_type = 'events' }}{}",
                    filter_stages));
    run.run_checked(
        "events.jsonl --set clean.model=model.json --set clean.case_timeout=1h "
        "--set 'clean.end_activities=[\"D\"]'");
    std::map<std::string, Json> cases;
    for (const Json& event : run.workspace.read_json("kept.json")) {
        cases[event["case"]].push_back(event);
    }
    CHECK(FilterRun::format_events(cases["1"]) == "AB|CDA");
    CHECK(FilterRun::format_events(cases["2"]) == "AA");
    CHECK(run.workspace.read_json("removed.json").back()["reason"] == "abandoned case");

    const CommandResult without_model =
        run.workspace.run_shell("knockon run filter.toml events.jsonl");
    CHECK(without_model.exit_code == 2);
    CHECK_THAT(without_model.stderr_text, contains_substring("`model`"));
}

TEST_CASE("with a saved model, dgf_filter resumes from its saved state") {
    const FilterRun run;
    run.run_checked("log.csv");
    const auto library = get_build_directory() / "lib/knockon/plugins/filters.so";
    const CommandResult check = run.workspace.run_checked(fmt::format(
        "knockon check-plugin '{}' --set dgf_filter.model=dependencies.json", library.string()));
    CHECK_THAT(check.stdout_text + check.stderr_text,
               contains_substring("the same output when resumed, from log, events"));
}

TEST_CASE("each filter accounts for every event, and warns if it retains few") {
    const FilterRun run;
    const std::string type =
        GENERATE("matrix_filter", "activity_filter --set clean.share=0.2", "frequency_filter");
    const std::string_view stages = filter_stages.substr(0, filter_stages.find("matrix"));
    run.workspace.write_text("filter.toml",
                             fmt::format("[stages]\nlog.type = 'log_reader'{}", stages));
    run.run_checked("log.csv --set clean.type=" + type);
    std::size_t retained = 0;
    std::size_t removed = 0;
    for (const Json& trace : run.workspace.read_json("kept.json")) {
        retained += trace["events"].size();
    }
    for (const Json& row : run.workspace.read_json("removed.json")) {
        removed += row["events"].get<std::size_t>();
    }
    CHECK(removed > 0);
    CHECK(retained + removed == 712);

    const CommandResult empty_run =
        run.run_checked("log.csv --set clean.type=matrix_filter --set clean.threshold=1");
    CHECK_THAT(empty_run.stderr_text, contains_substring("only 0 of 712 events"));
    CHECK_THAT(empty_run.stderr_text, contains_substring("--set clean.threshold=0.2"));
}

}  // namespace
}  // namespace knockon::test
