#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

Json extract_instances(const std::string& log) {
    const Workspace workspace;
    workspace.write_text("log.csv", log);
    workspace.write_text("instances.toml", R"([stages]
        log = { type = "log_reader", path = "log.csv", timestamp_format = "%s" }
        instances = { type = "activity_instances", inputs = ["log"] }
        json = { type = "json_sink", inputs = ["instances"], path = "instances.json" })");
    workspace.run_checked("knockon run instances.toml -o .");
    return workspace.read_json("instances.json");
}

/// Case `n` does the letters of `get_trace(n)`, one a minute, from hour `n` on. Times are Unix
/// times.
Json list_instances(int case_count, const auto& get_trace) {
    std::string log = "case,activity,timestamp\n";
    for (int index = 0; index < case_count; ++index) {
        int time = 1'704'067'200 + 3600 * index;
        for (const char activity : std::string_view{get_trace(index)})
            log += fmt::format("{},{},{}\n", index, activity, time += 60);
    }
    return extract_instances(log);
}

TEST_CASE(
    "an activity on a parallel branch is enabled by the split, and the join by the last branch") {
    const Json cases =
        list_instances(100, [](int index) { return index % 3 == 0 ? "ACBD" : "ABCD"; });
    const Json& instances = cases.at(1)["instances"];
    CHECK_FALSE(instances[0].contains("enabled"));
    CHECK(instances[1]["from"] == "A");
    CHECK(instances[2]["from"] == "A");
    CHECK(instances[2]["enabled"] == instances[0]["end"]);
    CHECK(instances[3]["from"] == "C");
}

TEST_CASE("a loop is not taken for parallel branches") {
    const Json cases =
        list_instances(100, [](int index) { return index % 2 == 0 ? "ABCBD" : "ABD"; });
    CHECK(cases.at(0)["instances"][2]["from"] == "B");
    CHECK(cases.at(0)["instances"][3]["from"] == "C");
}

TEST_CASE("a case that stops where few earlier ones did has a censored wait") {
    const Json cases = list_instances(
        400, [](int index) { return index >= 300 || index % 50 == 7 ? "AB" : "ABC"; });
    CHECK(cases.at(7)["instances"].size() == 2);
    const auto is_open = [](const Json& each) {
        const Json& last = each["instances"].back();
        return last["activity"] == "C" && last["from"] == "B" && !last.contains("end");
    };
    CHECK(std::ranges::count_if(cases, is_open) == Approx(98).margin(5));
}

TEST_CASE("a process that ends in parallel branches leaves no case open") {
    const Json cases = list_instances(
        400, [](int index) { return index < 300 && index % 4 != 0 ? "ABC" : "ACB"; });
    CHECK(
        std::ranges::all_of(cases, [](const Json& each) { return each["instances"].size() == 3; }));
}

TEST_CASE("a running activity is an instance with a start and no end") {
    const Json cases =
        extract_instances("case,activity,start,end\n1,A,1704067200,1704067260\n1,B,1704070000,\n");
    const Json& running = cases.at(0)["instances"].at(1);
    CHECK(running["activity"] == "B");
    CHECK(running["enabled"] == "2024-01-01T00:01:00Z");
    CHECK(running["start"] == "2024-01-01T00:46:40Z");
    CHECK_FALSE(running.contains("end"));
}

}  // namespace
}  // namespace knockon::test
