// Two-stage pipelines for the tests of sinks.
#pragma once

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {

/// Writes rows.toml, a pipeline that passes the JSON `rows` to `sink`, which writes `path`.
inline void write_sink_pipeline(const Workspace& workspace, std::string_view type,
                                std::string_view rows, std::string_view sink,
                                std::string_view path) {
    workspace.write_text("rows.json", rows);
    workspace.write_text("rows.toml", fmt::format(R"(
[stages.log]
type = "rows_source"
data_type = "{}"
path = "rows.json"

[stages.out]
type = "{}"
inputs = ["log"]
path = "{}"
)",
                                                  type, sink, path));
}

/// Returns the output of `sink` for `rows`, and checks that it does not depend on the batch size.
inline std::string run_sink(std::string_view type, std::string_view rows, std::string_view sink,
                            std::string_view path, std::string_view flags = "") {
    const Workspace workspace;
    write_sink_pipeline(workspace, type, rows, sink, path);
    workspace.run_checked(fmt::format("knockon run rows.toml -o . {}", flags));
    workspace.run_checked(fmt::format("knockon run rows.toml -o single --batch-size 1 {}", flags));
    CHECK(workspace.read_text(path) == workspace.read_text(fmt::format("single/{}", path)));
    return workspace.read_text(path);
}

}  // namespace knockon::test
