#include "plugins/sources/log_readers/read_log.hpp"
#include "support/pipelines.hpp"

namespace knockon::test {
namespace {

std::string read_fixture(std::string_view name) {
    return read_file(get_source_directory() / "tests/plugins/connectors/arrow/fixtures" / name);
}

std::string encode_parquet(const Json& rows) {
    return run_sink("table", rows.dump(), "parquet_sink", "rows.parquet");
}

Json make_event_row(const Json& id, const Json& activity, const std::string& time) {
    return {{"case", id}, {"activity", activity}, {"time", time}};
}

}  // namespace

TEST_CASE("log_reader reads pm4py's Parquet, whatever the file is called") {
    CHECK(read_log("log.bin", read_fixture("pm4py.parquet")).format_events() ==
          Lines{"O1 Take order 2024-04-15T09:00:00Z", "O1 Bake 2024-04-16T04:30:00.250Z",
                "O1 Deliver 2024-04-16T07:10:00Z", "O2 Take order 2024-04-15T12:20:00Z",
                "O2 Bake 2024-04-17T04:45:00Z"});
}

TEST_CASE("each Arrow type keeps its value, and nested columns are reported") {
    const std::string name = GENERATE("typed.parquet", "typed.arrow");
    const ReadResult result = read_log(name, read_fixture(name), "--timezone Europe/Berlin");
    CHECK(result.traces == Json::parse(R"([
        {"case": "17", "events": [
            {"activity": "Open", "time": "1969-12-31T22:00:00Z", "resource": "Kim",
             "amount": 100.0, "count": 0, "urgent": false, "blob": "ff00"},
            {"activity": "Ship", "time": "2024-07-01T10:00:00Z", "code": "007", "amount": -0.5,
             "resource": "a name of over 12 bytes", "count": 255, "ratio": 0.1, "urgent": true,
             "due": "2024-02-29", "clock": "09:30:00", "wait": 1.5, "blob": "text",
             "key": "00000000-0000-0000-0000-0000000000ff"}]},
        {"case": "100000", "events": [
            {"activity": "Open", "time": "2024-01-01T11:00:00Z", "code": "1"}]}])"));
    CHECK_THAT(result.run.stderr_text, contains_substring(R"(unsupported type: "tags", "order")"));

    const ReadResult projected =
        read_log(name, read_fixture(name), "--set 'out.columns=[\"wait\"]'");
    CHECK(projected.traces[0]["events"][1] ==
          Json{{"activity", "Ship"}, {"time", "2024-07-01T12:00:00Z"}, {"wait", 1.5}});
}

TEST_CASE("timestamp columns of one row per case are milestones") {
    CHECK(read_log("log.parquet", read_fixture("milestones.parquet")).format_events() ==
          Lines{"1 Ordered 2024-01-01T09:00:00Z", "1 Packed 2024-01-03T09:00:00Z",
                "1 Shipped 2024-01-05T09:00:00Z", "2 Ordered 2024-01-02T09:00:00Z",
                "2 Packed 2024-01-04T09:00:00Z"});
}

TEST_CASE("log_reader reads back what parquet_sink wrote, from a file, a pipe or a directory") {
    const auto [extension, magic] = GENERATE(table<std::string, std::string>(
        {{"parquet", "PAR1"}, {"feather", "ARROW1"}, {"arrows", "\xFF\xFF\xFF\xFF"}}));
    const Workspace workspace;
    workspace.write_text("write.toml", fmt::format(R"([stages]
        log = {{ type = "simulate", cases = 800 }}
        json = {{ type = "json_sink", inputs = ["log"], path = "expected.json" }}
        out = {{ type = "parquet_sink", inputs = ["log"], path = "logs/log.{}" }})",
                                                   extension));
    workspace.run_checked(
        "knockon run write.toml -o . && knockon run write.toml -o other "
        "--threads 1 --batch-size 7 && cmp logs/* other/logs/*");
    CHECK(workspace.read_text("logs/log." + extension).starts_with(magic));
    REQUIRE(run_reader(workspace, "logs").exit_code == 0);
    workspace.run_checked(
        "cmp log.json expected.json && gzip -c logs/* | "
        "knockon run read.toml - -o piped && cmp piped/log.json expected.json");
}

TEST_CASE("a late unambiguous date resolves the order of the text dates before it") {
    Json rows = Json::array();
    for (int id = 0; id < 9000; ++id) rows.push_back(make_event_row(id, "A", "03/04/2021 10:00"));
    CHECK_THAT(get_read_error("log.parquet", encode_parquet(rows)),
               contains_substring("fit both day first and month first"));
    rows.push_back(make_event_row(9000, "A", "03/25/2021 10:00"));
    const Lines events = read_log("log.parquet", encode_parquet(rows)).format_events();
    REQUIRE(events.size() == 9001);
    CHECK(events.front() == "0 A 2021-03-04T10:00:00Z");
    CHECK(events.back() == "9000 A 2021-03-25T10:00:00Z");
}

TEST_CASE("a bad row of a Parquet file is located, or skipped and counted") {
    const std::string file = encode_parquet({make_event_row(1, "A", "2021-01-01T09:00:00Z"),
                                             make_event_row(1, nullptr, "2021-01-02T09:00:00Z")});
    CHECK_THAT(get_read_error("log.parquet", file),
               contains_substring("log.parquet:2: the activity"));
    const ReadResult result = read_log("log.parquet", file, "--set log.on_bad_row=skip");
    CHECK(result.format_events() == Lines{"1 A 2021-01-01T09:00:00Z"});
    CHECK_THAT(result.run.stderr_text, contains_substring("bad rows skipped: 1"));
}

TEST_CASE("a truncated file is an error") {
    const std::string name = GENERATE("typed.parquet", "typed.arrow");
    const std::string file = read_fixture(name);
    CHECK_THAT(get_read_error(name, file.substr(0, file.size() - 20)),
               contains_substring(name + " is corrupt, truncated"));
}

TEST_CASE("Arrow loads after a plugin that uses the system's OpenSSL") {
    CHECK(read_log("log.parquet", read_fixture("pm4py.parquet"),
                   "--set book.type=xlsx_sink --set 'book.inputs=[\"log\"]' --set book.path=a.xlsx")
              .traces.size() == 2);
}

}  // namespace knockon::test
