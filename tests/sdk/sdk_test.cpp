#include <knockon/testing_json.hpp>

#include "plugin_workspace.hpp"

namespace knockon::test {

TEST_CASE("a scaffolded plugin finds the build tree that made it") {
    const Json patterns = PluginWorkspace{}.scaffold_and_run(
        (get_build_directory() / "bin/knockon").string(), "distance", "patterns.json");
    REQUIRE(patterns.size() == 1);
    CHECK(patterns[0]["cascades"] == 2);
}

TEST_CASE("new-plugin rejects invalid names and kinds, and writes nothing") {
    const Workspace workspace;
    workspace.write_text("taken/notes", "mine");
    const std::pair<const char*, const char*> invalid_cases[] = {
        {"taken", "taken exists already"},
        {"a/b", "cannot name a component"},
        {"''", "cannot name a component"},
        {"test", "CMake reserves"},
        {"dbscan", "has a component called \"dbscan\""},
        {"mine --kind rules", "did you mean \"rule\"?"},
    };
    for (const auto& [arguments, message] : invalid_cases) {
        const CommandResult result =
            workspace.run_shell(fmt::format("knockon new-plugin {}", arguments));
        CHECK(result.exit_code == 2);
        CHECK_THAT(result.stderr_text, contains_substring(message));
    }
    CHECK(workspace.run_checked("find . -mindepth 1").stdout_text == "./taken\n./taken/notes\n");
}

TEST_CASE("each typical mistake is one compile error that says what to write") {
    const PluginWorkspace fixture;
    const std::string errors =
        fixture.workspace
            .run_checked(
                "c++ -std=c++20 -fsyntax-only -Isdk/include fixtures/plugins/mistakes.cpp 2>&1 | "
                "grep 'error:'")
            .stdout_text;
    const char* advice[] = {
        "`knockon::Verdict judge(knockon::Outlier outlier, knockon::Node node) const`",
        "`void declare(knockon::OptionList& list)`",
        "needs a public constructor that takes `const Options&`",
        "an option cannot have this type",
        "`std::optional<knockon::Anomaly> score(const knockon::Wait& wait)`",
        "`void state(knockon::Archive&)`",
        "`double between(knockon::Graph a, knockon::Graph b) const`",
        "`static void ports(knockon::Ports& ports)`",
        "`void process(const knockon::Batch&)`",
        "`void finish()`",
    };
    for (const char* each : advice) CHECK_THAT(errors, contains_substring(each));
    INFO(errors);
    CHECK(std::ranges::count(errors, '\n') == std::ssize(advice));
}

TEST_CASE("the SDK's headers compile as C++20, and abi.h as C99") {
    PluginWorkspace{}.workspace.run_checked(R"(set -e
        flags='-fsyntax-only -Wall -Wextra -Wno-missing-field-initializers -Werror -Isdk/include'
        cc -std=c99 -pedantic $flags -xc - <<<'#include <knockon/abi.h>'
        printf '#include "%s"\n' sdk/include/knockon/*.hpp |
            c++ -std=c++20 $flags -DKNOCKON_PROGRAM='""' -DKNOCKON_PLUGIN_FOLDER='""' -xc++ -)");
}

TEST_CASE("testing::Json parses json_sink's output") {
    const testing::Json rows{R"([
{"a":"x\",]}:\\","b":[{"c":-1.5e2},{}],"d":"b"},
{"e":"line\nbell\u0007"}
]
)"};
    REQUIRE(rows.size() == 2);
    CHECK(rows[0]["a"].text() == "x\",]}:\\");
    CHECK(rows[0]["b"].size() == 2);
    CHECK(rows[0]["b"][0]["c"].number() == -150);
    CHECK(rows[1]["e"].text() == "line\nbell\a");
    CHECK_FALSE(rows[0].has("c"));
    CHECK_THROWS_WITH(rows[1]["a"], contains_substring("there is no \"a\""));
    CHECK_THROWS_WITH(rows[0]["b"][2], contains_substring("there is no item 2 in [{"));
    CHECK(testing::Json{"[]\n"}.size() == 0);
}

}  // namespace knockon::test
