#include <random>

#include "parsing/rows/limits.hpp"
#include "read_log.hpp"
#include "support/memory_limit_prefix.hpp"

namespace knockon::test {
namespace {

const std::string csv_header = "case,activity,time\n";

std::string repeat_text(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t count = 0; count < times; ++count) all += text;
    return all;
}

TEST_CASE("CSV dialects parse to the same log") {
    const std::string text = GENERATE(
        as<std::string>{}, "case,activity,time\n1,A b,2021-01-17\n1,C,2021-01-18",
        "Case_ID\tACTIVITY_EN\tEvent Time\r1\tA b\t17.1.2021\r1\tC\t18.1.2021\r",
        "case|activity|time|\n1|C|1/18/21|\n1|A b|1/17/21|\n",
        "case,activity,time\n1,A b,2021-01-17,\n1,C,2021-01-18,\n",
        "case,activity,time,,\n1,A b,2021-01-17\n1,C,2021-01-18\n",
        "sep=;\r\nOrders, 2021;;\r\n;;\r\ncase;activity;time\r\n1;A "
        "b;2021-01-17\r\n\r\n1;C;2021-01-18\r\n;;\r\n",
        "\"\",\"case\",\"activity\",\"time\"\n\"1\",\"1\",\"A "
        "b\",\"2021-01-17\"\n\"2\",1,C,2021-01-18\n",
        "case, activity, time\n 1 , \"A b\" , 2021-01-17\n  \n1, C, 2021-01-18 \n",
        "case,activity,time\n1,A b,2021-01-17\n\uFEFFcase,activity,time\n1,C,2021-01-18\n");
    CAPTURE(text);
    const Json expected = Json::parse(R"([{"case": "1", "events": [
        {"activity": "A b", "time": "2021-01-17T00:00:00Z"},
        {"activity": "C", "time": "2021-01-18T00:00:00Z"}]}])");
    CHECK(read_log("log.csv", text).traces == expected);
}

TEST_CASE("columns are selected by priority and listed in the summary") {
    const ReadResult log =
        read_log("log.csv",
                 "time,Activity,case,concept:name,Case ID,End Date,Start Date,user,Resource\n"
                 "noon,x,y,A,1,2021-01-02,2021-01-01,u,r\n"
                 "dusk,x,y,B,1,2021-01-03,,u,\n");
    CHECK(log.traces == Json::parse(R"([{"case": "1", "events": [
        {"activity": "A", "time": "2021-01-02T00:00:00Z", "start_time": "2021-01-01T00:00:00Z",
         "resource": "r", "event:time": "noon", "Activity": "x", "event:case": "y", "user": "u"},
        {"activity": "B", "time": "2021-01-03T00:00:00Z",
         "event:time": "dusk", "Activity": "x", "event:case": "y", "user": "u"}]}])"));
    CHECK_THAT(
        log.run.stderr_text,
        contains_substring(R"(case "Case ID", activity "concept:name", timestamp "End Date")"));
}

TEST_CASE("a time-of-day column is combined with its date column") {
    const ReadResult log = read_log("log.csv",
                                    "case,activity,Start Date,Start Time,End Date,End Time\n"
                                    "1,B,,,03/02/2021,1:00 PM\n"
                                    "1,A,16/01/2021,23:30,17/01/2021,09:05:01\n");
    CHECK(log.format_events() == Lines{"1 A 2021-01-17T09:05:01Z", "1 B 2021-02-03T13:00:00Z"});
    CHECK(log.traces[0]["events"][0]["start_time"] == "2021-01-16T23:30:00Z");

    const std::string header = "case,activity,date,time\n";
    CHECK(read_log("log.csv", header + "1,A,1999-01-01,2021-01-17 09:00\n").format_events() ==
          Lines{"1 A 2021-01-17T09:00:00Z"});
    CHECK(read_log("log.csv", header + "1,A,2021-01-17,12.30.05\n").format_events() ==
          Lines{"1 A 2021-01-17T12:30:05Z"});
    CHECK(read_log("log.csv", header + "1,A,2021-01-17,\n").format_events() ==
          Lines{"1 A 2021-01-17T00:00:00Z"});
    CHECK_THAT(get_read_error("log.csv", header + "1,A,,09:00\n"),
               contains_substring("is a time of day"));
}

