#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

Json read_measures(const Workspace& workspace) {
    Json measures;
    for (const Json& row : workspace.read_json("profile.json")) {
        measures[row["measure"].get<std::string>()] = row;
    }
    return measures;
}

TEST_CASE("the profile counts each data quality problem") {
    const Workspace workspace;
    workspace.write_text("log.csv",
                         "case,activity,time,lifecycle\n"
                         "1,A,2021-01-01T09:10,start\n1,A,2021-01-01T09:20,complete\n"
                         "1,B,2021-01-01T09:20,complete\n1,C,2021-01-03T09:10,start\n"
                         "2,A,1970-01-01T00:00,\n2,B,2021-01-02T09:30,\n"
                         "3,A,2021-01-02T09:30,\n3,C,9999-12-31T23:59,\n");
    const auto run =
        workspace.run_checked("knockon run profile log.csv -o . --set profile.warmup=1");
    Json measures = read_measures(workspace);
    for (const auto& [name, count] : {std::pair{"cases", 3},
                                      {"events", 8},
                                      {"activities", 3},
                                      {"variants", 2},
                                      {"tied times", 1},
                                      {"times on the full hour", 1},
                                      {"placeholder dates", 2},
                                      {"unpaired start events", 1},
                                      {"segments", 2},
                                      {"segments too rare to score", 1}}) {
        CAPTURE(name);
        CHECK(measures[name]["count"] == count);
        CHECK_THAT(run.stdout_text, contains_substring(name));
    }
    CHECK(measures["tied times"]["share"].get<double>() == Approx(1.0 / 3));
    CHECK_THAT(run.stdout_text, contains_substring("2021-01-01 to 2021-01-03"));
}

TEST_CASE("an empty log has a profile") {
    const Workspace workspace;
    workspace.write_text("log.xes", "<log><trace/></log>");
    CHECK_THAT(workspace.run_checked("knockon run profile log.xes -o .").stdout_text,
               !contains_substring("nan"));
    CHECK(read_measures(workspace)["cases without events"]["count"] == 1);
}

TEST_CASE("the profile of Sepsis has its published counts") {
    const auto log = find_shared_file("data/logs/Sepsis.xes.gz");
    if (!log) return;
    const Workspace workspace;
    workspace.run_checked("knockon run profile '" + log->string() + "' -o .");
    Json measures = read_measures(workspace);
    CHECK(measures["cases"]["count"] == 1050);
    CHECK(measures["events"]["count"] == 15214);
    CHECK(measures["tied times"]["share"].get<double>() == Approx(0.31).margin(0.005));
}

}  // namespace
}  // namespace knockon::test
