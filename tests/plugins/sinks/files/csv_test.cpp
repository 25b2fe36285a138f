#include <random>

#include "support/pipelines.hpp"

namespace knockon::test {
namespace {

std::string generate_special_text(std::mt19937& random) {
    constexpr std::array fragments{"'",  "=", "+", "-", "@", ",", ";",  "\"", "\n", "\r\n",
                                   "\t", " ", "é", "|", "a", "1", "名", "NA", "."};
    std::string text;
    for (std::size_t remaining = 1 + random() % 4; remaining > 0; --remaining) {
        text += fragments[random() % fragments.size()];
    }
    return text;
}

Json generate_special_log(unsigned seed) {
    std::mt19937 random{seed};
    Json log = Json::array();
    for (int number = 0; number < 150; ++number) {
        Json trace{{"case", generate_special_text(random) + fmt::format("#{}", number)},
                   {"case:kind", generate_special_text(random) + "x"}};
        for (unsigned minute = 0, events = 1 + random() % 4; minute < events; ++minute) {
            Json event{{"activity", generate_special_text(random) + "x"},
                       {"time", fmt::format("2021-03-04T05:{:02}:00.250Z", minute)}};
            if (random() % 2 == 0) event["note"] = generate_special_text(random);
            if (random() % 2 == 0) event["resource"] = generate_special_text(random) + "x";
            if (number > 100) event["=late"] = -number;
            trace["events"].push_back(event);
        }
        log.push_back(trace);
    }
    return log;
}

}  // namespace

TEST_CASE("csv_sink writes a log with a row for each event and the standard headers") {
    const std::string_view rows = R"(
        {"case": "1", "events": [{"activity": "A", "time": "2021-01-07T12:35:00Z"}]}
        {"case": "2", "case:kind": "new", "events": [
            {"activity": "B, or C", "time": "2021-01-08T00:00:00Z", "resource": "Kim", "cost": -1.5}]})";
    CHECK(run_sink("log", rows, "csv_sink", "a.csv") ==
          "case:concept:name,concept:name,time:timestamp,case:kind,cost,org:resource\n"
          "1,A,2021-01-07T12:35:00Z,,,\n"
          "2,\"B, or C\",2021-01-08T00:00:00Z,new,-1.5,Kim\n");
}

TEST_CASE("csv_sink escapes spreadsheet formulas, but not negative numbers") {
    const std::string_view row = R"j({"=a": "=1+1", "b": "+1", "c": "-x", "d": "@SUM(A1)",
        "e": "''=1", "f": "'tis", "g": -3, "h": "a=b", "i": "", "j": " x", "k": "=\"a\""})j";
    CHECK(run_sink("table", row, "csv_sink", "a.csv") ==
          "'=a,b,c,d,e,f,g,h,i,j,k\n"
          "'=1+1,'+1,'-x,'@SUM(A1),'''=1,'tis,-3,a=b,\"\",\" x\",\"'=\"\"a\"\"\"\n");
}

TEST_CASE("csv_reader reads back the log that csv_sink wrote") {
    const Json log = generate_special_log(GENERATE(1U, 2U, 3U));
    const Workspace workspace;
    write_sink_pipeline(workspace, "log", log.dump(), "json_sink", "back.json");
    workspace.write_text("log.csv", run_sink("log", log.dump(), "csv_sink", "log.csv"));
    workspace.run_checked("knockon run rows.toml log.csv -o . --set log.type=csv_reader");
    CHECK(Json::diff(log, workspace.read_json("back.json")) == Json::array());
}

TEST_CASE("csv_sink counts omitted empty cases and log attributes") {
    const Workspace workspace;
    write_sink_pipeline(workspace, "log", R"({"case": "1"})", "csv_sink", "a.csv");
    const std::string header = R"( --set "log.header='{\"source\": \"ERP\"}'")";
    const CommandResult run = workspace.run_checked("knockon run rows.toml -o ." + header);
    CHECK_THAT(run.stderr_text, contains_substring("cases without events left out: 1"));
    CHECK_THAT(run.stderr_text, contains_substring("attributes of the whole log left out"));
    CHECK(workspace.read_text("a.csv") == "case:concept:name,concept:name\n");

    workspace.run_checked("knockon run rows.toml -o . --set out.table=header" + header);
    CHECK(workspace.read_text("a.csv") == "source\nERP\n");
}

TEST_CASE("csv_sink writes any table, after the columns of its ancestors") {
    const std::string_view rows = R"(
        {"id": 1, "cascades": 5, "nodes": [{"from": "A", "to": "B", "cascades": 4}], "members": [{"cascade": 7}]}
        {"id": 2})";
    CHECK(run_sink("patterns", rows, "csv_sink", "a.csv") ==
          "id,patterns.cascades,from,to,outliers,cascades\n1,5,A,B,,4\n2,,,,,\n");
    CHECK(run_sink("patterns", rows, "csv_sink", "a.csv", "--set out.table=members") ==
          "id,cascades,cascade\n1,5,7\n2,,\n");

    const Workspace workspace;
    write_sink_pipeline(workspace, "patterns", rows, "csv_sink", "a.csv");
    const CommandResult run =
        workspace.run_shell("knockon validate rows.toml --set out.table=node");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text,
               contains_substring(R"(it has "patterns", "nodes", "edges", "members")"));
}

}  // namespace knockon::test
