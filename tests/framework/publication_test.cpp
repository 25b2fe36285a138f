// Permissions of results, concurrent runs, and failures that must change the exit status.
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

constexpr const char* two_event_log = "case,activity,time\n1,A,2021-01-01\n1,B,2021-01-02\n";

std::string get_modes(const Workspace& workspace, const std::string& paths) {
    return workspace.run_checked("stat -c %a " + paths + " | xargs").stdout_text;
}

TEST_CASE("results and new directories are no more readable than the log") {
    const auto [setup, operand, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"true", "in/log.csv", "755 755 644\n"},
        {"chmod 640 in/log.csv", "in/log.csv", "750 750 640\n"},
        {"chmod 600 in/log.csv", "in/log.csv", "700 700 600\n"},
        {"chmod 604 in/log.csv", "in/log.csv", "700 700 600\n"},
        {"chmod 700 in", "in/log.csv", "700 700 600\n"},
        {"chmod 700 .", "in/log.csv", "755 755 644\n"},
        {"chmod 600 in/log.csv; ln -s in/log.csv link.csv", "link.csv", "700 700 600\n"},
        {"chmod 600 in/log.csv", "- <in/log.csv", "700 700 600\n"},
        {"true", "- < <(cat in/log.csv)", "700 700 600\n"},
        {"mkdir -p a/b; touch a/b/log.xes; chmod 600 in/log.csv", "in/log.csv", "755 755 600\n"},
    }));
    const Workspace workspace;
    workspace.write_text("in/log.csv", two_event_log);
    workspace.run_checked("umask 022; chmod 755 in; chmod 644 in/log.csv; " + setup +
                          "; knockon run convert -o a/b " + operand);
    INFO(setup);
    CHECK(get_modes(workspace, "a a/b a/b/log.xes") == expected);
}

TEST_CASE("a resumed run restricts its appended files, its report and its checkpoint") {
    const Workspace workspace;
    workspace.write_text("log.csv", two_event_log);
    workspace.run_checked(
        "umask 022; chmod 644 log.csv; knockon run live log.csv -o out --checkpoint out/state; "
        "chmod 600 log.csv; knockon run live log.csv -o out --checkpoint out/state; "
        "knockon run live log.csv -o new --checkpoint saved/state");
    CHECK(get_modes(workspace,
                    "out/alerts.jsonl out/report.html new new/alerts.jsonl saved "
                    "saved/state") == "600 600 700 600 700 600\n");
}

TEST_CASE("a run publishes nothing while another holds the output directory's lock") {
    const Workspace workspace;
    workspace.write_text("log.csv", two_event_log);
    const CommandResult run = workspace.run_checked(R"(mkdir out; exec 9<out; flock 9
knockon run convert log.csv -o out 2>messages.txt 9<&- &
timeout 20 bash -c 'until grep -qs "waiting for" messages.txt; do sleep 0.01; done'
ls -A out; echo unlock; flock -u 9; wait $!; ls -A out)");
    CHECK(run.stdout_text == "unlock\nlog.csv\nlog.xes\n");
}

TEST_CASE("a failed write to standard output fails the command") {
    const std::string command = GENERATE("analyze log.csv", "run profile log.csv", "reference");
    const Workspace workspace;
    workspace.write_text("log.csv", two_event_log);
    const CommandResult run = workspace.run_shell("knockon " + command + " >/dev/full");
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("cannot write to"));
}

TEST_CASE("analyze copies no attribute into outliers.json and cascades.json unless asked") {
    const Workspace workspace;
    workspace.run_checked("knockon run simulate -o . --set log.cases=2000");
    workspace.run_checked("knockon analyze log.csv --no-pictures -o plain");
    workspace.run_checked(
        "knockon analyze log.csv --no-pictures -o all --set outliers_json.columns=all "
        "--set cascades_json.columns=all");
    for (const std::string name : {"/outliers.json", "/cascades.json"}) {
        CHECK(workspace.read_text("all" + name).contains("\"resource\""));
        CHECK(!workspace.read_text("plain" + name).contains("\"resource\""));
    }
}

}  // namespace
}  // namespace knockon::test
