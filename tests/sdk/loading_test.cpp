#include "plugin_workspace.hpp"

namespace knockon::test {

TEST_CASE("an unusable library is reported with its cause and does not affect other pipelines") {
    const PluginWorkspace fixture;
    std::string cause;
    SECTION("another ABI version") {
        fixture.build_faulty_plugin("-DABI_VERSION=2");
        cause = "built for ABI version 2, and this knockon has version 1";
    }
    SECTION("no entry point") {
        fixture.build_faulty_plugin("-Dknockon_plugin=misspelt");
        cause = "does not export the symbol knockon_plugin";
    }
    SECTION("a missing symbol") {
        fixture.build_faulty_plugin("-DUNDEFINED_SYMBOL");
        cause = "undefined symbol: defined_elsewhere";
    }
    SECTION("a missing library") {
        fixture.workspace.run_checked("cc -shared -xc /dev/null -o libgone.so");
        fixture.build_faulty_plugin("-Wl,--no-as-needed -L. -lgone");
        cause = "libgone.so: cannot open shared object file";
    }
    SECTION("no library at all") {
        fixture.workspace.run_checked("cp log.csv plugins/faulty.so");
        cause = "invalid ELF header";
    }
    const CommandResult used = fixture.run_stage("forgets");
    CHECK(used.exit_code == 2);
    const CommandResult checked =
        fixture.workspace.run_shell("knockon check-plugin plugins/faulty.so");
    CHECK(checked.exit_code == 1);
    for (const std::string& message :
         {used.stderr_text, checked.stdout_text,
          fixture.workspace.run_checked("knockon list --plugin-dir plugins").stdout_text}) {
        CHECK_THAT(message, contains_substring("plugins/faulty.so") && contains_substring(cause));
    }
    CHECK(fixture.run_stage("segmenter").exit_code == 0);
}

TEST_CASE("a name that two libraries use stops only the pipelines that use it") {
    const PluginWorkspace fixture;
    fixture.build_faulty_plugin("-DDUPLICATE");
    const CommandResult used = fixture.run_stage("segmenter");
    CHECK(used.exit_code == 2);
    for (const std::string& message :
         {used.stderr_text,
          fixture.workspace.run_shell("knockon check-plugin plugins/faulty.so --time-limit 1s")
              .stdout_text,
          fixture.workspace.run_checked("knockon list --plugin-dir plugins").stdout_text}) {
        CHECK_THAT(message, contains_substring("two components are called \"segmenter\"") &&
                                contains_substring("plugins/faulty.so") &&
                                contains_substring("plugins/segmenter.so"));
    }
    CHECK(fixture.run_stage("forgets").exit_code == 0);
}

TEST_CASE("a malformed batch or a crash ends the run with the library's name") {
    const PluginWorkspace fixture;
    fixture.build_faulty_plugin();
    const CommandResult malformed = fixture.run_stage("malformed");
    CHECK(malformed.exit_code == 1);
    CHECK_THAT(malformed.stderr_text,
               contains_substring("faulty.so emitted a malformed batch: column \"count\""));
    const CommandResult crashed = fixture.run_stage("crashes");
    CHECK(crashed.exit_code == 1);
    CHECK_THAT(crashed.stderr_text,
               contains_substring("crashed in") && contains_substring("faulty.so"));
    CHECK_FALSE(fixture.workspace.has_file("out"));
}

TEST_CASE("a plugin built against the first ABI header loads and runs") {
    const PluginWorkspace fixture;
    fixture.workspace.run_checked(R"(set -e
        cc -std=c99 -pedantic -Wall -Wextra -Werror -shared -fPIC -Ifixtures/abi_v1 \
            sdk/examples/deadline_detector.c -o plugins/deadline.so
        knockon check-plugin plugins/deadline.so
        knockon run perrcas log.csv --plugin-dir plugins --set outliers.type=deadline_detector)");
    const Json outliers = fixture.workspace.read_json("knockon-out/outliers.json");
    REQUIRE(outliers.size() == 4);
    CHECK(outliers[0]["case"] == "4");
    CHECK(outliers[0]["score"] == 30.0 / 24);
}

TEST_CASE("a plugin built by clang with libc++ runs, and its exceptions stop at the boundary") {
    const PluginWorkspace fixture;
    if (fixture.workspace.run_shell("clang++-22 -stdlib=libc++ -xc++ -E - <<<'#include <version>'")
            .exit_code != 0) {
        report_missing_prerequisite("clang++-22 with libc++ is not installed");
        return;
    }
    fixture.workspace.run_checked(R"(set -e
        clang++-22 -std=c++20 -stdlib=libc++ -Wall -Wextra -Wno-missing-field-initializers -Werror \
            -shared -fPIC -Wl,--version-script=sdk/cmake/exports.map,-z,defs -Isdk/include \
            fixtures/plugins/other_toolchain.cpp -o plugins/other.so
        knockon check-plugin plugins/other.so)");
    REQUIRE(fixture.run_stage("labeller").exit_code == 0);
    CHECK(fixture.workspace.read_json("out/rows.json").back() ==
          Json{{"case", "8"}, {"label", "a label too long to lie within its string"}, {"n", 8}});

    const CommandResult failed = fixture.run_stage("labeller", "--set stage.refuse=3");
    CHECK(failed.exit_code == 1);
    CHECK(failed.stderr_text == "knockon: stage \"stage\": case 3\n");
    const CommandResult refused = fixture.run_stage("labeller", "--set stage.labels=[]");
    CHECK(refused.exit_code == 2);
    CHECK_THAT(refused.stderr_text, contains_substring("give at least one"));
}

}  // namespace knockon::test
