// End-to-end tests of the XES reader.
#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/memory_limit_prefix.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

std::string make_xes_string(std::string_view key, std::string_view value) {
    return fmt::format(R"(<string key="{}" value="{}"/>)", key, value);
}

std::string make_xes_time(int hour) {
    return fmt::format(R"(<date key="time:timestamp" value="2021-01-07T{:02}:00:00Z"/>)", hour);
}

std::string make_xes_event(std::string_view activity, int hour,
                           std::string_view extra_attributes = "") {
    return fmt::format("<event>{}{}{}</event>\n", make_xes_string("concept:name", activity),
                       make_xes_time(hour), extra_attributes);
}

std::string make_xes_trace(std::string_view name, std::string_view content) {
    return fmt::format("<trace>{}\n{}</trace>\n", make_xes_string("concept:name", name), content);
}

std::string make_xes_log(std::string_view content) {
    return fmt::format("<log>\n{}</log>\n", content);
}

class XesReaderFixture {
protected:
    XesReaderFixture() {
        workspace.write_text("read.toml", R"(
            stages.log = { type = "xes_reader" }
            stages.json = { type = "json_sink", inputs = ["log"], path = "log.json" })");
    }

    Json read(std::string_view text, std::string_view flags = "") {
        workspace.write_text("log.xes", text);
        summary = workspace.run_checked(fmt::format("knockon run read.toml log.xes -o . {}", flags))
                      .stderr_text;
        return workspace.read_json("log.json");
    }

    /// "1: A B; 2: A; ".
    std::string read_variants(std::string_view text, std::string_view flags = "") {
        std::string cases;
        for (const Json& trace : read(text, flags)) {
            cases += trace["case"].get<std::string>() + ":";
            for (const Json& event : trace["events"])
                cases += " " + event["activity"].get<std::string>();
            cases += "; ";
        }
        return cases;
    }

    std::string get_read_error(std::string_view text, std::string_view flags = "", int status = 1) {
        workspace.write_text("log.xes", text);
        const auto run =
            workspace.run_shell(fmt::format("knockon run read.toml log.xes -o . {}", flags));
        CHECK(run.exit_code == status);
        return run.stderr_text;
    }

    Workspace workspace;
    std::string summary;
};

