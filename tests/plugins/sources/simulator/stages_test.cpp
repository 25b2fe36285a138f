#include "graph/graph_match.hpp"
#include "support/catch.hpp"
#include "support/workspace.hpp"

namespace knockon::test {
namespace {

graph::LabelledGraph make_chain(std::string_view activities) {
    graph::SegmentGraph graph;
    for (std::uint32_t index = 0; index + 1 < activities.size(); ++index) {
        graph.nodes.push_back(
            {Symbol::from_id(activities[index]), Symbol::from_id(activities[index + 1])});
        if (index > 0) graph.edges.push_back({index - 1, index});
    }
    return graph::make_labelled_graph(graph);
}

TEST_CASE("F1 counts nodes and directed edges") {
    const auto partial = graph::compute_similarity(make_chain("ABC"), make_chain("ABCD"));
    CHECK(partial.node_f1 == Approx(2.0 * 2 / 5));
    CHECK(partial.f1 == Approx(2.0 * 3 / 8));
    CHECK(partial.mcs == Approx(2.0 / 3));

    graph::LabelledGraph reversed = make_chain("ABC");
    std::swap(reversed.edges[0].first, reversed.edges[0].second);
    CHECK(graph::compute_similarity(make_chain("ABC"), reversed).f1 == Approx(2.0 * 2 / 6));
}

TEST_CASE("graphs are matched one to one by descending F1, and unmatched graphs score 0") {
    const std::vector found{make_chain("ABC"), make_chain("ABCD")};
    const std::vector truth{make_chain("ABCD"), make_chain("XYZ")};
    const graph::GraphMatch match = graph::match_graphs(found, truth);
    REQUIRE(match.pairs.size() == 1);
    CHECK(match.pairs[0].left == 1);
    CHECK(match.mean.f1 == Approx(1.0 / 3));
    CHECK(graph::match_graphs({}, {}).mean.f1 == 1);
    CHECK(graph::match_graphs(found, {}).mean.f1 == 0);
}

TEST_CASE("any number of equal graphs are matched, and too many unequal ones are rejected") {
    const std::vector short_chains(4000, make_chain("ABC"));
    const std::vector long_chains(4000, make_chain("ABCD"));
    CHECK(graph::match_graphs(short_chains, short_chains).mean.f1 == 1);
    CHECK(graph::match_graphs(short_chains, long_chains, 10).pairs.size() == 10);
    CHECK_THROWS_WITH(graph::match_graphs(short_chains, long_chains),
                      contains_substring("10,000,000 pairs"));
}

TEST_CASE("a seed gives the same log on every platform, and different seeds differ") {
    const Workspace workspace;
    const auto compute_checksum = [&workspace](const std::string& seed) {
        return workspace
            .run_checked(
                "knockon run simulate -q -o . --set log.cases=300 --set log.seasonality=0.5 "
                "--set log.seed=" +
                seed + " && cksum < log.csv")
            .stdout_text;
    };
    CHECK(compute_checksum("1") == "1532992080 188095\n");
    CHECK(compute_checksum("2") != compute_checksum("1"));
}

TEST_CASE("the truth scores 1 against itself, and 0 for an empty set of patterns") {
    const Workspace workspace;
    workspace.write_text("score.toml", R"(
        stages.log = { type = "simulate", cases = 0 }
        stages.other = { type = "simulate", cases = 0 }
        stages.score = { type = "pattern_score", inputs = ["other.truth", "log.truth"] }
        stages.out = { type = "json_sink", inputs = ["score"], path = "score.json" })");
    workspace.run_checked("knockon run score.toml -o .");
    CHECK(workspace.read_json("score.json") ==
          Json::parse(R"([{"f1": 1, "node_f1": 1, "mcs": 1, "found": 3, "planted": 3}])"));
    workspace.run_checked("knockon run score.toml -o . --set other.cascades=[]");
    CHECK(workspace.read_json("score.json")[0]["f1"] == 0);
}

}  // namespace
}  // namespace knockon::test
