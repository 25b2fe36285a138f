#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

constexpr const char* only_2018 =
    "--set year.type=case_filter --set year.inputs=log --set segments.inputs=year "
    "--set year.from=2018-01-01 --set year.to=2019-01-01 ";

TEST_CASE("perrcas gives the expected counts on public logs") {
    using Counts = std::vector<std::size_t>;
    const auto [name, flags, counts] = GENERATE(table<std::string, std::string, Counts>({
        {"PermitLog", "", {7065, 79516, 446, 52, 79, 7}},
        {"PermitLog", only_2018, {5584, 65074, 357, 41, 49, 6}},
        {"PermitLog",
         only_2018 + std::string{"--set outliers.warmup=2"},
         {5584, 65074, 529, 52, 49, 3}},
        {"RequestForPayment", "", {6886, 29910, 169, 15, 35, 3}},
        {"Helpdesk", "", {4580, 16768, 64, 11, 30, 1}},
    }));
    const auto log = find_shared_file("data/logs/" + name + ".xes.gz");
    if (!log) return;
    const Workspace workspace;
    const CommandResult run = workspace.run_checked(
        fmt::format("knockon run perrcas {} -o . --no-pictures {}", log->string(), flags));
    CHECK_THAT(run.stderr_text,
               contains_substring(fmt::format("{} {:>12} segments", fmt::group_digits(counts[0]),
                                              fmt::group_digits(counts[1]))));
    CHECK(workspace.read_json("outliers.json").size() == counts[2]);
    CHECK(workspace.read_json("cascades.json").size() == counts[3]);
    CHECK_THAT(run.stderr_text, contains_substring(fmt::format("; {} standalone", counts[4])));
    CHECK(workspace.read_json("patterns.json").size() == counts[5]);
}

TEST_CASE("outputs are byte-identical at any thread count, batch size and memory limit") {
    const Workspace workspace;
    workspace.run_checked(
        "knockon run simulate -o . --set log.cases=3000 --set log.redundant_events=0.01");
    workspace.run_checked("knockon run convert log.csv -o both");
    const std::string pipeline = GENERATE("perrcas", "clean_perrcas");
    const std::string run = "knockon run " + pipeline;
    workspace.run_checked(run + " log.csv -o default");
    REQUIRE(!workspace.read_json("default/cascades.json").empty());
    CHECK_THAT(workspace.read_text("default/patterns.svg"), contains_substring("<svg"));

    workspace.run_checked(run +
                          " log.csv -o small --threads 1 --batch-size 3 && diff -r default small");
    workspace.run_checked(run +
                          " log.csv -o large --threads 5 --batch-size 100000 --memory-limit 1M");
    workspace.run_checked("diff -r default large");
    workspace.run_checked(run + " both/log.xes -o xes --threads 3 --no-pictures");
    workspace.run_checked("for file in xes/*; do cmp $file default/${file#xes/} || exit; done");
}

}  // namespace
}  // namespace knockon::test
