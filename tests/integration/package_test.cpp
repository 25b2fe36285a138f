#include <ranges>

#include "sdk/plugin_workspace.hpp"

namespace knockon::test {
namespace {

void make_package(const Workspace& workspace, std::string_view generator) {
    workspace.run_checked(
        fmt::format("cpack --config '{}/CPackConfig.cmake' -G {} -B \"$PWD/packages\"",
                    get_build_directory().string(), generator));
}

void check_shipped_pipelines(const Workspace& workspace, std::string_view root) {
    const std::string loaded =
        workspace
            .run_checked(
                fmt::format("'{}/bin/knockon' run perrcas log.csv -v --set outliers.threshold=1.5 "
                            "--set outliers.warmup=2 --set patterns.min_points=2",
                            root))
            .stderr_text;
    CHECK_THAT(loaded,
               contains_substring(fmt::format("{}/lib/knockon/plugins/log_readers.so", root)));
    CHECK_THAT(loaded, !contains_substring(get_build_directory().string()) &&
                           !contains_substring("rejected"));
    CHECK(workspace.read_json("knockon-out/patterns.json").size() == 1);
    workspace.run_checked(fmt::format("'{}/bin/knockon' analyze log.csv", root));
}

/// The loader must take the C++ runtime from `root`, for the program and a third-party `plugin`.
/// Without its cache, the loader sees only the libraries of a plain Debian 12.
void check_runtime_resolution(const Workspace& workspace, std::string_view root,
                              std::string_view plugin) {
    const CommandResult loader = workspace.run_checked(fmt::format(
        R"(/lib64/ld-linux-x86-64.so.2 --inhibit-cache --list '{0}/bin/knockon'
           LD_DEBUG=libs '{0}/bin/knockon' list --plugin-dir '{1}' 2>&1 |
               grep 'calling init:' >&2)",
        root, std::filesystem::path{plugin}.parent_path().string()));
    CHECK_THAT(loader.stderr_text, contains_substring(std::string{plugin}));
    for (const char* library : {"libstdc++.so.6", "libgcc_s.so.1"}) {
        const std::string bundled = fmt::format("{}/bin/../lib/knockon/{}", root, library);
        CHECK_THAT(loader.stdout_text, contains_substring(bundled));
        for (const auto line : std::views::split(loader.stderr_text, '\n')) {
            const std::string text{std::string_view{line}};
            if (text.contains(library)) CHECK_THAT(text, contains_substring(bundled));
        }
    }
}

/// A package has no Apache Arrow, and names the program that installs it.
void check_arrow_instructions(const Workspace& workspace, std::string_view root) {
    CHECK(workspace.has_file(fmt::format("{}/bin/knockon-install-arrow", root)));
    CHECK_FALSE(workspace.has_file(fmt::format("{}/lib/knockon/arrow", root)));
    workspace.write_text("log.parquet", "PAR1\x15");
    for (const char* arguments : {"analyze log.parquet", "describe parquet_sink"}) {
        CHECK_THAT(
            workspace.run_shell(fmt::format("'{}/bin/knockon' {}", root, arguments)).stderr_text,
            contains_substring("run knockon-install-arrow"));
    }
}

void check_examples(const PluginWorkspace& fixture) {
    const Workspace& workspace = fixture.workspace;
    workspace.run_checked(R"(set -e
        cmake -S 'moved here/share/knockon/examples' -B examples -DCMAKE_BUILD_TYPE=None \
            -DCMAKE_PREFIX_PATH="$PWD/moved here"
        cmake --build examples
        ctest --test-dir examples --output-on-failure --no-tests=error
        cp examples/*.so plugins
        knockon run perrcas log.csv --plugin-dir plugins --set outliers.type=deadline_detector \
            --set cascades.rule.type=same_team --set cascades.rule.column=resource
        echo 8,Check,2024-05-01T09:00:00Z,Office >>log.csv)");
    CHECK(workspace.read_json("knockon-out/cascades.json").size() == 2);
    CHECK(std::ranges::count(workspace.read_text("sdk/examples/same_team.cpp"), '\n') < 40);

    REQUIRE(fixture.run_stage("rework_finder").exit_code == 0);
    CHECK(workspace.read_json("out/rows.json") ==
          Json::parse(R"([{"case": "8", "repeats": [{"activity": "Check", "times": 2}]}])"));
}

}  // namespace

TEST_CASE("the tarball is relocatable") {
    const PluginWorkspace fixture;
    make_package(fixture.workspace, "TGZ");
    fixture.workspace.run_checked("tar -xf packages/*.tar.gz && mv knockon-* 'moved here'");
    check_shipped_pipelines(fixture.workspace, "moved here");
    CHECK(fixture.scaffold_and_run("moved here/bin/knockon", "stage", "counts.json").size() == 3);
    check_runtime_resolution(fixture.workspace, "moved here", "mine/build/mine.so");
    check_arrow_instructions(fixture.workspace, "moved here");
    check_examples(fixture);
}

TEST_CASE("the .deb works, and depends on the package of every library that it links") {
    const PluginWorkspace fixture;
    const Workspace& workspace = fixture.workspace;
    if (workspace.run_shell("command -v dpkg-shlibdeps").exit_code != 0) {
        report_missing_prerequisite("the .deb needs dpkg-dev");
        return;
    }
    make_package(workspace, "DEB");
    workspace.run_checked("dpkg-deb -x packages/*.deb root");
    check_shipped_pipelines(workspace, "root/usr");
    CHECK(fixture.scaffold_and_run("root/usr/bin/knockon", "detector", "outliers.json").size() ==
          4);
    check_runtime_resolution(workspace, "root/usr", "mine/build/mine.so");
    check_arrow_instructions(workspace, "root/usr");
    CHECK(workspace.has_file("root/usr/share/man/man1/knockon.1.gz"));
    CHECK(workspace.has_file("root/usr/share/bash-completion/completions/knockon"));

    const CommandResult undeclared = workspace.run_checked(R"sh(set -e -o pipefail
        dpkg-deb -f packages/*.deb Depends | tr , '\n' | awk '{print $1}' | sort >declared
        readelf -d root/usr/bin/knockon root/usr/lib/knockon/plugins/*.so |
            sed -nE 's|.*NEEDED.*\[(.*)\]|*/\1|p' | sort -u |
            grep -vE '/knockon-lib(arrow|parquet)\.so' |
            grep -vFf <(ls root/usr/lib/knockon) | xargs dpkg -S | cut -d: -f1 |
            grep -vE -e '-(dev|i386|cross)$' -e '^(lib32|diversion)' | sort -u >linked
        grep -q libc6 linked
        # A package may be named by a longer name that it provides.
        while read -r package; do grep -qF "$package" declared || echo "$package"; done <linked)sh");
    INFO(undeclared.stdout_text);
    CHECK(undeclared.stdout_text.empty());
}

TEST_CASE("the man page has every command and option") {
    const Workspace workspace;
    const std::string terms =
        workspace
            .run_checked(fmt::format(
                R"(gzip -dc '{}/share/man/man1/knockon.1.gz' | sed 's/\\-/-/g' | grep '^\\fB')",
                get_build_directory().string()))
            .stdout_text;
    CHECK_THAT(terms, contains_substring("knockon run PIPELINE [LOG...]\\fR") &&
                          contains_substring("-o, --output DIR\\fR"));
    const std::string entries =
        workspace.run_checked("knockon --help | grep -cE '^  (knockon |-)'").stdout_text;
    CHECK(std::ranges::count(terms, '\n') == std::stoi(entries));
}

TEST_CASE("bash completes commands, options, components and pipelines") {
    const Workspace workspace;
    workspace.write_text("period.toml", "");
    const auto get_completions = [&](std::string_view previous, std::string_view current) {
        return workspace
            .run_checked(fmt::format(
                "source '{}/framework/packaging/completion.bash'; COMP_CWORD={}; "
                "_knockon knockon '{}' '{}'; echo \"${{COMPREPLY[*]}}\"",
                get_source_directory().string(), previous == "knockon" ? 1 : 2, current, previous))
            .stdout_text;
    };
    CHECK(get_completions("knockon", "check") == "check-plugin\n");
    CHECK(get_completions("log.csv", "--ou") == "--output\n");
    CHECK(get_completions("describe", "zs") == "zscore_detector\n");
    CHECK(get_completions("run", "per") == "perrcas period.toml\n");
    CHECK(get_completions("--kind", "d") == "detector distance\n");
}

}  // namespace knockon::test
