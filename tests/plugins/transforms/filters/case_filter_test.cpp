#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

class CaseFiltering {
protected:
    CommandResult run_filter(const std::string& options) const {
        workspace.write_text("log.csv",
                             "case,activity,time,amount,case:Region\n"
                             "a,Order,2017-12-31,5,North\na,Pay,2018-01-01,7.5,North\n"
                             "b,Order,2018-01-01,,South\nb,Cancel,2018-06-01,,South\n"
                             "c,Order,2018-12-31,5,South\nc,Pay,2019-01-01,,South\n"
                             "d,Order,2019-01-01,9,\n");
        workspace.write_text("filter.toml", R"(
            stages.log = { type = "log_reader", path = "log.csv" }
            stages.json = { type = "json_sink", inputs = ["some"], path = "-" }
            [stages.some]
            type = "case_filter"
            inputs = ["log"]
            )" + options);
        return workspace.run_shell("knockon run filter.toml");
    }

    std::string get_selected_cases(const std::string& options) const {
        const auto outcome = run_filter(options);
        INFO(outcome.stderr_text);
        REQUIRE(outcome.exit_code == 0);
        std::string cases;
        for (const Json& trace : Json::parse(outcome.stdout_text)) {
            cases += trace["case"].get<std::string>();
        }
        return cases;
    }

    Workspace workspace;
};

TEST_CASE_METHOD(CaseFiltering, "a time range includes its start and excludes its end") {
    const std::string year = "from = 2018-01-01\nto = 2019-01-01\n";
    CHECK(get_selected_cases(year) == "bc");
    CHECK(get_selected_cases(year + "timing = 'ends'") == "ab");
    CHECK(get_selected_cases(year + "timing = 'contained'") == "b");
    CHECK(get_selected_cases(year + "timing = 'overlaps'") == "abc");
    CHECK(get_selected_cases("from = 2018-12-31T01:00:00+01:00") == "cd");
}

TEST_CASE_METHOD(CaseFiltering, "cases are selected by case and event attribute values") {
    CHECK(get_selected_cases("") == "abcd");
    CHECK(get_selected_cases("with.activity = ['Pay', 'Cancel']") == "abc");
    CHECK(get_selected_cases("with = { activity = ['Pay'], 'case:Region' = ['South'] }") == "c");
    CHECK(get_selected_cases("with.amount = ['5.0']") == "ac");
    CHECK(get_selected_cases("without = { 'case:Region' = ['South'], case = ['a'] }") == "d");
    CHECK_THAT(run_filter("with.activity = ['Cancel']").stderr_text,
               contains_substring("cases removed: 3"));
}

TEST_CASE_METHOD(CaseFiltering, "a value or a time range that matches no case is an error") {
    const auto [options, message] = GENERATE(table<std::string, std::string>({
        {"with.activity = ['Pay', 'pay']",
         R"(no case has "pay" in the column "activity", whose values include "Cancel", "Order")"},
        {"without.'case:Region' = ['West']", R"(no case has "West" in the column "case:Region")"},
        {"with.amount = ['5', '5.0', '6']", R"(no case has "6")"},
        {"from = 2020-01-01", "no case is in the time range"},
    }));
    const CommandResult run = run_filter(options);
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring(message));
    CHECK(run_filter(options + "\nallow_unmatched = true").exit_code == 0);
}

TEST_CASE_METHOD(CaseFiltering, "a value also counts as matched in a case that is removed") {
    const std::string options = "from = 2018-02-01\nwith.activity = ['Order', 'Cancel']";
    CHECK(get_selected_cases(options) == "cd");
    CHECK_THAT(run_filter(options).stderr_text,
               contains_substring("removed 2 of 4 cases and 4 of 7 events"));
}

TEST_CASE_METHOD(CaseFiltering, "an empty time range or an unknown column is a pipeline error") {
    CHECK(run_filter("from = 2019-01-01\nto = 2018-01-01").exit_code == 2);
    const auto misspelt = run_filter("with.amuont = ['5']");
    CHECK(misspelt.exit_code == 2);
    CHECK_THAT(misspelt.stderr_text, contains_substring("amount"));
}

}  // namespace
}  // namespace knockon::test
