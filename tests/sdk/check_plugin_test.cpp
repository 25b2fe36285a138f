#include <map>
#include <sstream>

#include "plugin_workspace.hpp"

namespace knockon::test {
namespace {

/// Returns the lines of `report` that start with `check_status`, keyed by their heading.
std::map<std::string, std::string> filter_report_lines(const std::string& report,
                                                       const std::string& check_status) {
    std::map<std::string, std::string> found;
    std::istringstream lines{report};
    std::string heading;
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(' ')) heading = line;
        if (line.starts_with("  " + check_status)) found[heading] += line + '\n';
    }
    return found;
}

std::string format_check_command(std::string_view plugin) {
    return fmt::format("knockon check-plugin '{}/lib/knockon/plugins/{}.so' ",
                       get_build_directory().string(), plugin);
}

}  // namespace

TEST_CASE("every built-in plugin passes check-plugin") {
    const Workspace workspace;
    std::size_t checked = 0;
    for (const auto& entry :
         std::filesystem::directory_iterator{get_build_directory() / "lib/knockon/plugins"}) {
        if (entry.path().extension() != ".so") continue;
        const std::string name = entry.path().stem();
        const CommandResult result = workspace.run_shell(
            format_check_command(name) + (name == "simulator" ? "--set simulate.cases=2000" : ""));
        INFO(result.stdout_text << result.stderr_text);
        CHECK(result.exit_code == 0);
        ++checked;
    }
    CHECK(checked >= 10);
    CHECK(is_empty(workspace.get_path()));
}

TEST_CASE(
    "check-plugin skips a component with unset required options, and checks it once they are set") {
    const PluginWorkspace fixture;
    const std::string bare =
        fixture.workspace.run_checked(format_check_command("log_readers")).stdout_text;
    CHECK_THAT(filter_report_lines(bare, "not checked")["csv_reader"],
               contains_substring("--set csv_reader.path="));

    const std::string readers =
        fixture.workspace
            .run_checked(format_check_command("log_readers") + "--set csv_reader.path=log.csv")
            .stdout_text;
    CHECK_THAT(filter_report_lines(readers, "ok")["csv_reader"], contains_substring("batch sizes"));

    const std::string sinks =
        fixture.workspace
            .run_checked(format_check_command("files") + "--set json_sink.path=rows.jsonl")
            .stdout_text;
    CHECK_THAT(filter_report_lines(sinks, "ok")["json_sink"],
               contains_substring("save and restore"));

    const CommandResult misspelt = fixture.workspace.run_shell(format_check_command("log_readers") +
                                                               "--set csv_raeder.path=x");
    CHECK(misspelt.exit_code == 2);
    CHECK_THAT(misspelt.stderr_text, contains_substring("did you mean \"csv_reader\"?"));
}

TEST_CASE("check-plugin reports each component's contract violation") {
    const PluginWorkspace fixture;
    fixture.build_faulty_plugin("-DSTRAY_EXPORT");
    const CommandResult result =
        fixture.workspace.run_shell("knockon check-plugin plugins/faulty.so --time-limit 2s");
    CHECK(result.exit_code == 1);
    auto failures = filter_report_lines(result.stdout_text, "FAILED");
    const std::pair<const char*, const char*> expected[] = {
        {"plugins/faulty.so", "exports: 1 more than knockon_plugin, such as stray_counter"},
        {"crashes", "batch sizes: it crashed (Aborted)"},
        {"hangs", "batch sizes: it timed out after 2 s"},
        {"quits", "it exited with status 0"},
        {"malformed", "emitted a malformed batch"},
        {"needs_rows", "empty input: on log: no rows"},
        {"counts_batches", "--batch-size 7 --threads 3, line 1 of output \"count\" changes"},
        {"forgets", "save and restore: on log: when resumed after pull 1"},
        {"undocumented", "help: there is none for option \"depth\""},
        {"blind_index", "judge() relates them, but keys() does not reach the node"},
        {"lopsided", "it is not symmetric"},
        {"lopsided", "fewer nodes than least_shared() promises"},
    };
    for (const auto& [component, fault] : expected)
        CHECK_THAT(failures[component], contains_substring(fault));
    CHECK_THAT(filter_report_lines(result.stdout_text, "ok")["forgets"],
               contains_substring("batch sizes"));
    CHECK_THAT(result.stdout_text, contains_substring("from {count=120}"));
    CHECK_THAT(result.stdout_text,
               contains_substring("its last line on standard error: this cannot happen\n"));
}

TEST_CASE("check-plugin survives a library that crashes as it is loaded") {
    const PluginWorkspace fixture;
    fixture.build_faulty_plugin("-DCRASH_ON_LOAD");
    const CommandResult result =
        fixture.workspace.run_shell("knockon check-plugin plugins/faulty.so");
    CHECK(result.exit_code == 1);
    CHECK_THAT(result.stdout_text, contains_substring("loading: it crashed"));
}

}  // namespace knockon::test