TEST_CASE("a null marker is an absent start time, and an invalid start time is a bad row") {
    const std::string header = "case,activity,start_time,end_time\n";
    const ReadResult log = read_log("log.csv", header + "1,A,NA,2021-01-01\n1,B,NULL,2021-01-02\n");
    CHECK(log.format_events().size() == 2);
    CHECK_THAT(log.traces.dump(), !contains_substring("start_time"));
    CHECK_THAT(get_read_error("log.csv", header + "1,A,soon,2021-01-01\n"),
               contains_substring("log.csv:2: "));
}

TEST_CASE("missing or ambiguous columns are reported with the flags to set") {
    CHECK_THAT(
        get_read_error("log.csv", "Report\nNr;Step;time\n1;A;2021-01-01\n", "", 2),
        contains_substring(
            R"(the columns are "Nr", "Step", "time"; choose with --case NAME --activity NAME)"));
    CHECK_THAT(get_read_error("log.csv", csv_header, "--timestamp When", 2),
               contains_substring(R"(no column "When")"));
    CHECK_THAT(get_read_error("log.csv", "case,activity,time,time\n", "", 2),
               contains_substring("several columns"));
    CHECK_THAT(get_read_error("log.csv", "\n"), contains_substring("log.csv is empty"));
    CHECK(read_log("log.csv", csv_header).traces.empty());
}

TEST_CASE("ties keep file order, unless SORTING gives another") {
    const std::string rows = "1,A,2021-01-02,10\n1,B,2021-01-02,9\n1,C,2021-01-01,11\n";
    const auto order = [&](const std::string& last_column) {
        std::string activities;
        const std::string text = fmt::format("case,activity,time,{}\n{}", last_column, rows);
        for (const auto& event : read_log("log.csv", text).format_events()) activities += event[2];
        return activities;
    };
    CHECK(order("n") == "CAB");
    CHECK(order("_SORTING") == "CBA");
}

TEST_CASE("a log without times keeps file order, and cannot be segmented") {
    const Workspace workspace;
    workspace.write_text("log.csv", "case,activity\n1,B\n2,C\n1,A\n");
    CHECK(read_log("log.csv", workspace.read_text("log.csv")).format_events() ==
          Lines{"1 B -", "1 A -", "2 C -"});
    workspace.write_text("segments.toml", R"(
        stages.log = { type = "csv_reader", path = "log.csv" }
        stages.segments = { type = "segmenter", inputs = ["log"] })");
    const CommandResult run = workspace.run_shell("knockon run segments.toml");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring("--timestamp NAME"));
    CHECK_THAT(workspace.run_shell("knockon run segments.toml --timestamp none").stderr_text,
               contains_substring("this pipeline needs times"));
}

TEST_CASE("an unrecognized time column is an error if it contradicts file order") {
    const auto log = [](std::string_view first, std::string_view second) {
        return fmt::format("case,activity,Done at\n1,B,{}\n2,C,2020-01-01\n1,A,{}\n", first,
                           second);
    };
    const Lines file_order{"1 B -", "1 A -", "2 C -"};
    const std::string decreasing = log("2021-03-02", "2021-03-01");
    CHECK_THAT(get_read_error("log.csv", decreasing, "", 2),
               contains_substring(
                   "log.csv: no column has a recognized name for the timestamp, but \"Done at\" "
                   "contains times that are not in file order; sort by them with "
                   "--timestamp 'Done at', or keep the file's order with --timestamp none"));
    CHECK(read_log("log.csv", decreasing, "--timestamp none").format_events() == file_order);
    CHECK(read_log("log.csv", decreasing, "--timestamp 'Done at'").format_events().front() ==
          "1 A 2021-03-01T00:00:00Z");
    CHECK(read_log("log.csv", log("2021-03-01", "2021-03-02")).format_events() == file_order);
    CHECK(read_log("log.csv", log("01/03/2021", "02/01/2021")).format_events() == file_order);
    CHECK(read_log("log.csv", log("2022", "2021")).format_events() == file_order);

    CHECK_THAT(get_read_error("log.jsonl", R"({"case": 1, "activity": "B", "at": "2021-03-02"}
                                       {"case": 1, "activity": "A", "at": "2021-03-01"})",
                              "", 2),
               contains_substring("--timestamp at,"));
}

