#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

std::string format_run_command(const std::string& flags = "") {
    return "knockon run p.toml --plugin-dir " + (get_build_directory() / "tests/probes").string() +
           ' ' + flags;
}

constexpr const char* two_sinks = R"([stages]
source = { type = "numbers", count = 50000 }
a = { type = "json_sink", inputs = ["source"], path = "a.json" }
b = { type = "csv_sink", inputs = ["source"], path = "b.csv" }
)";

TEST_CASE("one output feeds one-pass and two-pass stages, in memory or from disk") {
    const Workspace workspace;
    workspace.write_text("p.toml", R"([stages]
twice = { type = "call_recorder", inputs = ["source"], passes = 2 }
once = { type = "call_recorder", inputs = ["source"], passes = 1 }
never = { type = "call_recorder", inputs = ["source"] }
source = { type = "numbers", count = 100000 }
)");
    const std::string flags = GENERATE("", "--batch-size 777", "--memory-limit 1M");
    CHECK(workspace.run_checked(format_run_command(flags)).stdout_text ==
          "twice observe:5000050000 observed observe:5000050000 observed process:5000050000\n"
          "once observe:5000050000 observed process:5000050000\n"
          "never process:5000050000\n");
}

TEST_CASE("a failed spill reports the directory and leaves no file") {
    const Workspace workspace;
    workspace.write_text("p.toml", R"([stages]
source = { type = "numbers", count = 100000 }
once = { type = "call_recorder", inputs = ["source"], passes = 1 }
)");
    const auto [setting, cause] = GENERATE(table<std::string, std::string>({
        {"TMPDIR=missing ", "in missing (TMPDIR sets the directory): No such file"},
        {"ulimit -f 64; TMPDIR=. ", "in . (TMPDIR sets the directory): File too large"},
    }));
    const CommandResult run =
        workspace.run_shell(setting + format_run_command("--memory-limit 1M"));
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("cannot write a temporary file " + cause));
    CHECK(workspace.run_checked("ls -A").stdout_text == "p.toml\n");
}

TEST_CASE("a priority input is delivered completely before the others") {
    const Workspace workspace;
    workspace.write_text("p.toml", R"([stages]
late = { type = "numbers", count = 4 }
early = { type = "numbers", count = 2 }
apart = { type = "call_recorder", inputs = ["late", "early"] }
same = { type = "call_recorder", inputs = ["late", "late"], passes = 1 }
)");
    CHECK(workspace.run_checked(format_run_command("--batch-size 1")).stdout_text ==
          "apart early:3 process:10\nsame early:10 observe:10 observed process:10\n");
}

TEST_CASE("a host call in the wrong phase fails the run and names the valid phases") {
    const auto [call, advice] = GENERATE(table<std::string, std::string>({
        {"emit", "emit only from start() on"},
        {"open_file", "open a file only from start() on"},
        {"wanted", "query its downstream needs only from plan() on"},
        {"connected", "query whether an output is connected only from plan() on"},
        {"need", "request a column only in its constructor or plan()"},
        {"observe_first", "request observation passes only in its constructor"},
    }));
    const Workspace workspace;
    workspace.write_text("p.toml", R"([stages]
source = { type = "numbers" }
odd = { type = "wrong_phase_caller", inputs = ["source"] }
)");
    const CommandResult run = workspace.run_shell(format_run_command("--set odd.call=" + call));
    CHECK(run.exit_code != 0);
    CHECK_THAT(run.stderr_text, contains_substring("stage \"odd\": a stage can " + advice));
}

TEST_CASE("a failed run leaves the output directory unchanged") {
    const auto [cause, message] = GENERATE(table<std::string, std::string>({
        {"--set source.then=throw", "knockon: stage \"source\": the numbers ran out\n"},
        {"--set source.then=crash", "stage \"source\" crashed in "},
        {"--set source.then=exit", "a plugin called exit() before the run was complete"},
        {"--set source.then=interrupt", "interrupted"},
        {"--set b.path=/dev/full", "cannot write /dev/full: No space left on device"},
    }));
    const Workspace workspace;
    workspace.write_text("p.toml", two_sinks);
    workspace.write_text("knockon-out/a.json", "earlier");
    const CommandResult run = workspace.run_shell(format_run_command(cause));
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring(message));
    CHECK(workspace.read_text("knockon-out/a.json") == "earlier");
    CHECK(workspace.run_checked("ls -A knockon-out").stdout_text == "a.json\n");
}

