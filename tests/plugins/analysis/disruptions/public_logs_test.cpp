// What analyze says of the public logs, against what their raw events show.
#include "analysis_result.hpp"

namespace knockon::test {
namespace {

/// Also checks what holds for every log. Empty if the log is absent.
std::optional<AnalysisResult> analyze_public_log(std::string_view name) {
    const auto log = find_shared_file(fmt::format("data/logs/{}", name));
    if (!log) return std::nullopt;
    AnalysisResult result{Workspace{}, fmt::format("'{}'", log->string())};
    for (const Json& finding : result.findings) {
        CHECK_THAT(finding["title"].get<std::string>() + finding["text"].get<std::string>(),
                   !contains_substring("spread"));
    }
    for (const Json& disruption : result.disruptions) {
        for (const Json& effect : disruption["effects"])
            CHECK(effect["start"] >= disruption["start"]);
    }
    return result;
}

TEST_CASE("HospitalBilling has two backlogs of months at BILLED, and FIN became faster") {
    const auto result = analyze_public_log("HospitalBilling.csv.gz");
    if (!result) return;
    std::vector<Json> backlogs = result->select_findings("slowdown", "BILLED");
    REQUIRE(backlogs.size() == 2);
    CHECK(backlogs[1]["rank"] == 2);
    std::ranges::sort(backlogs, {},
                      [](const Json& finding) { return finding["start"].get<std::string>(); });
    CHECK((backlogs[0]["start"] < "2013-04" && backlogs[0]["end"] > "2013-09"));
    CHECK((backlogs[1]["start"] > "2015-02" && backlogs[1]["start"] < "2015-05" &&
           backlogs[1]["end"] > "2015-08"));
    // Each holds about 580,000 days beyond the median, of which the usual tail is about a quarter.
    for (const Json& backlog : backlogs) {
        CHECK(backlog["excess"].get<double>() / seconds_per_day == Approx(480'000).margin(110'000));
        CHECK_THAT(backlog["text"], !contains_substring("ResIA"));
    }
    const std::vector<Json> changes = result->select_findings("change", "FIN");
    REQUIRE(changes.size() == 1);
    CHECK_THAT(changes[0]["text"], contains_substring("NEW → FIN") && contains_substring("2014") &&
                                       contains_substring("an improvement"));
    CHECK(result->select_findings("unexplained", "FIN").empty());
}

TEST_CASE("credit collection in RoadTrafficFines is a batch") {
    const auto result = analyze_public_log("RoadTrafficFines.xes.gz");
    if (!result) return;
    CHECK_THAT(result->findings.at(0)["text"],
               contains_substring("Send for Credit Collection runs as a batch: 11 runs"));
}

TEST_CASE(
    "the edge of BPI2013Incidents, which holds the cases that ended in May 2012, is no finding") {
    const auto result = analyze_public_log("BPI2013Incidents.xes.gz");
    if (!result) return;
    CHECK_THAT(result->run.stdout_text,
               contains_substring("only cases that ended from 1 May 2012"));
    CHECK(result->findings.empty());
}

TEST_CASE("the first reminder in PermitLog is a process change") {
    const auto result = analyze_public_log("PermitLog.xes.gz");
    if (!result) return;
    const std::vector<Json> changes = result->select_findings("change", "Send Reminder");
    REQUIRE(changes.size() == 1);
    CHECK_THAT(changes[0]["text"], contains_substring("first done on 1 Mar 2018"));
}

TEST_CASE("Christmas 2018 is a closure, and no cascade") {
    const auto result =
        analyze_public_log(GENERATE("PermitLog.xes.gz", "RequestForPayment.xes.gz"));
    if (!result) return;
    for (const Json& finding : result->findings) {
        if (finding["start"] > "2018-12-15" && finding["start"] < "2019")
            CHECK(finding["cause"]["kind"] == "closure");
    }
}

TEST_CASE("BPI2012 has no immaterial finding") {
    const auto result = analyze_public_log("BPI2012.xes.gz");
    if (!result) return;
    CHECK(std::ranges::none_of(result->findings, [](const Json& finding) {
        return finding["excess"] < 5 * seconds_per_day;
    }));
}

TEST_CASE("Helpdesk does not work on Saturdays, and no product is blamed for its own season") {
    const auto result = analyze_public_log("Helpdesk.xes.gz");
    if (!result) return;
    CHECK_THAT(result->run.stderr_text, contains_substring("working time is Mon-Fri"));
    CHECK_THAT(result->findings.dump(), !contains_substring("product \\\"Value 3"));
    CHECK_FALSE(result->select_findings("outage", "Closed").empty());
}

}  // namespace
}  // namespace knockon::test
