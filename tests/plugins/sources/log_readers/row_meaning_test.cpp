#include "read_log.hpp"

namespace knockon::test {
namespace {

Lines read_csv_events(std::string_view text, std::string_view flags = "") {
    return read_log("log.csv", text, flags).format_events();
}

/// More than the first sample of rows, each with a case of its own.
std::string make_single_event_cases(std::string_view other_fields) {
    std::string rows;
    for (int id = 0; id < 9'000; ++id) rows += fmt::format("case {},{}\n", id, other_fields);
    return rows;
}

/// Reads `text`, and returns the JSON line of its last case.
Json read_last_trace(std::string_view text) {
    const Workspace workspace;
    workspace.write_text("log.csv", text);
    const CommandResult run = run_reader(workspace, "log.csv", "--set out.format=lines");
    INFO(run.stderr_text);
    REQUIRE(run.exit_code == 0);
    return Json::parse(workspace.run_checked("tail -n 1 log.json").stdout_text);
}

TEST_CASE("a time that is constant within each case is no event time") {
    const std::string rows =
        "1,A,2024-01-08 09:00,2025-12-31\n1,B,2024-01-09 10:00,2025-12-31\n"
        "1,C,2024-01-10 11:00,2025-12-31\n";
    const std::string name = GENERATE(as<std::string>{}, "Timestamp", "Logged", "Start Time");
    CHECK(read_csv_events("case,activity," + name + ",End Date\n" + rows).back() ==
          "1 C 2024-01-10T11:00:00Z");

    const Json trace =
        read_last_trace("case,activity," + name + ",End Date\n" +
                        make_single_event_cases("A,2024-01-01 08:00,2025-12-31") + rows);
    CHECK(trace["events"][2]["time"] == "2024-01-10T11:00:00Z");
}

TEST_CASE("columns with XES keys keep their roles") {
    CHECK(
        read_csv_events("case,concept:name,Activity,time:timestamp,timestamp\n"
                        "1,7,A,2024-01-01,2024-02-01 09:00\n1,8,B,2024-01-01,2024-02-02 09:00\n") ==
        Lines{"1 7 2024-01-01T00:00:00Z", "1 8 2024-01-01T00:00:00Z"});
}

TEST_CASE("the columns of JSON Lines are also selected by their values") {
    const ReadResult log = read_log("log.jsonl", R"(
        {"case": 1, "activity_id": 7, "event": "A", "time": "2024-01-08", "end_date": "2025-01-01"}
        {"case": 1, "activity_id": 8, "event": "B", "time": "2024-01-09", "end_date": "2025-01-01"})");
    CHECK(log.format_events() == Lines{"1 A 2024-01-08T00:00:00Z", "1 B 2024-01-09T00:00:00Z"});
}

TEST_CASE("two columns that both fit the timestamp are an error") {
    CHECK_THAT(get_read_error("log.csv",
                              "case,activity,Timestamp,End Date\n1,A,2024-01-08 09:00,2024-02-01\n"
                              "1,B,2024-01-09 10:00,2024-03-01\n",
                              "", 2),
               contains_substring(R"("End Date", "Timestamp" could be the timestamp)"));
    CHECK_THAT(get_read_error("log.csv",
                              "case,activity,start_time,left,booked\n"
                              "1,A,2024-01-08 09:00,2024-01-08 10:00,2024-01-08 11:00\n",
                              "", 2),
               contains_substring("--timestamp NAME"));
}

TEST_CASE("an end column is found by its values, and a deadline is no end") {
    const auto read_time = [](std::string_view names) {
        return read_csv_events(
            fmt::format("case,activity,{}\n1,A,2024-01-08 09:00,2024-01-08 10:00\n", names));
    };
    CHECK(read_time("start_time,handed over") == Lines{"1 A 2024-01-08T10:00:00Z"});
    CHECK(read_time("Beginn,Ende") == Lines{"1 A 2024-01-08T10:00:00Z"});
    CHECK(read_time("start_time,due") == Lines{"1 A 2024-01-08T09:00:00Z"});
}

TEST_CASE("a time that overlaps the next activities is not taken for the end without asking") {
    CHECK_THAT(get_read_error("log.csv",
                              "case,activity,start_time,updated_at\n"
                              "1,A,2024-01-15 09:00,2024-03-01 02:00\n"
                              "1,B,2024-01-17 11:00,2024-02-18 02:00\n",
                              "", 2),
               contains_substring(R"("start_time", "updated_at" could be the timestamp)"));
}

TEST_CASE("a time of day may be written as 14h05 or 14.05.00") {
    // The second time is also a valid date.
    CHECK(read_csv_events("case;activity;timestamp;klo\n1;B;15.01.2024;14.00.00\n"
                          "1;A;15.01.2024;09.05.00\n") ==
          Lines{"1 A 2024-01-15T09:05:00Z", "1 B 2024-01-15T14:00:00Z"});
    CHECK(read_csv_events("case;activity;timestamp;heure\n1;A;15/01/2024;14h05\n") ==
          Lines{"1 A 2024-01-15T14:05:00Z"});
}

TEST_CASE("AM and PM in a column of their own are an error") {
    CHECK_THAT(
        get_read_error("log.csv", "case,activity,date,time,half\n1,A,2024-07-15,02:00,PM\n", "", 2),
        contains_substring("holds the AM or PM"));
}

TEST_CASE("a JSON object is no case id") {
    const Workspace workspace;
    workspace.write_text("log.jsonl",
                         R"({"case": {"id": 1}, "activity": "A", "time": "2024-01-08"})");
    CHECK_THAT(run_reader(workspace, "log.jsonl", "").stderr_text,
               contains_substring("--case case.id"));
}

TEST_CASE("times out of file order are noticed after the first sample") {
    CHECK_THAT(get_read_error("log.csv",
                              "case,activity,Done at\n" +
                                  make_single_event_cases("A,2024-01-01 08:00:00") +
                                  "1,B,2024-01-03\n1,A,2024-01-02\n",
                              "", 2),
               contains_substring("--timestamp 'Done at'"));
}

TEST_CASE("a date column is joined with the time of day beside it") {
    const auto [names, values, flags] = GENERATE(table<std::string, std::string, std::string>({
        {"Datum,Uhrzeit", "25.03.2024,08:15:30", "--timestamp Datum"},
        {"Datum,Uhrzeit", "25.03.2024,08:15:30", "--timestamp Uhrzeit"},
        {"UDATE,UTIME", "20240325,81530", "--timestamp UDATE"},
        {"date,time", "2024-03-25 00:00:00,8:15:30 AM", ""},
        {"date,time", "2024-03-24,32:15:30", ""},
        {"date,time", "25|03|24,08:15:30", "--timestamp-format '%d|%m|%y'"},
        {"date,time", "45376,0.34409722", "--timestamp-format excel"},
        {"Day,From,To", "2024-03-24,22:00,08:15:30", ""},
    }));
    CAPTURE(names, values);
    CHECK(read_csv_events(fmt::format("case,activity,{}\n1,A,{}\n", names, values), flags) ==
          Lines{"1 A 2024-03-25T08:15:30Z"});
}

TEST_CASE("a duration beside a date is no time of day") {
    CHECK(read_csv_events("case,activity,timestamp,Duration\n1,A,2024-03-25,01:30:00\n") ==
          Lines{"1 A 2024-03-25T00:00:00Z"});
}

TEST_CASE("a date without a time keeps its file order among that day's events") {
    CHECK(read_csv_events("case,activity,time\n1,A,2024-03-25 09:00\n1,B,2024-03-25\n"
                          "1,D,2024-03-26\n1,C,2024-03-25 15:00\n2,A,2024-03-25\n") ==
          Lines{"1 A 2024-03-25T09:00:00Z", "1 B 2024-03-25T09:00:00Z", "1 C 2024-03-25T15:00:00Z",
                "1 D 2024-03-26T00:00:00Z", "2 A 2024-03-25T00:00:00Z"});
}

TEST_CASE("a two-digit year is last unless year first fits better") {
    const auto make_log = [](std::string_view first, std::string_view second) {
        return fmt::format("case,activity,time\n1,A,{} 08:00\n1,B,{} 09:00\n", first, second);
    };
    CHECK(read_csv_events(make_log("14/03/23", "29/03/23"))[1] == "1 B 2023-03-29T09:00:00Z");
    CHECK_THAT(get_read_error("log.csv", make_log("23/03/14", "23/03/29"), "", 2),
               contains_substring("'%y/%m/%d %H:%M' or --timestamp-format '%d/%m/%y %H:%M'"));
    CHECK_THAT(get_read_error("log.csv", make_log("23-OCT-14", "23-OCT-29"), "", 2),
               contains_substring("'%y-%b-%d %H:%M'"));
}

TEST_CASE("an activity without a real end is a start event at its start") {
    const std::string end = GENERATE(as<std::string>{}, "", "NULL", "1900-01-01", "31.12.2999",
                                     "0000-00-00 00:00:00", "1970-01-01 00:00");
    const ReadResult log =
        read_log("log.csv", "case,activity,start_time,end_time\n1,A,2024-01-08 09:00," + end);
    CHECK(log.traces[0]["events"] == Json::parse(R"([{"activity": "A", "lifecycle": "start",
        "time": "2024-01-08T09:00:00Z", "start_time": "2024-01-08T09:00:00Z"}])"));
    CHECK_THAT(log.run.stderr_text, contains_substring("placed at their start: 1"));
}

TEST_CASE("milestones skip absent steps and deadlines, and need one row per case") {
    const std::string text =
        "case;Owner;Opened;Due date;Closed\n"
        "1;Kim;14.01.2024;20.01.2024;31.12.9999\n2;Lee;15.01.2024;21.01.2024;16.01.2024\n";
    const ReadResult log = read_log("log.csv", text);
    CHECK(log.format_events() == Lines{"1 Opened 2024-01-14T00:00:00Z",
                                       "2 Opened 2024-01-15T00:00:00Z",
                                       "2 Closed 2024-01-16T00:00:00Z"});
    CHECK(log.traces[1]["events"][1]["Owner"] == "Lee");
    CHECK_THAT(get_read_error("log.csv", text + "2;Lee;17.01.2024;;\n", "", 2),
               contains_substring("--activity NAME"));
}

TEST_CASE("composite case ids stay distinct, and need every part") {
    const std::string flags = R"(--set 'log.case=["a", "b"]')";
    CHECK(read_csv_events("a,b,activity\n1+2,3,A\n1,2+3,B\n", flags) ==
          Lines{"1\\+2+3 A -", "1+2\\+3 B -"});
    CHECK_THAT(get_read_error("log.csv", "a,b,activity\n1,\\N,A\n", flags),
               contains_substring("log.csv:2: the case in the column \"b\" is missing"));
}

TEST_CASE("a later header applies to all blocks after it") {
    std::string text = "case,activity,time\n0,A,01/02/2024\ntime,note,Activity,case\n";
    for (int id = 1; id < 30'000; ++id) text += fmt::format("01/02/2024,x,B,{}\n", id);
    CHECK(
        read_last_trace(text + "13/02/2024,x,C,last\n") ==
        Json::parse(
            R"({"case": "last", "events": [{"activity": "C", "time": "2024-02-13T00:00:00Z"}]})"));
    CHECK(read_csv_events("case,activity\n1,A\nactivity,case\nB,1\n") == Lines{"1 A -", "1 B -"});
    CHECK_THAT(get_read_error("log.csv", "case,activity,time\n1,A,2024-01-01\ncase,activity\n"),
               contains_substring("log.csv:3: this header lacks the column \"time\""));
}

TEST_CASE("rows of totals and units are skipped and counted") {
    const ReadResult log = read_log(
        "log.csv", "```csv\ncase,activity,time,cost\n,,,EUR\n1,A,2024-01-01,5\nTotal,,,5\n```\n");
    CHECK(log.format_events() == Lines{"1 A 2024-01-01T00:00:00Z"});
    CHECK_THAT(log.run.stderr_text, contains_substring("such as totals: 2"));
}

TEST_CASE("file order decides the repeated hour") {
    Lines rows{"1,A,2024-10-27 01:30\n", "1,B,2024-10-27 01:50\n", "2,A,2024-10-27 02:55\n",
               "2,B,2024-10-27 02:05\n", "3,A,2024-10-27 02:25\n", "3,B,2024-10-27 03:10\n",
               "4,A,2024-10-27 03:30\n", "4,B,2024-10-27 03:50\n"};
    const auto format_log = [&] {
        return fmt::format("case,activity,time\n{}", fmt::join(rows, ""));
    };
    const Workspace workspace;
    workspace.write_text("log.csv", format_log());
    workspace.write_text("live.toml", R"(
        stages.log = { type = "live_reader", follow = false, timezone = "Europe/Berlin" }
        stages.out = { type = "csv_sink", inputs = ["log.events"], path = "-" })");
    CHECK_THAT(workspace.run_checked("knockon run live.toml log.csv").stdout_text,
               contains_substring("2,B,2024-10-27T01:05:00") &&
                   contains_substring("3,A,2024-10-27T01:25:00"));

    if (GENERATE(false, true)) std::ranges::reverse(rows);
    const Lines events = read_csv_events(format_log(), "--timezone Europe/Berlin");
    for (const char* expected :
         {"2 A 2024-10-27T00:55:00Z", "2 B 2024-10-27T01:05:00Z", "3 A 2024-10-27T01:25:00Z"}) {
        CHECK(std::ranges::contains(events, expected));
    }
}

TEST_CASE("an end in the repeated hour is not before its start") {
    CHECK(
        read_csv_events("case,activity,start_time,end_time\n1,A,2024-10-27 02:50,2024-10-27 02:10",
                        "--timezone Europe/Berlin") == Lines{"1 A 2024-10-27T01:10:00Z"});
}

TEST_CASE("an ambiguous zone abbreviation asks for the zone") {
    CHECK_THAT(get_read_error("log.csv", "case,activity,time\n1,A,2024-01-08 09:00 CST\n"),
               contains_substring("log.csv:2: ") && contains_substring("--timezone"));
}

TEST_CASE("convert guards formulas, and keeps an apostrophe that belongs to a value") {
    const Workspace workspace;
    workspace.write_text(
        "in.csv", "case,activity,note\n1,A,\"\t=1\"\n1,B,\"\r=1\"\n1,C,\" =1\"\n1,D,'-5 x\n");
    workspace.run_checked("knockon run convert in.csv -o .");
    CHECK(workspace.read_text("log.csv") ==
          "case:concept:name,concept:name,note\n"
          "1,A,\"'\t=1\"\n1,B,\"'\r=1\"\n1,C,\"' =1\"\n1,D,''-5 x\n");
    const Json traces = read_log("in.csv", workspace.read_text("in.csv")).traces;
    CHECK(traces[0]["events"][3]["note"] == "'-5 x");
    CHECK(read_log("log.csv", workspace.read_text("log.csv")).traces == traces);
}

TEST_CASE("convert keeps two traces of one name apart") {
    const std::string trace = R"(<trace><string key="concept:name" value="7"/>
        <event><string key="concept:name" value="A"/></event></trace>)";
    const Workspace workspace;
    workspace.write_text("in.xes", "<log>" + trace + trace + "</log>");
    workspace.run_checked("knockon run convert in.xes -o .");
    CHECK(read_csv_events(workspace.read_text("log.csv")) == Lines{"7 A -", "7 (trace 2) A -"});
}

}  // namespace
}  // namespace knockon::test