TEST_CASE("the timestamp `none` keeps file order despite a recognized time column") {
    const ReadResult log = read_log(
        "log.csv",
        "case,activity,timestamp,start_time\n1,B,2021-03-02,2021-03-02\n1,A,2021-03-01,soon\n",
        "--timestamp none");
    CHECK(log.format_events() == Lines{"1 B -", "1 A -"});
    CHECK(log.traces[0]["events"][1]["timestamp"] == "2021-03-01");
}

TEST_CASE("attribute types are inferred only if lossless") {
    const ReadResult log = read_log("log.csv",
                                    "case,activity,(case) n,zip,cost,version,ok,due,note\n"
                                    "1,'=A,,007,1,1.1,true,2021-01-01T01:00+01,''+x\n"
                                    "1,'B,5,12,2.5,1.10,false,,5\" disk\n"
                                    "1,C,6,,,,,,\n");
    CHECK(log.traces == Json::parse(R"([{"case": "1", "case:n": 5, "events": [
        {"activity": "'=A", "zip": "007", "cost": 1, "version": "1.1", "ok": true,
         "due": "2021-01-01T00:00:00Z", "note": "''+x"},
        {"activity": "'B", "zip": "12", "cost": 2.5, "version": "1.10", "ok": false,
         "note": "5\" disk"},
        {"activity": "C"}]}])"));
    CHECK_THAT(log.run.stderr_text, contains_substring("differing from their case's first: 1"));
}

TEST_CASE("a bad row stops the run at its line, or is skipped and counted") {
    const auto [row, message] = GENERATE(table<std::string, std::string>({
        {"1,B,", "the timestamp in the column \"time\" is missing"},
        {"1,B,2021-02-30",
         "the timestamp \"2021-02-30\" in the column \"time\" is not a valid time"},
        {"1,B,1610022900", "--timestamp-format %s"},
        {",B,2021-01-01", "the case in the column \"case\" is missing"},
        {"1,\"\",2021-01-01", "the activity in the column \"activity\" is missing"},
        {"1.23457E+11,B,2021-01-01", "rounded by a spreadsheet"},
        {"1,B", "has 2 fields where the header has 3"},
        {"1,B,2021-01-01,", "has 4 fields where the header has 3"},
        {"1,\"say \"B\" now\",2021-01-01", "has no valid closing quote"},
    }));
    const std::string text =
        "Title\r\n" + csv_header + "1,\"A\r\nA\",2021-01-01\r\n" + row + "\n2,C,2021-01-01\n";
    CHECK_THAT(get_read_error("log.csv", text),
               contains_substring("log.csv:5: ") && contains_substring(message));
    const ReadResult skip_result = read_log("log.csv", text, "--set log.on_bad_row=skip");
    CHECK(skip_result.format_events().size() == 2);
    CHECK_THAT(skip_result.run.stderr_text,
               contains_substring("bad rows skipped: 1") && contains_substring("line 5"));
}

