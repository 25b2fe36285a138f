#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

Json make_event(const char* activity, std::int64_t second,
                const Json& attributes = Json::object()) {
    Json event{{"activity", activity}, {"time", format_timestamp(second)}};
    event.update(attributes);
    return event;
}

Json make_lifecycle(const char* transition) {
    return {{"lifecycle", transition}};
}

Json run_segmenter(const Json& events, const std::string& options = "") {
    const Json trace{{"case", "1"}, {"case:kind", "rush"}, {"events", events}};
    return run_stage("type = 'segmenter'\n" + options, "log", Json::array({trace}), {"segments"});
}

/// Formats as "A>B 0-5 B>C 5-9", for times within the first minute.
std::string format_segments(const Json& result) {
    std::string text;
    for (const Json& row : result["segments"]) {
        const auto get_second = [&](const char* key) {
            return std::stoi(row[key].get<std::string>().substr(17));
        };
        text +=
            fmt::format("{}{}>{} {}-{}", text.empty() ? "" : " ", row["from"].get<std::string>(),
                        row["to"].get<std::string>(), get_second("start"), get_second("end"));
    }
    return text;
}

TEST_CASE("each lifecycle setting selects its event pairs") {
    const Json events{
        make_event("A", 0, make_lifecycle("START")), make_event("A", 2, make_lifecycle("COMPLETE")),
        make_event("B", 5, make_lifecycle("start")), make_event("B", 9, make_lifecycle("complete")),
        make_event("C", 20, {{"start_time", format_timestamp(12)}})};
    CHECK(format_segments(run_segmenter(events)) == "A>B 2-9 B>C 9-20");
    CHECK(format_segments(run_segmenter(events, "lifecycle = 'waiting'")) == "A>B 2-5 B>C 9-12");
    CHECK(format_segments(run_segmenter(events, "lifecycle = 'service'")) ==
          "A>A 0-2 B>B 5-9 C>C 12-20");
    CHECK(format_segments(run_segmenter(events, "lifecycle = 'all'")) ==
          "A+start>A+complete 0-2 A+complete>B+start 2-5 B+start>B+complete 5-9 B+complete>C 9-20");
    CHECK_THAT(run_segmenter(events)["summary"],
               contains_substring("skipped for their lifecycle value: 2"));
}

TEST_CASE("an abort ends its start, and concept:instance pairs starts with completions") {
    const auto make_instance = [](const char* transition, int instance) {
        return Json{{"lifecycle", transition}, {"concept:instance", instance}};
    };
    const Json events{make_event("A", 0, make_lifecycle("Started")),
                      make_event("A", 1, make_lifecycle("ate_abort")),
                      make_event("A", 5, make_lifecycle("begin")),
                      make_event("A", 6, make_lifecycle("Finished")),
                      make_event("B", 10, make_instance("start", 1)),
                      make_event("B", 11, make_instance("start", 2)),
                      make_event("B", 12, make_instance("complete", 2)),
                      make_event("B", 19, make_lifecycle("complete"))};
    CHECK(format_segments(run_segmenter(events, "lifecycle = 'service'")) ==
          "A>A 5-6 B>B 11-12 B>B 10-19");
}

TEST_CASE("a running activity is no completion, but the wait before it counts") {
    const Json events{
        make_event("A", 2),
        make_event("B", 5, {{"lifecycle", "start"}, {"start_time", format_timestamp(5)}}),
        make_event("C", 9, {{"start_time", format_timestamp(7)}})};
    CHECK(format_segments(run_segmenter(events)) == "A>C 2-9");
    CHECK(format_segments(run_segmenter(events, "lifecycle = 'waiting'")) == "A>B 2-5 A>C 2-7");
}

TEST_CASE("segments with a placeholder date are skipped and counted") {
    const auto make_dated_event = [](const char* time) {
        return Json{{"activity", "X"}, {"time", time}};
    };
    const Json result = run_segmenter(
        {make_dated_event("1900-01-01T00:00:00Z"), make_dated_event("1970-01-01T00:00:00Z"),
         make_event("A", 0), make_event("B", 3), make_dated_event("9999-12-31T00:00:00Z")});
    CHECK(format_segments(result) == "A>B 0-3");
    CHECK_THAT(result["summary"], contains_substring("placeholder date: 3"));
    CHECK(format_segments(run_segmenter({make_dated_event("1970-01-01T00:00:00Z"),
                                         make_dated_event("1970-01-01T00:00:04Z")})) == "X>X 0-4");
}

TEST_CASE("a case with no complete event uses every event") {
    const Json events{make_event("A", 0, make_lifecycle("queued")),
                      make_event("B", 3, make_lifecycle("start"))};
    CHECK(format_segments(run_segmenter(events)) == "A>B 0-3");
}

TEST_CASE("overlapping activities give no waiting segment, and are counted") {
    const Json events{make_event("A", 5),
                      make_event("B", 9, {{"start_time", format_timestamp(3)}})};
    const Json result = run_segmenter(events, "lifecycle = 'waiting'");
    CHECK(result["segments"].empty());
    CHECK_THAT(result["summary"], contains_substring("ending before they start: 1"));
}

TEST_CASE("by default, instant segments are emitted and bridged ones are skipped") {
    const Json events{make_event("A", 0), make_event("B", 0),
                      make_event("C", 4, {{"bridged", true}})};
    CHECK(format_segments(run_segmenter(events)) == "A>B 0-0");
    CHECK_THAT(run_segmenter(events)["summary"], contains_substring("spanning a removed event: 1"));
    CHECK(format_segments(run_segmenter(events, "drop_instant = true\nbridged = 'keep'")) ==
          "B>C 0-4");
}

TEST_CASE("a segment carries the attributes of its end event, start event and case") {
    const Json events{make_event("A", 0, {{"resource", "desk"}}),
                      make_event("B", 1, {{"resource", "van"}, {"to", "depot"}})};
    const Json segment = run_segmenter(events)["segments"][0];
    CHECK(segment["resource"] == "van");
    CHECK(segment["from:resource"] == "desk");
    CHECK(segment["case:kind"] == "rush");
    CHECK(segment["to"] == "B");
    CHECK(segment["event:to"] == "depot");
}

}  // namespace
}  // namespace knockon::test