TEST_CASE_METHOD(XesReaderFixture, "XES attributes keep their types") {
    const auto event = read(make_xes_log(make_xes_trace("1", make_xes_event("A", 9, R"(
        <int key="n" value=" +5 "/><float key="x" value="1E3"/><boolean key="b" value="1"/>
        <date key="d" value="2021-07-01T12:00:00"/><string key="s" value="007"/>
        <string key="time" value="late"/><int key="org:resource" value="12"/>)"))),
                            "--timezone Europe/Berlin")[0]["events"][0];
    CHECK(event == Json::parse(R"({"activity": "A", "time": "2021-01-07T09:00:00Z", "n": 5,
        "x": 1000, "b": true, "d": "2021-07-01T10:00:00Z", "s": "007", "event:time": "late",
        "resource": "12"})"));
}

TEST_CASE_METHOD(XesReaderFixture, "omitted XES attributes and elements are counted") {
    const auto event = read(make_xes_log(make_xes_trace("1", make_xes_event("A", 9, R"(
        <int key="n" value="5.5"/><float key="x" value="nan"/><date key="d"/><remark/>
        <string key="s" value="first"/><string key="s" value="second"/>)"))))[0]["events"][0];
    CHECK(event ==
          Json::parse(R"({"activity": "A", "time": "2021-01-07T09:00:00Z", "s": "first"})"));
    CHECK_THAT(summary, contains_substring("unreadable: 3") &&
                            contains_substring("repeats of a key: 1") &&
                            contains_substring("not XES: 1"));
}

TEST_CASE_METHOD(XesReaderFixture, "a nested name or time never replaces the event's own") {
    const auto nested = "<container key='c'>" + make_xes_string("concept:name", "X") +
                        make_xes_time(1) + "</container>";
    CHECK(read_variants(make_xes_log(make_xes_trace(
              "1", nested + make_xes_event("A", 8) + make_xes_event("B", 9, nested)))) ==
          "1: A B; ");
    CHECK_THAT(get_read_error(make_xes_log(
                   make_xes_trace("1", make_xes_event("A", 8) + "<event>" + nested + "</event>"))),
               contains_substring("has no activity"));
}

TEST_CASE_METHOD(XesReaderFixture, "a trace may be named after its events, or not at all") {
    const auto log = make_xes_log(
        "<trace>" + make_xes_event("A", 9) + make_xes_string("concept:name", "late") +
        make_xes_string("order", "7") + "</trace><trace>" + make_xes_event("B", 9) + "</trace>");
    CHECK(read_variants(log) == "late: A; trace 2: B; ");
    CHECK_THAT(get_read_error(log, "--case order"), contains_substring("no attribute \"order\""));
    CHECK(read_variants(log, "--case order --set log.on_bad_row=skip") == "7: A; ");
    CHECK_THAT(summary, contains_substring("traces skipped: 1"));
}

TEST_CASE_METHOD(XesReaderFixture, "events directly under the log are grouped by case") {
    const auto make_case_attribute = [](const char* id) {
        return make_xes_string("case:concept:name", id);
    };
    const auto top_level_events = make_xes_event("B", 9, make_case_attribute("x")) +
                                  make_xes_event("C", 7, make_case_attribute("y")) +
                                  make_xes_event("A", 8, make_case_attribute("x"));
    CHECK(read_variants(make_xes_log(top_level_events)) == "x: A B; y: C; ");
    CHECK(read_variants(make_xes_log(make_xes_trace("z", make_xes_event("D", 9)) +
                                     top_level_events)) == "z: D; x: A B; y: C; ");
    CHECK_THAT(get_read_error(make_xes_log(make_xes_trace("x", "") + top_level_events)),
               contains_substring("outside that case's trace"));
    CHECK_THAT(get_read_error(make_xes_log(top_level_events + make_xes_trace("x", ""))),
               contains_substring("outside its trace"));

    const auto by_order = make_xes_log(make_xes_event("A", 9, make_xes_string("order", "1")));
    CHECK_THAT(get_read_error(by_order), contains_substring("--set log.case="));
    CHECK(read_variants(by_order, "--case order") == "1: A; ");
}

TEST_CASE_METHOD(XesReaderFixture, "a classifier selects the activity only if it is unambiguous") {
    const auto trace =
        make_xes_trace("1", "<event>" + make_xes_string("Work Step", "Pack") +
                                make_xes_string("Who", "Ann") + make_xes_time(9) + "</event>");
    const std::string resource_classifier = "<classifier name='Person' keys='Who'/>";
    CHECK(read_variants(make_xes_log(resource_classifier +
                                     "<classifier name='Activity' keys='Work Step'/>" + trace)) ==
          "1: Pack; ");

    const auto ambiguous = make_xes_log(
        resource_classifier + "<classifier name='Both' keys=\"'Work Step' Who\"/>" + trace);
    CHECK_THAT(get_read_error(ambiguous, "", 2), contains_substring("\"Who\", \"Work Step\"") &&
                                                     contains_substring("--set log.activity="));
    CHECK(read_variants(ambiguous, "--activity Both") == "1: Pack+Ann; ");
}

TEST_CASE_METHOD(XesReaderFixture,
                 "a bad event stops the run at its line, or is skipped and counted") {
    const auto untimed = "<event>" + make_xes_string("concept:name", "B") + "</event>\n";
    const auto log = make_xes_log(make_xes_trace("7", untimed + make_xes_event("A", 9)));
    CHECK_THAT(get_read_error(log),
               contains_substring("log.xes:3: an event of case \"7\" has no timestamp"));
    CHECK(read_variants(log, "--set log.on_bad_row=skip") == "7: A; ");
    CHECK_THAT(summary, contains_substring("events skipped: 1"));
    CHECK_THAT(get_read_error(
                   make_xes_log(make_xes_trace("7", make_xes_event("A", 9, make_xes_time(10))))),
               contains_substring("two different values"));
}

TEST_CASE_METHOD(XesReaderFixture, "an XES log without times keeps its file order") {
    const auto event = [](const char* name) {
        return "<event>" + make_xes_string("concept:name", name) + "</event>";
    };
    const auto log = make_xes_log(make_xes_trace("1", event("B") + event("A")));
    CHECK(read_variants(log) == "1: B A; ");
    const auto timed =
        make_xes_log(make_xes_trace("1", make_xes_event("B", 10) + make_xes_event("A", 9)));
    CHECK(read_variants(timed, "--timestamp none") == "1: B A; ");
    CHECK_THAT(get_read_error(log, "--timestamp when", 2), contains_substring("no \"when\""));
    CHECK_THAT(get_read_error(log, "--set log.resource=who", 2),
               contains_substring("no event has the attribute \"who\""));
}

TEST_CASE_METHOD(XesReaderFixture,
                 "an XES time that may be day first or month first needs a format") {
    const auto log = make_xes_log(make_xes_trace(
        "1", "<event>" + make_xes_string("concept:name", "A") +
                 make_xes_string("time:timestamp", "03/04/2021 10:00") + "</event>"));
    CHECK_THAT(get_read_error(log),
               contains_substring("%d/%m/%Y %H:%M") && contains_substring("%m/%d/%Y %H:%M"));
    CHECK(read(log, "--timestamp-format '%d/%m/%Y %H:%M'")[0]["events"][0]["time"] ==
          "2021-04-03T10:00:00Z");
}

TEST_CASE_METHOD(XesReaderFixture,
                 "the byte order mark or XML declaration determines the encoding") {
    const auto declared = [](const std::string& encoding, std::string_view name) {
        return "<?xml version='1.0' encoding='" + encoding + "'?>\n" +
               make_xes_log(make_xes_trace(name, ""));
    };
    std::string utf16_text = "\xFF\xFE";
    for (const char byte : declared("UTF-16", "\xE9")) utf16_text += {byte, '\0'};
    CHECK(read_variants(utf16_text) == "é:; ");
    CHECK(read_variants(declared("windows-1252", "\x80")) == "€:; ");
    CHECK(read_variants("\xEF\xBB\xBF" + declared("ISO-8859-1", "é")) == "é:; ");
    CHECK(read_variants(declared("utf-16", "é")) == "é:; ");
    CHECK_THAT(get_read_error(declared("UTF-8", "\xE9")),
               contains_substring("log.xes:3") && contains_substring("log.encoding="));
    CHECK(read_variants(declared("UTF-8", "\xE9"), "--set log.encoding=latin1") == "é:; ");
}

TEST_CASE_METHOD(XesReaderFixture, "a file that is not XES is rejected with its detected type") {
    CHECK_THAT(get_read_error("<!DOCTYPE html>\n<html><body>&nbsp;<br></html>"),
               contains_substring("root element is <html>"));
    CHECK_THAT(get_read_error("case,activity\n1,A\n"), contains_substring("not XML"));
    CHECK_THAT(get_read_error(""), contains_substring("empty"));
    CHECK_THAT(get_read_error("<log><events><event/></events></log>"), contains_substring("OCEL"));
    CHECK_THAT(get_read_error("<log><trace><Event/></trace></log>"), contains_substring("<Event>"));
    CHECK_THAT(get_read_error("<log/><log/>"),
               contains_substring("unexpected content after </log>"));
}

TEST_CASE_METHOD(XesReaderFixture, "no entity is loaded or expanded") {
    workspace.write_text("other.txt", "not to be read");
    const auto message = get_read_error("<!DOCTYPE log [<!ENTITY e SYSTEM 'other.txt'>]>" +
                                        make_xes_log(make_xes_trace("&e;", "")));
    CHECK_THAT(message, contains_substring("unknown entity &e;"));
}

TEST_CASE_METHOD(XesReaderFixture, "unbounded XES is rejected at a limit, in bounded memory") {
    const auto [generator, limit] = GENERATE(table<std::string, std::string>({
        {R"(echo '<event><string key="k" value="'; yes)", "limit of 32 MB"},
        {R"(echo '<!--'; yes '<trace><event> and so on, at some length')", "limit of 32 MB"},
        {R"(yes '<list key="k">')", "limit of 64"},
        {R"(yes '<a>')", "limit of 64"},
        {R"(echo '<a'; seq -f 'a%.0f=""' inf)", "limit of 100 XML attributes"},
        {R"(seq -f '<int key="%.0f" value="1"/>' inf)", "limit of 4,000"},
        {R"(seq -f '<event><int key="concept:name" value="%.0f"/></event>' inf)",
         "limit of 100,000"},
    }));
    const auto run = workspace.run_shell(
        fmt::format("(echo '<log><trace>'; {}) | {{ {} knockon run read.toml - --threads 2; }}",
                    generator, memory_limit_prefix));
    CAPTURE(generator);
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring(limit));
}

}  // namespace
}  // namespace knockon::test