TEST_CASE("errors that could hide rows cannot be skipped") {
    const auto message = [](const std::string& rows) {
        return get_read_error("log.csv", csv_header + rows, "--set log.on_bad_row=skip");
    };
    CHECK_THAT(message("1,\"A,2021-01-01\n1,B,2021-01-01\n1,\"C,2021-01-01\n"),
               contains_substring("log.csv:2: "));
    CHECK_THAT(message("1,A,2021-01-01\n1,\"B\n1,C,2021-01-01\n"),
               contains_substring("log.csv:3: "));
    CHECK_THAT(message("1,A,13/01/2021\n1,B,01/13/2021\n"),
               contains_substring("the dates disagree"));
    CHECK_THAT(message(repeat_text("1,A,2021-01-01\n", 40'000) + "1,\xE9,2021-01-01\n"),
               contains_substring("log.csv:40002: ") && contains_substring("encoding"));
}

TEST_CASE("one unambiguous date resolves the day/month order of earlier blocks") {
    const std::string ambiguous = csv_header + repeat_text("1,A,03/04/2021 09:00\n", 30'000);
    const Workspace workspace;
    for (const auto& [unambiguous_date, date] :
         {std::pair{"13/01", "2021-04-03"}, {"01/13", "2021-03-04"}}) {
        workspace.write_text("log.csv",
                             fmt::format("{}2,B,{}/2021\n", ambiguous, unambiguous_date));
        REQUIRE(run_reader(workspace, "log.csv").exit_code == 0);
        CHECK(workspace.run_checked(fmt::format("grep -o {}T09 log.json | wc -l", date))
                  .stdout_text == "30000\n");
    }
    CHECK_THAT(get_read_error("log.csv", ambiguous),
               contains_substring("--timestamp-format '%m/%d/%Y %H:%M'"));
}

TEST_CASE("input that exceeds a limit is rejected under a memory cap") {
    const Workspace workspace;
    run_reader(workspace, "none.csv");
    const auto message = [&](std::string_view generator) {
        const CommandResult run = workspace.run_shell(
            fmt::format("{} ({}) | timeout 60 knockon run read.toml - --threads 2",
                        memory_limit_prefix, generator));
        CHECK(run.exit_code == 1);
        return run.stderr_text;
    };
    // The first three inputs never end.
    CHECK_THAT(message("yes | tr -d '\\n'"),
               contains_substring(":1: this row is longer than 4 MiB"));
    CHECK_THAT(message("echo case,activity; echo '1,\"A'; yes"),
               contains_substring(":2: this row is longer"));
    CHECK_THAT(message("echo case,activity; seq -f 1,%.0f inf"),
               contains_substring("100,000 distinct activities"));
    CHECK_THAT(message("echo -n case,activity,; seq -s , 3999"),
               contains_substring("4,000 columns"));
    CHECK_THAT(message("echo case,activity; printf '1,%01000001d' 0"),
               contains_substring("1,000,000 bytes"));
    const std::string longest(parsing::max_value_bytes, 'x');
    CHECK(
        read_log("log.csv", "case,activity,note\n1,A," + longest).traces[0]["events"][0]["note"] ==
        longest);
}

TEST_CASE("the log is the same at any thread count and memory limit, and from gzip on a pipe") {
    std::mt19937 random{5};
    std::string text = "case,activity,time,resource,case:n,note\n";
    for (int row = 0; row < 60'000; ++row) {
        const auto id = random() % 20'000;
        text += fmt::format("case {},\"A,{}\",2021-01-1{},r{},{},\"{}\r\n\"\"\"\n", id,
                            random() % 50, random() % 3, random() % 9, id, row);
    }
    const Workspace workspace;
    workspace.write_text("log.csv", text);
    REQUIRE(run_reader(workspace, "log.csv", "--threads 1").exit_code == 0);
    workspace.run_checked("gzip -1 < log.csv | knockon run read.toml - -o piped --threads 4");
    workspace.run_checked("cmp log.json piped/log.json");
    const CommandResult memory_limited =
        workspace.run_checked("knockon run read.toml log.csv -o tight --memory-limit 2MB -v");
    CHECK_THAT(memory_limited.stderr_text, contains_substring("grouped by case in spools"));
    workspace.run_checked("cmp log.json tight/log.json");
}

}  // namespace
}  // namespace knockon::test
