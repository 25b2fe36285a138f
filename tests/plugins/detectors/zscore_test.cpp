#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

/// The outliers among `durations`. Each case id is its duration's index.
Json detect_outliers(const std::vector<int>& durations, const std::string& options) {
    Json rows = Json::array();
    for (const int duration : durations)
        rows.push_back(make_segment_row(std::to_string(rows.size()), "AB", 0, duration));
    return run_stage("type = 'zscore_detector'\n" + options, "segments", rows,
                     {"outliers"})["outliers"];
}

TEST_CASE("a duration is scored against the mean and population variance of earlier ones") {
    const Json outliers = detect_outliers({90, 110, 90, 110, 160}, "warmup = 4");
    REQUIRE(outliers.size() == 1);
    CHECK(outliers[0]["case"] == "4");
    CHECK(outliers[0]["score"].get<double>() == Approx(6));
    CHECK(outliers[0]["excess"].get<double>() == Approx(60));
}

TEST_CASE("there is no outlier at the threshold, in the warm-up, or without variance") {
    CHECK(detect_outliers({90, 110, 150}, "warmup = 2").empty());
    CHECK(detect_outliers({90, 110, 90, 110, 160}, "warmup = 5").empty());
    CHECK(detect_outliers({100, 100, 100, 900}, "warmup = 2").empty());
}

TEST_CASE("short durations are outliers only if direction includes them") {
    CHECK(detect_outliers({90, 110, 10}, "warmup = 2").empty());
    CHECK(detect_outliers({90, 110, 10}, "warmup = 2\ndirection = 'fast'").size() == 1);
    CHECK(detect_outliers({90, 110, 900}, "warmup = 2\ndirection = 'fast'").empty());
    CHECK(detect_outliers({90, 110, 10, 900}, "warmup = 2\ndirection = 'both'").size() == 2);
}

TEST_CASE("a whole-log baseline also scores the first duration") {
    std::vector<int> durations(37, 10);
    durations[0] = 47;
    CHECK(detect_outliers(durations, "").empty());
    const Json outliers = detect_outliers(durations, "baseline = 'whole_log'");
    REQUIRE(outliers.size() == 1);
    CHECK(outliers[0]["score"].get<double>() == Approx(6));
}

}  // namespace
}  // namespace knockon::test
