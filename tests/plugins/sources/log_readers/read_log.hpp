// Reads a log with the built program.
#pragma once

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {

/// Runs log_reader on `file` into log.json, which has every attribute.
inline CommandResult run_reader(const Workspace& workspace, std::string_view file,
                                std::string_view flags = "") {
    workspace.write_text("read.toml", R"(
        [stages.log]
        type = "log_reader"
        [stages.out]
        type = "json_sink"
        inputs = ["log"]
        path = "log.json")");
    return workspace.run_shell(fmt::format("knockon run read.toml '{}' -o . {}", file, flags));
}

struct ReadResult {
    CommandResult run;
    Json traces;

    /// "case activity time" for each event.
    std::vector<std::string> format_events() const {
        std::vector<std::string> lines;
        for (const Json& trace : traces) {
            for (const Json& event : trace.at("events")) {
                lines.push_back(fmt::format("{} {} {}", trace.at("case").get<std::string>(),
                                            event.at("activity").get<std::string>(),
                                            event.value("time", "-")));
            }
        }
        return lines;
    }
};

inline ReadResult try_read_log(std::string_view name, std::string_view text,
                               std::string_view flags = "") {
    const Workspace workspace;
    workspace.write_text(name, text);
    CommandResult run = run_reader(workspace, name, flags);
    Json traces = run.exit_code == 0 ? workspace.read_json("log.json") : Json{};
    return {std::move(run), std::move(traces)};
}

/// Fails the test unless the log can be read.
inline ReadResult read_log(std::string_view name, std::string_view text,
                           std::string_view flags = "") {
    ReadResult result = try_read_log(name, text, flags);
    INFO(result.run.stderr_text);
    REQUIRE(result.run.exit_code == 0);
    return result;
}

/// The standard error of a run that must exit with `status`.
inline std::string get_read_error(std::string_view name, std::string_view text,
                                  std::string_view flags = "", int status = 1) {
    const ReadResult result = try_read_log(name, text, flags);
    INFO(result.run.stderr_text);
    CHECK(result.run.exit_code == status);
    return result.run.stderr_text;
}

using Lines = std::vector<std::string>;

}  // namespace knockon::test
