#include "support/pipelines.hpp"

namespace knockon::test {

TEST_CASE("a sink compresses as the path's extension says") {
    const auto [sink, path] = GENERATE(table<std::string, std::string>({{"csv_sink", "a.csv"},
                                                                        {"json_sink", "a.json"},
                                                                        {"json_sink", "a.ndjson"},
                                                                        {"xes_sink", "a.xes"}}));
    const std::string_view rows = GENERATE("[]", R"({"case": "1", "events": [{"activity": "A"}]})");
    const Workspace workspace;
    write_sink_pipeline(workspace, "log", rows, sink, path);
    const CommandResult result = workspace.run_shell(fmt::format(R"(set -e -o pipefail
        for suffix in "" .GZ .zst; do knockon run rows.toml -o . --set out.path={0}$suffix; done
        gzip -dc <{0}.GZ | cmp - {0}
        zstd -dc {0}.zst | cmp - {0})",
                                                                 path));
    INFO(result.stderr_text);
    CHECK(result.exit_code == 0);
}

TEST_CASE("the extension selects tabs or JSON Lines") {
    const std::string_view row = R"({"a": 1, "b": "x\ty"})";
    CHECK(run_sink("table", row, "csv_sink", "a.TSV") == "a\tb\n1\t\"x\ty\"\n");
    CHECK(run_sink("table", row, "json_sink", "a.ndjson") == "{\"a\":1,\"b\":\"x\\ty\"}\n");
    CHECK(run_sink("table", row, "csv_sink", "a.txt").starts_with("a,b\n"));
}

TEST_CASE("a sink refuses the extension of another format, and names the sink for it") {
    const auto [type, sink, path, advice] =
        GENERATE(table<std::string, std::string, std::string, std::string>(
            {{"log", "csv_sink", "a.xlsx", "--set out.type=xlsx_sink"},
             {"log", "csv_sink", "a.xls", "write .xlsx with xlsx_sink"},
             {"log", "csv_sink", "a.json.gz", "json_sink"},
             {"log", "csv_sink", "a.csv.xz", ".gz or .zst"},
             {"log", "json_sink", "a.Parquet", "parquet_sink"},
             {"log", "xes_sink", "a.csv", "csv_sink"},
             {"log", "stream_sink", "a.arrow", "parquet_sink"},
             {"cascades", "dot_sink", "a.png", "write .svg with svg_sink"},
             {"cascades", "dot_sink", "a.dot.gz", "does not write .gz"}}));
    const Workspace workspace;
    write_sink_pipeline(workspace, type, "[]", sink, path);
    const CommandResult result = workspace.run_shell("knockon run rows.toml -o .");
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.stderr_text, contains_substring(advice));
    CHECK_FALSE(workspace.has_file(path));
}

TEST_CASE("each CSV column has one format of times and numbers") {
    const std::string_view rows = R"(
        {"case": "1", "from": "A", "to": "B", "start": "2021-01-01T00:00:00Z",
         "end": "2021-01-01T00:00:01.5Z", "score": 6, "usual": 60}
        {"case": "2", "from": "A", "to": "B", "start": "2021-01-01T00:00:00.25Z",
         "end": "2021-01-01T00:00:01.000001Z", "score": 6.5, "usual": 70})";
    CHECK(run_sink("outliers", rows, "csv_sink", "a.csv") ==
          "case,from,to,start,end,score,usual,excess\n"
          "1,A,B,2021-01-01T00:00:00.000Z,2021-01-01T00:00:01.500000Z,6.0,60,\n"
          "2,A,B,2021-01-01T00:00:00.250Z,2021-01-01T00:00:01.000001Z,6.5,70,\n");
}

TEST_CASE("written segments have a duration, which does not replace a log's attribute") {
    const Workspace workspace;
    workspace.write_text("log.csv",
                         "case,activity,time,duration\n"
                         "1,A,2021-01-01T09:00:00Z,short\n"
                         "1,B,2021-01-01T09:01:30.5Z,long\n");
    workspace.write_text("p.toml", R"([stages]
        log = { type = "log_reader" }
        segments = { type = "segmenter", inputs = ["log"] }
        bare = { type = "csv_sink", inputs = ["segments"], path = "a.csv", columns = [] }
        full = { type = "json_sink", inputs = ["segments"], path = "a.json" })");
    workspace.run_checked("knockon run p.toml log.csv -o .");
    CHECK(workspace.read_text("a.csv") ==
          "case,from,to,start,end,duration\n"
          "1,A,B,2021-01-01T09:00:00Z,2021-01-01T09:01:30.500Z,90.5\n");
    const Json segment = workspace.read_json("a.json").at(0);
    CHECK(segment["duration"] == 90.5);
    CHECK(segment["event:duration"] == "long");
}

}  // namespace knockon::test
