#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/letter_log.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

struct Reference {
    int deviations;
    int worst_case_cost;
    double precision;
};

void check_against(const Json& row, const Reference& expected) {
    CAPTURE(row.dump());
    CHECK(row["deviations"] == expected.deviations);
    CHECK(row["worst"] == expected.worst_case_cost);
    CHECK(row["precision"].get<double>() == Approx(expected.precision).margin(0.003));
}

TEST_CASE("the reference models and the model mined after DGF have their known quality") {
    // pm4py gives 0.791 and 0.444 for the IMf models of Helpdesk and Sepsis, because it overlooks
    // enabled activities: see docs/evaluation.md. The two figures here are from a full token game.
    const auto [file, dgf, imf, f_score] =
        GENERATE(table<std::string, Reference, Reference, double>({
            {"Helpdesk.xes.gz", {646, 21'348, 0.988}, {751, 35'088, 0.700}, 0.979},
            {"RequestForPayment.xes.gz", {957, 43'682, 0.852}, {5243, 64'340, 0.387}, 0.911},
            {"RoadTrafficFines.xes.gz", {21'172, 711'840, 0.783}, {104'782, 862'210, 0.780}, 0.866},
            {"Sepsis.xes.gz", {964, 15'214, 0.459}, {599, 15'214, 0.375}, 0.616},
            {"HospitalBilling.csv.gz", {38'480, 551'359, 1.000}, {13'700, 551'359, 0.570}, 0.964},
        }));
    const auto log = find_shared_file("data/logs/" + file);
    const auto models = find_shared_file("reference/models");
    if (!log || !models) return;
    const Workspace workspace;
    workspace.write_text("check.toml",
                         fmt::format(R"([stages]
log.type = "log_reader"
dgf = {{ type = "ptml_reader", path = '{0}.dgf.ptml' }}
imf = {{ type = "ptml_reader", path = '{0}.imf.ptml' }}
clean = {{ type = "dgf_filter", inputs = ["log"] }}
ours = {{ type = "inductive_miner", inputs = ["clean"] }}
whole = {{ type = "inductive_miner", inputs = ["log"] }}
quality = {{ type = "conformance", inputs = ["log", "dgf", "imf", "ours", "whole"] }}
out = {{ type = "json_sink", inputs = ["quality"], path = "quality.json" }}
)",
                                     (*models / file.substr(0, file.find('.'))).string()));
    workspace.run_checked(fmt::format("knockon run check.toml '{}' -o .", log->string()));
    const Json rows = workspace.read_json("quality.json");
    check_against(rows.at(0), dgf);
    check_against(rows.at(1), imf);
    CHECK(rows.at(2)["f_score"].get<double>() == Approx(f_score).margin(0.001));
    CHECK(rows.at(3)["deviations"] == 0);
}

/// Case 101 has a redundant event, and case 102 lacks one.
const LetterLog low_noise_log{{"ABCD", 50}, {"ACBD", 50}, {"ABXCD", 1}, {"ABD", 1}};

TEST_CASE("discover writes the model, its diagrams and each case's deviations") {
    const Workspace workspace;
    workspace.write_text("log.csv", format_letter_csv(low_noise_log));
    const CommandResult run =
        workspace.run_checked("knockon run discover log.csv -o . --set clean.abandon=0.81");
    CHECK_THAT(run.stdout_text, contains_substring("f_score"));
    CHECK(workspace.read_json("quality.json").at(0)["deviations"] == 2);
    CHECK_THAT(workspace.read_text("deviations.csv"),
               contains_substring("101,5,1,0.888") && contains_substring(",X,"));
    CHECK_THAT(workspace.read_text("deviations.csv"),
               contains_substring("102,3,1,0.857") && contains_substring(",C\n"));
    for (const char* diagram : {"model.svg", "tree.svg", "directly_follows.svg"}) {
        CHECK_THAT(workspace.read_text(diagram),
                   contains_substring(">D</text>") && !contains_substring(">X</text>"));
    }
    // Four activities, a split and a join; eight places; and each arc between two of those.
    const auto count_elements = [&](std::string_view path) {
        return std::stoi(
            workspace.run_checked(fmt::format("xmllint --xpath 'count({})' model.pnml", path))
                .stdout_text);
    };
    CHECK(count_elements("//page/transition") == 6);
    CHECK(count_elements("//page/transition[toolspecific/@activity=\"$invisible$\"]") == 2);
    CHECK(count_elements("//page/place") == 8);
    CHECK(count_elements("//arc[@source=//page/*/@id and @target=//page/*/@id]") == 14);
    CHECK(count_elements("//page/place[@id=//finalmarkings//@idref][not(@id=//arc/@source)]") == 1);
    CHECK(count_elements("//page/place[initialMarking][not(@id=//arc/@target)]") == 1);
}

TEST_CASE("compare_filters has a row for each method, the same on any number of threads") {
    const Workspace workspace;
    workspace.write_text("log.csv", format_letter_csv(low_noise_log));
    workspace.run_checked("knockon run compare_filters log.csv -o one --threads 1");
    workspace.run_checked("knockon run compare_filters log.csv -o two --threads 2 --no-pictures");
    std::string methods;
    for (const Json& row : workspace.read_json("one/quality.json")) {
        methods += row["model"].get<std::string>() + ' ';
    }
    CHECK(methods == "no_filter imf matrix activity frequency dgf ");
    CHECK(workspace.read_text("one/quality.csv") == workspace.read_text("two/quality.csv"));
    CHECK_THAT(workspace.read_text("one/report.html"), contains_substring("no_filter"));
}

TEST_CASE("a sweep of discover names the setting with the best F-score") {
    const Workspace workspace;
    workspace.write_text("log.csv", format_letter_csv(low_noise_log));
    // At 0 the case that lacks an event stays, and the model fits it without an escaping edge.
    const CommandResult run =
        workspace.run_checked("knockon sweep discover log.csv --vary clean.abandon=0.81,0");
    CHECK_THAT(run.stdout_text, contains_substring("best quality.f_score") &&
                                    contains_substring("--set clean.abandon=0\n"));
}

TEST_CASE("too large a state space stops the run without a result") {
    const Workspace workspace;
    workspace.write_text("log.csv", format_letter_csv(low_noise_log));
    const CommandResult run =
        workspace.run_shell("knockon run discover log.csv -o out --set quality.max_states=3");
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("too large") &&
                                    contains_substring("--set quality.max_states=12"));
    CHECK_FALSE(workspace.has_file("out/quality.json"));
}

TEST_CASE("a log without cases gives no scores") {
    const Workspace workspace;
    workspace.write_text("log.csv", format_letter_csv({}));
    workspace.run_checked("knockon run discover log.csv -o . --no-pictures");
    CHECK(workspace.read_json("quality.json").at(0).value("f_score", Json{}).is_null());
    CHECK(workspace.read_text("deviations.csv") ==
          "case,events,deviations,fitness,unexpected,missing\n");
}

}  // namespace
}  // namespace knockon::test
