#pragma once

#include <fmt/core.h>

#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {

/// A workspace with `log.csv`, and symbolic links to `sdk` and to this directory as `fixtures`.
class PluginWorkspace final {
public:
    PluginWorkspace() {
        create_directory_symlink(get_source_directory() / "sdk", workspace.get_path("sdk"));
        create_directory_symlink(get_source_directory() / "tests/sdk",
                                 workspace.get_path("fixtures"));
        workspace.run_checked("cp sdk/templates/common/example.csv log.csv; mkdir plugins");
    }

    /// Builds plugins/faulty.so.
    void build_faulty_plugin(std::string_view flags = "") const {
        workspace.run_checked(
            fmt::format("cc -shared -fPIC -fvisibility=hidden -Isdk/include "
                        "fixtures/plugins/faulty.c -o plugins/faulty.so {}",
                        flags));
    }

    /// Runs the log through one stage, with `--set stage.OPTION=…` in `flags`, into out/rows.json.
    CommandResult run_stage(std::string_view type, std::string_view flags = "") const {
        workspace.write_text("stage.toml", fmt::format(R"([stages]
            log = {{ type = "log_reader", path = "log.csv" }}
            stage = {{ type = "{}", inputs = ["log"] }}
            rows = {{ type = "json_sink", inputs = ["stage"], path = "rows.json" }})",
                                                       type));
        return workspace.run_shell(
            fmt::format("knockon run stage.toml -o out --plugin-dir plugins {}", flags));
    }

    /// Scaffolds, builds, tests and runs a plugin, with a program that is not on the PATH.
    Json scaffold_and_run(std::string_view program, std::string_view kind,
                          std::string_view result) const {
        workspace.run_checked(fmt::format(R"(set -e
            PATH=${{PATH#*:}}
            program=$(realpath '{}')
            "$program" new-plugin mine --kind {}
            cd mine
            cmake -B build -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror'
            grep -F "knockon_DIR:PATH=${{program%/bin/knockon}}/lib/" build/CMakeCache.txt
            cmake --build build
            ctest --test-dir build --output-on-failure --no-tests=error
            "$program" run pipeline.toml --plugin-dir build)",
                                          program, kind));
        return workspace.read_json(fmt::format("mine/knockon-out/{}", result));
    }

    Workspace workspace;
};

}  // namespace knockon::test
