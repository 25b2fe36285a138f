#include <fmt/format.h>

#include <chrono>
#include <format>
#include <ranges>
#include <sstream>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

using namespace std::chrono_literals;
using std::chrono::sys_days;
using std::chrono::sys_seconds;

/// Has 12 weeks of cases, 8 on each weekday from 09:00. Each has Open, Check and Close at intervals
/// of 10 minutes, and the first of each day also has Audit.
class OutageWorkspace final {
public:
    OutageWorkspace() {
        std::string text = "case,activity,timestamp\n";
        for (int index = 0; index < 12 * 5 * 8; ++index) {
            const int day = index / 8;
            sys_seconds time = sys_days{2024y / 1 / 1} + std::chrono::days{day / 5 * 7 + day % 5} +
                               std::chrono::hours{9 + index % 8};
            for (const std::string_view activity : {"Open", "Check", "Close", "Audit"}) {
                if (activity == "Audit" && index % 8 != 0) continue;
                text += std::format("{},{},{:%FT%TZ}\n", index, activity, time);
                time += 10min;
            }
        }
        workspace.write_text("log.csv", text);
        workspace.write_text("plant.toml", R"(
            stages.log = { type = "log_reader", path = "log.csv" }
            stages.planted = { type = "plant_outage", inputs = ["log"] }
            stages.before = { type = "json_sink", inputs = ["log"], path = "before.json" }
            stages.after = { type = "json_sink", inputs = ["planted"], path = "after.json" }
            [stages.truth]
            type = "json_sink"
            inputs = ["planted.disruptions"]
            path = "truth.json")");
    }

    CommandResult run_pipeline(std::string_view flags) const {
        return workspace.run_shell(fmt::format("knockon run plant.toml -o . {}", flags));
    }

    Json plant_outages(std::string_view flags) const {
        workspace.run_checked(fmt::format("knockon run plant.toml -o . {}", flags));
        return workspace.read_json("truth.json");
    }

    Workspace workspace;
};

sys_seconds parse_timestamp(const Json& text) {
    sys_seconds time;
    std::istringstream stream{text.get<std::string>()};
    stream >> std::chrono::parse("%FT%TZ", time);
    return time;
}

TEST_CASE("plant_outage postpones completions in order, and shifts the later events equally") {
    const OutageWorkspace fixture;
    const Json truth =
        fixture.plant_outages("--set planted.activity=Check --set planted.start=2024-02-03");
    const Json before = fixture.workspace.read_json("before.json");
    const Json after = fixture.workspace.read_json("after.json");
    REQUIRE(after.size() == before.size());

    std::vector<sys_seconds> release_times;
    std::chrono::seconds total_delay{};
    for (std::size_t index = 0; index < before.size(); ++index) {
        const auto compute_shift = [&](std::size_t event) {
            return parse_timestamp(after[index]["events"][event]["time"]) -
                   parse_timestamp(before[index]["events"][event]["time"]);
        };
        const sys_seconds time = parse_timestamp(before[index]["events"][1]["time"]);
        if (time < sys_days{2024y / 2 / 3} || time >= sys_days{2024y / 2 / 10}) {
            REQUIRE(after[index] == before[index]);
            continue;
        }
        REQUIRE(compute_shift(0) == 0s);
        REQUIRE(compute_shift(2) == compute_shift(1));
        release_times.push_back(time + compute_shift(1));
        total_delay += compute_shift(1);
    }
    REQUIRE(release_times.size() == 40);
    CHECK(std::ranges::is_sorted(release_times));
    // The window ends on a Saturday, and the log resumes on Monday.
    CHECK(release_times.front() == sys_days{2024y / 2 / 12} + 9h);
    CHECK(release_times.back() > sys_days{2024y / 2 / 12} + 10h);
    CHECK(release_times.back() < sys_days{2024y / 2 / 12} + 17h);

    REQUIRE(truth.size() == 1);
    CHECK(truth[0]["kind"] == "outage");
    CHECK(truth[0]["end"] == "2024-02-10T00:00:00Z");
    CHECK(truth[0]["excess"] == total_delay.count());
    CHECK(truth[0]["effects"][0]["excess"] == total_delay.count());
}

TEST_CASE("plant_outage draws disjoint windows at frequent activities that are not initial") {
    const OutageWorkspace fixture;
    const auto draw_outages = [&fixture](int seed) {
        return fixture.plant_outages(
            fmt::format("--set planted.count=2 --set planted.seed={}", seed));
    };
    for (int seed = 1; seed <= 5; ++seed) {
        const Json truth = draw_outages(seed);
        REQUIRE(truth.size() == 2);
        CHECK(parse_timestamp(truth[0]["end"]) < parse_timestamp(truth[1]["start"]));
        for (const Json& outage : truth) {
            CHECK((outage["activity"] == "Check" || outage["activity"] == "Close"));
            CHECK(outage["excess"] > 0);
        }
    }
    CHECK(draw_outages(1) == draw_outages(1));
    CHECK(draw_outages(1) != draw_outages(2));
}

TEST_CASE("plant_outage releases at the window's end if the log ends earlier") {
    const OutageWorkspace fixture;
    fixture.plant_outages("--set planted.activity=Close --set planted.start=2024-03-20");
    CHECK(fixture.workspace.read_json("after.json").back()["events"][2]["time"] ==
          "2024-03-27T00:00:00Z");
}

TEST_CASE("plant_outage reports an unknown activity, an empty window and an infeasible count") {
    const OutageWorkspace fixture;
    CHECK_THAT(
        fixture.run_pipeline("--set planted.activity=Chek").stderr_text,
        contains_substring(R"(no activity "Chek"; it has "Audit", "Check", "Close", "Open")"));
    CHECK_THAT(fixture.run_pipeline("--set planted.activity=Audit").stderr_text,
               contains_substring("the number of eligible windows is 0"));
    CHECK_THAT(
        fixture.run_pipeline("--set planted.start=2024-02-05 --set planted.count=2").stderr_text,
        contains_substring(R"(must be 1 if "start" is set)"));
    CHECK_THAT(fixture.run_pipeline("--set planted.activity=Check --set planted.start=2020-01-01")
                   .stderr_text,
               contains_substring(R"("Check" has no completion in the window)"));
}

}  // namespace
}  // namespace knockon::test
