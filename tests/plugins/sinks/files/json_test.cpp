#include "support/pipelines.hpp"

namespace knockon::test {

TEST_CASE("json_sink nests child tables, and omits null values") {
    const std::string_view rows = R"(
        {"events": [{"time": "2021-01-07T13:35:00+01:00", "activity": "A"}, {"activity": "B"}], "case": "17"}
        {"case": "18"})";
    const std::string first =
        R"({"case":"17","events":[{"activity":"A","time":"2021-01-07T12:35:00Z"},{"activity":"B"}]})";
    const std::string second = R"({"case":"18","events":[]})";
    CHECK(run_sink("log", rows, "json_sink", "a.json") == "[\n" + first + ",\n" + second + "\n]\n");
    CHECK(run_sink("log", rows, "json_sink", "a.jsonl") == first + "\n" + second + "\n");
}

TEST_CASE("json_sink writes no rows as an empty array, or an empty file") {
    CHECK(run_sink("outliers", "[]", "json_sink", "a.json") == "[]\n");
    CHECK(run_sink("outliers", "", "json_sink", "a.jsonl").empty());
}

TEST_CASE("rows_source reads back every kind of value that json_sink writes") {
    const std::string row =
        R"({"text":"\"a\\b\"\n\t\u0001é","whole":-9007199254740993,"real":5.0,"tiny":1e-300,)"
        R"("flag":false,"when":"0001-01-01T00:00:00.000001Z","date":"2021-01-07"})"
        "\n";
    CHECK(run_sink("table", row, "json_sink", "a.jsonl") == row);
}

TEST_CASE("rows_source parses rows across any chunk boundary") {
    // The line length is odd, so a chunk boundary falls on every byte offset within a line.
    const std::string row = R"({"a":"}\"{\\"})";
    std::string rows;
    for (int copy = 0; copy < 70'000; ++copy) rows += row + '\n';
    REQUIRE((row.size() + 1) % 2 == 1);
    const Workspace workspace;
    write_sink_pipeline(workspace, "table", rows, "json_sink", "a.jsonl");
    workspace.run_checked("knockon run rows.toml -o . && cmp a.jsonl rows.json");
}

TEST_CASE("attributes are sorted by name, regardless of batch order") {
    const std::string_view rows = R"(
        {"case": "1", "case:z": 1, "case:b": 2}
        {"case": "2", "case:z": 3, "case:a": 4})";
    CHECK(run_sink("log", rows, "json_sink", "a.jsonl") ==
          R"({"case":"1","case:b":2,"case:z":1,"events":[]})"
          "\n"
          R"({"case":"2","case:a":4,"case:z":3,"events":[]})"
          "\n");
}

TEST_CASE("the option columns selects among attributes only") {
    const std::string_view rows = R"({"case": "1", "events": [{"activity": "A", "x": 1, "y": 2}]})";
    CHECK(run_sink("log", rows, "json_sink", "a.jsonl", R"(--set 'out.columns=["y"]')") ==
          "{\"case\":\"1\",\"events\":[{\"activity\":\"A\",\"y\":2}]}\n");

    const Workspace workspace;
    write_sink_pipeline(workspace, "log", rows, "json_sink", "a.json");
    const CommandResult run =
        workspace.run_shell(R"(knockon run rows.toml --set 'out.columns=["cost"]')");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring("\"cost\""));
}

TEST_CASE("the path - is standard output") {
    const Workspace workspace;
    write_sink_pipeline(workspace, "table", R"({"n": 1})", "json_sink", "-");
    CHECK(workspace.run_checked("knockon run rows.toml").stdout_text == "[\n{\"n\":1}\n]\n");
    CHECK(workspace.run_checked("knockon run rows.toml --set out.format=lines").stdout_text ==
          "{\"n\":1}\n");
}

TEST_CASE("rows_source reports the invalid row") {
    const auto [rows, message] = GENERATE(table<const char*, const char*>({
        {R"([{"case": "1"}, {}])", R"(row 2: "case" is missing in traces)"},
        {R"({"case": 1})", R"(row 1: "case" takes text values, not 1)"},
        {R"({"case": "1", "events": [{"activity": "A", "time": "noon"}]})", "takes time values"},
        {R"([5])", "a row must be a JSON object"},
        {R"({"case": )", "rows.json is not valid JSON at row 1"},
        {R"([{"case": "1"}, {"case" "2"}])", "is not valid JSON at row 2"},
        {R"([{"case": "1"} {"case": "2"}])", R"(expected "," or "]" after a row)"},
        {R"([{"case": "1"})", R"(expected "," or "]" after a row)"},
        {R"([{"case": "1"},)", "unexpected end of input; expected a row"},
        {R"([{"case": "1"}] [])", "unexpected text after the array"},
    }));
    const Workspace workspace;
    write_sink_pipeline(workspace, "log", rows, "json_sink", "a.json");
    const CommandResult run = workspace.run_shell("knockon run rows.toml -o .");
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring(message));
    CHECK_FALSE(workspace.has_file("a.json"));
}

}  // namespace knockon::test