// A sanitizer reports this itself.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
TEST_CASE("a stack overflow is reported with the stage name") {
    const Workspace workspace;
    workspace.write_text("p.toml", two_sinks);
    const CommandResult run =
        workspace.run_shell("ulimit -s 1024; " + format_run_command("--set source.then=recurse"));
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("stage \"source\" crashed in "));
}
#endif

TEST_CASE("exceeding the file size limit fails the run and creates no directory") {
    const Workspace workspace;
    workspace.write_text("p.toml", two_sinks);
    const CommandResult run = workspace.run_shell("ulimit -f 16; " + format_run_command());
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("File too large"));
    CHECK(!workspace.has_file("knockon-out"));
}

TEST_CASE("an output file inherits the permissions of the file it replaces") {
    const Workspace workspace;
    workspace.write_text("p.toml", two_sinks);
    workspace.write_text("knockon-out/a.json", "earlier");
    workspace.run_checked("chmod 600 knockon-out/a.json; " + format_run_command());
    CHECK(workspace.read_json("knockon-out/a.json").size() == 50000);
    CHECK(workspace.run_checked("stat -c %a knockon-out/a.json").stdout_text == "600\n");
}

TEST_CASE("a sink never overwrites an input, under any path") {
    const std::string log = "case,activity,time\n1,A,2021-01-01\n";
    const Workspace workspace;
    workspace.write_text("log.csv", log);
    const std::string command =
        GENERATE("knockon run convert log.csv -o .", "knockon run convert - -o . <log.csv",
                 "ln -s . here; knockon run convert log.csv -o here",
                 "knockon run convert log.csv -o missing/..");
    const CommandResult run = workspace.run_shell(command);
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text, contains_substring("an input of this run"));
    CHECK(workspace.read_text("log.csv") == log);
}

TEST_CASE("the summary lists row counts and written files; -q omits it") {
    const Workspace workspace;
    workspace.write_text("p.toml", two_sinks);
    const CommandResult run = workspace.run_checked(format_run_command("-o results"));
    CHECK_THAT(run.stderr_text, contains_substring("50,000 rows\n"));
    CHECK_THAT(run.stderr_text, contains_substring("wrote results/a.json\nwrote results/b.csv\n"));
    CHECK(run.stdout_text.empty());
    CHECK(workspace.run_checked(format_run_command("-q")).stderr_text.empty());
}

TEST_CASE("a counter's label affects only the summary, not sweep columns or checkpoints") {
    const Workspace workspace;
    workspace.write_text("p.toml", "stages.source.type = 'counting_source'");
    CHECK_THAT(workspace.run_checked(format_run_command()).stderr_text,
               contains_substring("    emitted_rows: 3\n"));

    workspace.run_checked("knockon sweep p.toml -o . --vary source.label=old,new --plugin-dir " +
                          (get_build_directory() / "tests/probes").string());
    CHECK(workspace.read_text("sweep.csv") ==
          "source.label,source.rows,source.emitted_rows\nold,3,3\nnew,3,3\n");

    const auto run_with_checkpoint = [&](const std::string& flags) {
        const std::string command =
            format_run_command("--checkpoint state --set source.unbounded=true " + flags);
        return workspace.run_checked(command).stderr_text;
    };
    run_with_checkpoint("");
    CHECK_THAT(run_with_checkpoint("--set source.label=old"), contains_substring("    old: 3\n"));
    CHECK_THAT(run_with_checkpoint("--set source.label=new --set source.count=5"),
               contains_substring("    new: 5\n") && !contains_substring("    old: "));
}

TEST_CASE("the current directory is not searched for plugins") {
    const Workspace workspace;
    workspace.write_text("p.toml", two_sinks);
    workspace.run_checked("cp " + (get_build_directory() / "tests/probes/probes.so").string() +
                          " .");
    CHECK(workspace.run_shell("KNOCKON_PLUGIN_PATH=: knockon validate p.toml").exit_code == 2);
    CHECK(workspace.run_shell("KNOCKON_PLUGIN_PATH=:$PWD knockon validate p.toml").exit_code == 0);
}

}  // namespace
}  // namespace knockon::test
