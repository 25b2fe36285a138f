#include "read_log.hpp"

namespace knockon::test {
namespace {

const std::string first_event = R"({"case": "1", "activity": "A", "time": "2021-01-01"})"
                                "\n";

TEST_CASE("JSON Lines events are grouped by case, with their attributes") {
    const ReadResult log = read_log(
        "events.jsonl",
        R"({"case": 900000000000000000000001, "activity": "B\u00e9", "time": "2021-01-02", "n": 1.50})"
        "\r\n\n"
        R"({"time": "2021-01-01", "zip": "12", "activity": "A", "case": "900000000000000000000001",)"
        R"( "n": NaN, "m": null, "tags": [1, {"a": 2}], "ok": true})");
    CHECK(log.traces == Json::parse(R"([{"case": "900000000000000000000001", "events": [
        {"activity": "A", "time": "2021-01-01T00:00:00Z", "zip": "12", "tags": "[1, {\"a\": 2}]",
         "ok": true},
        {"activity": "Bé", "time": "2021-01-02T00:00:00Z", "n": 1.5}]}])"));
    CHECK(read_log("events.jsonl", "").traces.empty());
}

TEST_CASE("keys that first appear late in a JSON Lines file are not lost") {
    std::string text;
    for (int line = 0; line < 1500; ++line) text += first_event;
    text += R"({"case": "2", "activity": "B", "time": "2021-01-02", "start_time": "2021-01-01",)"
            R"( "org:resource": "r", "lifecycle": "complete", "cost": 3})";
    CHECK(read_log("log.txt", text).traces[1]["events"][0] == Json::parse(R"(
        {"activity": "B", "time": "2021-01-02T00:00:00Z", "start_time": "2021-01-01T00:00:00Z",
         "resource": "r", "lifecycle": "complete", "cost": 3})"));
}

TEST_CASE("a bad line of JSON stops the run, or is skipped and counted") {
    const std::string line =
        GENERATE(as<std::string>{}, R"({"case": "1", "activity": "A", "time": "2021-01-01")",
                 R"({"case": "1", "activity": "A", "time": "2021-01-01"} {"case": "2"})",
                 R"({"case": "1", "case": "2", "activity": "A", "time": "2021-01-01"})",
                 R"({"case": 1x, "activity": "A", "time": "2021-01-01"})",
                 R"({"case": null, "activity": "A", "time": "2021-01-01"})",
                 R"({"case": "1", "activity": "A"})", "[1]");
    CAPTURE(line);
    const std::string text = first_event + line + '\n' + first_event;
    CHECK_THAT(get_read_error("events.jsonl", text), contains_substring("events.jsonl:2: "));
    const ReadResult skip_result = read_log("events.jsonl", text, "--set log.on_bad_row=skip");
    CHECK(skip_result.format_events().size() == 2);
    CHECK_THAT(skip_result.run.stderr_text, contains_substring("bad rows skipped: 1"));
}

TEST_CASE("events are read from each layout of JSON") {
    const std::string first = R"({"case": "1", "activity": "A}\\\"", "time": "2021-01-01"})";
    const std::string second = R"({"case": "1", "activity": "B", "time": "2021-01-02", "x": [{}]})";
    const std::string layout = GENERATE(
        as<std::string>{}, "{0}\r{1}\r", "{0}\r\n\xEF\xBB\xBF{1}", "[{0},{1}]", "[\n{0},\n{1}\n]\n",
        "{2}\n{3}\n", "[{2},\r\n{3}]", R"({{"n": [1], "m": {{"a": [{{}}]}}, "data": [{0}, {1}]}})",
        "{{\"events\": [\n{0},\n{3}],\n\"next\": null}}");
    CAPTURE(layout);
    const std::string text = fmt::format(fmt::runtime(layout), first, second,
                                         Json::parse(first).dump(2), Json::parse(second).dump(2));
    CHECK(read_log("events", text).format_events() ==
          Lines{R"(1 A}\" 2021-01-01T00:00:00Z)", "1 B 2021-01-02T00:00:00Z"});
}

TEST_CASE("a single line with an array of objects is one event if it has an event's keys") {
    CHECK(read_log("events.json", R"({"case": 1, "activity": "A", "items": [{"case": 2}]})")
              .format_events() == Lines{"1 A -"});
}

TEST_CASE("a JSON array is read across blocks, and an error has the line of its element") {
    std::string text = "[\n";
    for (int index = 0; index < 5000; ++index) text += Json::parse(first_event).dump(1) + ",\n";
    CHECK(read_log("events.json", text + first_event + "]").traces[0]["events"].size() == 5001);
    CHECK_THAT(get_read_error("events.json", text + "{\n\"case\": 1}]"),
               contains_substring("events.json:25002: "));
    CHECK_THAT(get_read_error("events.json", text + first_event), contains_substring("truncated"));
    CHECK_THAT(get_read_error("events.json", text + "7]"),
               contains_substring("events.json:25002: a value among the events is not"));
}

TEST_CASE("JSON with two arrays of objects, or with other text, is rejected with its cause") {
    CHECK_THAT(get_read_error("events.json", "{\"a\": [" + first_event + "], \"b\": [{}]}"),
               contains_substring(R"(both "a" and "b" are arrays of objects)"));
    CHECK_THAT(get_read_error("events.jsonl", "// exported today\n" + first_event),
               contains_substring("has no comments"));
    CHECK_THAT(get_read_error("events.jsonl", first_event + R"({"case": 1,})"),
               contains_substring("trailing comma"));
}

TEST_CASE("a dotted path selects a member of a nested object") {
    const std::string text =
        R"({"a": {"b": {"id": "\u00e9"}, "c": {"step.name": "A"}}, "time": "2021-01-01"})"
        "\n"
        R"({"time": "2021-01-02", "a": {"c": {"step.name": "B"}, "b": {"id": "é"}}})";
    CHECK(
        read_log("events.jsonl", text, "--case a.b.id --activity a.c.step.name").format_events() ==
        Lines{"é A 2021-01-01T00:00:00Z", "é B 2021-01-02T00:00:00Z"});
    CHECK_THAT(get_read_error("events.jsonl", text, "", 2), contains_substring(R"("a.b.id")"));
    CHECK_THAT(get_read_error("events.jsonl", text + "\n{\"a\": 1}",
                              "--case a.b.id --activity a.c.step.name"),
               contains_substring(R"(events.jsonl:3: the case in the column "a.b.id" is missing)"));
}

}  // namespace
}  // namespace knockon::test
