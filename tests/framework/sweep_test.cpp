#include <fmt/core.h>

#include <sstream>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

using Cells = std::vector<std::string>;

const std::string simulated = " perrcas -o . --set log.type=simulate --set log.cases=2000 ";

Cells split(const std::string& text, char separator) {
    Cells parts;
    std::istringstream stream{text};
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

Cells read_column(const Workspace& workspace, const std::string& heading) {
    const Cells lines = split(workspace.read_text("sweep.csv"), '\n');
    const Cells headings = split(lines.at(0), ',');
    const auto column = std::ranges::find(headings, heading) - headings.begin();
    Cells cells;
    for (std::size_t line = 1; line < lines.size(); ++line) {
        cells.push_back(split(lines[line], ',').at(column));
    }
    return cells;
}

/// How often the summary says that the stage ran.
std::string get_run_count(const CommandResult& sweep, const std::string& stage) {
    for (const std::string& line : split(sweep.stderr_text, '\n')) {
        if (line.starts_with(stage + ' ')) return line.substr(line.rfind(' ') + 1);
    }
    return "";
}

TEST_CASE("each row of a sweep is what a single run gives, and equal stages run once") {
    const Workspace workspace;
    const CommandResult sweep = workspace.run_checked(
        "knockon sweep" + simulated +
        "--vary outliers.type=zscore_detector,quantile_detector "
        "--vary cascades.activity_threshold=6h,1d --vary cascades.rule.type=time_only,upstream");
    CHECK(get_run_count(sweep, "segments") == "1");
    CHECK(get_run_count(sweep, "outliers") == "2");
    CHECK(get_run_count(sweep, "cascades") == "8");
    CHECK_FALSE(workspace.has_file("patterns.json"));
    CHECK_THAT(workspace.read_text("sweep.svg"), contains_substring("patterns.mean_nodes"));
    REQUIRE(read_column(workspace, "cascades.rows").size() == 8);

    for (std::size_t row = 0; row < 8; ++row) {
        std::string command = "knockon run" + simulated + "--no-pictures";
        for (const char* key :
             {"outliers.type", "cascades.activity_threshold", "cascades.rule.type"}) {
            command += fmt::format(" --set {}={}", key, read_column(workspace, key)[row]);
        }
        workspace.run_checked(command);
        for (const std::string stage : {"outliers", "cascades", "patterns"}) {
            CHECK(read_column(workspace, stage + ".rows")[row] ==
                  std::to_string(workspace.read_json(stage + ".json").size()));
        }
    }
}

TEST_CASE("a sweep names the best setting of a score, and draws nothing under --no-pictures") {
    const Workspace workspace;
    const CommandResult sweep = workspace.run_checked(
        "knockon sweep perrcas -o . --no-pictures --set log.type=simulate --set log.waits=normal "
        R"(--set score.type=pattern_score --set 'score.inputs=["patterns", "log.truth"]' )"
        "--vary cascades.activity_threshold=1s,12h,300d");
    CHECK_THAT(sweep.stdout_text,
               contains_substring("best score.f1 is ") &&
                   contains_substring("with --set cascades.activity_threshold=12h\n"));
    CHECK_FALSE(workspace.has_file("sweep.svg"));
}

TEST_CASE("values may be TOML with commas, and stay text in the table and the plot") {
    const Workspace workspace;
    workspace.run_checked(
        "knockon sweep" + simulated +
        R"(--set pick.type=case_filter --set 'pick.inputs=["log"]' --set pick.allow_unmatched=true )"
        R"(--vary 'pick.without.activity==1+1,"a,<b>",["x","y"]' --vary log.seed=-1,2)");
    const std::string csv = workspace.read_text("sweep.csv");
    CHECK_THAT(csv, contains_substring("\n'=1+1,-1,") && contains_substring("\n\"a,<b>\",2,") &&
                        contains_substring(R"("[""x"",""y""]",2,)"));
    CHECK_THAT(workspace.read_text("sweep.svg"), !contains_substring("<b>"));
}

TEST_CASE("a sweep reports every error at once, each once, and writes nothing") {
    const Workspace workspace;
    const CommandResult sweep = workspace.run_shell(
        "knockon sweep" + simulated +
        "--vary patterns.eps=0.1,wide --vary cascades.rule.type=upstream,sideways --vary eps "
        "--vary outlier.threshold=1,2 --vary patterns_json.path=a,b --vary patterns.eps=1 "
        "--vary log.seed=1,,2 --vary log.span=1d,1d --vary 'log.cascades=[1,2'");
    CHECK(sweep.exit_code == 2);
    CHECK(split(sweep.stderr_text, '\n').size() == 9);
    for (const char* part :
         {"not \"wide\"", "\"sideways\"", "write --vary stage.option", "did you mean \"outliers\"",
          "is a sink", "varied twice", "value is missing", "listed twice", "must be TOML"}) {
        CHECK_THAT(sweep.stderr_text, contains_substring(part));
    }
    CHECK_FALSE(workspace.has_file("sweep.csv"));
}

TEST_CASE("a sweep rejects too many combinations and never overwrites its input") {
    const Workspace workspace;
    CHECK_THAT(workspace.run_shell("knockon sweep" + simulated).stderr_text,
               contains_substring("needs --vary"));
    CHECK_THAT(workspace.run_shell("knockon sweep" + simulated + "--vary log.seed=$(seq -s, 1001)")
                   .stderr_text,
               contains_substring("at most 1000"));
    CHECK_THAT(workspace.run_shell("knockon sweep perrcas - --vary log.timezone=UTC,CET </dev/null")
                   .stderr_text,
               contains_substring("only once"));

    const std::string log = "case,activity,time\n1,A,2021-01-01\n1,B,2021-01-02\n";
    workspace.write_text("sweep.csv", log);
    CHECK(workspace.run_shell("knockon sweep perrcas sweep.csv -o . --vary patterns.eps=0,1")
              .exit_code == 2);
    CHECK(workspace.read_text("sweep.csv") == log);
    workspace.run_checked(
        "knockon sweep perrcas - --set log.format=csv --vary patterns.eps=0,1 < sweep.csv");
}

TEST_CASE("a combination that fails is named") {
    const Workspace workspace;
    const CommandResult sweep = workspace.run_shell(
        "knockon sweep batch_baseline --set log.type=simulate --set log.cases=3000 "
        "--set patterns.min_support=3 --vary patterns.max_patterns=100000,2");
    CHECK(sweep.exit_code == 1);
    CHECK_THAT(sweep.stderr_text,
               contains_substring("stage \"patterns\" with --set patterns.max_patterns=2:"));
}

}  // namespace
}  // namespace knockon::test
