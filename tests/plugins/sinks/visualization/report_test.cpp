// Tests the data embedded in the report. browser/ tests its rendering.
#include "report/pipeline_description.hpp"
#include "support/pipelines.hpp"

namespace knockon::test {
namespace {

Json parse_page_data(const std::string& page) {
    const std::size_t start = page.find('>', page.find("<script id=\"data\"")) + 1;
    return Json::parse(page.substr(start, page.find("</script>", start) - start));
}

/// Cascade n has one node with `outliers` outliers, whose excess grows with n.
std::string make_single_node_cascades(int count, int outliers) {
    std::string rows;
    for (int id = 1; id <= count; ++id) {
        std::string members;
        for (int member = 0; member < outliers; ++member) {
            members += fmt::format(R"({}{{"case": "{}", "start": "2021-01-01T00:00:00Z",)"
                                   R"( "end": "2021-01-02T00:00:00Z", "excess": {}}})",
                                   member > 0 ? "," : "", member, id + member);
        }
        rows += fmt::format(
            R"({{"id": {}, "nodes": [{{"from": "A", "to": "B", "outliers": {}, "members": [{}]}}]}})"
            "\n",
            id, outliers, members);
    }
    return rows;
}

}  // namespace

TEST_CASE("the report has the same bytes at any thread count and batch size") {
    const Workspace workspace;
    workspace.run_checked("knockon run demo -o .");
    workspace.run_checked("knockon analyze log.csv -o one --threads 1 --batch-size 37");
    workspace.run_checked("knockon analyze log.csv -o two --threads 2");
    const bool is_identical =
        workspace.read_text("one/report.html") == workspace.read_text("two/report.html");
    CHECK(is_identical);

    const Json data = parse_page_data(workspace.read_text("two/report.html"));
    const Json findings = workspace.read_json("two/findings.json");
    CHECK(data["totals"]["outliers"] == workspace.read_json("two/outliers.json").size());
    REQUIRE(data["findings"].size() == findings.size());
    CHECK(data["findings"][0]["fields"]["title"] == findings[0]["title"]);
}

TEST_CASE("perrcas writes the report and its images, except with --no-pictures") {
    const Workspace workspace;
    workspace.run_checked("knockon run simulate -o . --set log.cases=500");
    const std::string pipeline = GENERATE("perrcas", "clean_perrcas");
    CHECK_THAT(workspace.run_checked("knockon run " + pipeline + " log.csv -o with").stderr_text,
               contains_substring("with/report.html"));
    workspace.run_checked("knockon run " + pipeline + " log.csv -o without --no-pictures");
    CHECK(workspace.has_file("with/patterns.svg"));
    CHECK_FALSE(workspace.has_file("without/report.html"));
    CHECK(workspace.read_text("with/cascades.json") ==
          workspace.read_text("without/cascades.json"));
}

TEST_CASE("the report truncates cascades by descending impact, and counts all") {
    const Json data = parse_page_data(
        run_sink("cascades", make_single_node_cascades(2000, 1), "html_report", "a.html"));
    CHECK(data["totals"]["cascades"] == 2000);
    CHECK(data["cascades"].size() == 1500);
    CHECK(data["cascades"][0]["key"] == "2000");
}

TEST_CASE("the report truncates a cascade's outliers by descending impact, and counts all") {
    const Json data = parse_page_data(
        run_sink("cascades", make_single_node_cascades(1, 40'000), "html_report", "a.html"));
    const Json& node = data["cascades"][0]["nodes"][0];
    CHECK(node["case_count"] == 40'000);
    CHECK(node["outliers"].size() < 40'000);
    CHECK(data["cases"][node["outliers"][0][0].get<int>()] == "39999");
}

TEST_CASE("the report preserves each segment, whether or not it continues the previous one") {
    // Each row differs from the one before in its case, its activity or its time.
    const Json segments = Json::parse(R"([
        ["1", "A", "B", 0, 1], ["1", "B", "C", 1, 3], ["2", "C", "A", 3, 4],
        ["2", "B", "C", 4, 6], ["2", "C", "A", 7, 9]])");
    Json rows = Json::array();
    for (const Json& occurrence : segments) {
        const auto format_time = [&](int index) {
            return fmt::format("1970-01-01T00:00:0{}Z", int{occurrence[index]});
        };
        rows.push_back({{"case", occurrence[0]},
                        {"from", occurrence[1]},
                        {"to", occurrence[2]},
                        {"start", format_time(3)},
                        {"end", format_time(4)},
                        {"score", 1}});
    }
    const Workspace workspace;
    workspace.write_text("rows.json", rows.dump());
    workspace.write_text("a.toml", R"(
        stages.segments = { type = "rows_source", data_type = "segments", path = "rows.json" }
        stages.outliers = { type = "rows_source", data_type = "outliers", path = "rows.json" }
        stages.report = { type = "html_report", inputs = ["segments", "outliers"] })");
    workspace.run_checked("knockon run a.toml -o .");

    const Json data = parse_page_data(workspace.read_text("report.html"));
    Json actual = Json::array();
    for (const std::array<int, 4> occurrence : data["occurrences"]) {
        const auto [case_index, segment, start, duration] = occurrence;
        const auto get_activity = [&, segment_index = segment](int index) {
            return data["activities"][int{data["segments"][segment_index][index]}];
        };
        actual.push_back(
            {data["cases"][case_index], get_activity(0), get_activity(1), start, start + duration});
    }
    CHECK(actual == segments);
}

TEST_CASE("a live report contains the latest cascades, at any batch size") {
    const Workspace workspace;
    write_sink_pipeline(workspace, "cascades", make_single_node_cascades(1050, 1), "stream_sink",
                        "-");
    workspace.write_text("live.toml", R"(
[stages.log]
type = "stream_source"
data_type = "cascades"
live = true

[stages.report]
type = "html_report"
inputs = ["log"]
)");
    workspace.run_checked("knockon run rows.toml | knockon run live.toml -o one");
    workspace.run_checked("knockon run rows.toml --batch-size 7 | knockon run live.toml -o two");
    const Json data = parse_page_data(workspace.read_text("one/report.html"));
    CHECK(data["totals"]["cascades"] == 1050);
    CHECK(data["cascades"].size() == 250);
    CHECK(data["cascades"][0]["key"] == "1050");
    CHECK(data == parse_page_data(workspace.read_text("two/report.html")));
}

TEST_CASE("the report counts the filtered log, whichever log is its input") {
    const Workspace workspace;
    workspace.write_text("log.csv",
                         "case,activity,time\na,A,2024-01-01\na,B,2024-01-02\nb,A,2024-01-03\n"
                         "b,B,2024-01-04\nb,C,2024-01-05\nc,A,2024-01-06\n");
    const std::string log_input = GENERATE("log", "some");
    workspace.write_text("a.toml", fmt::format(R"([stages]
        log.type = "log_reader"
        some = {{ type = "case_filter", inputs = ["log"], without.activity = ["C"] }}
        segments = {{ type = "segmenter", inputs = ["some"] }}
        profile = {{ type = "profile", inputs = ["{0}"] }}
        report = {{ type = "html_report", inputs = ["segments", "{0}", "profile"] }})",
                                               log_input));
    workspace.run_checked("knockon run a.toml log.csv -o .");
    const Json data = parse_page_data(workspace.read_text("report.html"));
    CHECK(data["totals"]["cases"] == 2);
    CHECK(data["totals"]["events"] == 3);
    CHECK(data["filters"] == Json::parse(R"([{"stage": "some", "cases": 1, "events": 3}])"));
    CHECK(data["tables"][0]["is_unfiltered"] == (log_input == "log"));
}

TEST_CASE("the report contains neither a skipped row nor the log's directory") {
    const Workspace workspace;
    const auto [name, content] = GENERATE(table<std::string, std::string>({
        {"log.csv",
         "case,activity,time\n1,A,13/01/2024\n1,\"x\" private\",B,2,3\n1,B,14/01/2024\n"},
        {"log.csv", "case,activity,time\n1,A,13/01/2024\n1,B,private\n1,B,14/01/2024\n"},
        {"log.jsonl", R"({"case":1,"activity":"A","time":"13/01/2024"})"
                      "\n{private\n"},
    }));
    workspace.run_checked("mkdir 'client \"X\"'");
    workspace.write_text("client \"X\"/" + name, content);
    const CommandResult run = workspace.run_checked(
        "knockon run perrcas \"$PWD\"/client*/* -o . --set log.on_bad_row=skip");
    CHECK_THAT(run.stderr_text, contains_substring("private"));
    const std::string data = parse_page_data(workspace.read_text("report.html")).dump();
    CHECK_THAT(data, contains_substring("path = \\\"" + name) &&
                         contains_substring("bad rows skipped: 1"));
    CHECK_THAT(data, !contains_substring("private") && !contains_substring("13/01") &&
                         !contains_substring("client"));
}

TEST_CASE("paths lose their directories in the pipeline text and in notes") {
    const visualization::PipelineDescription pipeline{R"([stages]
log = { path = ["my data/a.csv", "/srv/logs/"], timezone = "Europe/Berlin" }
clean = { inputs = ["log"], model = "../m", baseline = "old/b.json", format = "%d/%m/%y" }
out = { inputs = ["clean"], path = "json/out.json" })"};
    CHECK(pipeline.get_redacted_text() == R"([stages]
log = { path = ["a.csv", "logs/"], timezone = "Europe/Berlin" }
clean = { inputs = ["log"], model = "m", baseline = "b.json", format = "%d/%m/%y" }
out = { inputs = ["clean"], path = "json/out.json" })");
    CHECK(pipeline.redact_note("read /home/kim/my data/a.csv and /srv/logs/b.csv") ==
          "read a.csv and logs/b.csv");
}

TEST_CASE("a report without inputs is a validation error") {
    const Workspace workspace;
    workspace.write_text("a.toml", "[stages.report]\ntype = \"html_report\"\n");
    CHECK(workspace.run_shell("knockon validate a.toml").exit_code == 2);
}

}  // namespace knockon::test
