#include <bitset>
#include <map>
#include <random>
#include <set>

#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

constexpr int day = 86'400;
constexpr int node_count = 4;
using EdgeSet = std::bitset<std::size_t{node_count} * node_count>;

Json make_graph_row(int id, EdgeSet edge_set) {
    Json graph{{"id", id}, {"nodes", Json::array()}, {"edges", Json::array()}};
    for (int node = 0; node < node_count; ++node) {
        graph["nodes"].push_back({{"from", std::to_string(node)}, {"to", "x"}, {"outliers", 1}});
    }
    for (int edge_index = 0; edge_index < node_count * node_count; ++edge_index) {
        if (!edge_set[edge_index]) continue;
        graph["edges"].push_back(
            {{"source", edge_index / node_count}, {"target", edge_index % node_count}});
    }
    return graph;
}

bool is_connected(EdgeSet edge_set) {
    unsigned reached = 0;
    unsigned all = 0;
    for (int step = 0; step < node_count * node_count * node_count; ++step) {
        const int edge_index = step % (node_count * node_count);
        const unsigned ends = 1U << edge_index / node_count | 1U << edge_index % node_count;
        if (!edge_set[edge_index]) continue;
        if (reached == 0 || (reached & ends) != 0) reached |= ends;
        all |= ends;
    }
    return all != 0 && reached == all;
}

TEST_CASE("frequent_subgraphs agrees with an exhaustive search of edge sets") {
    std::mt19937 random{GENERATE(1U, 2U, 3U)};
    std::vector<EdgeSet> graphs;
    Json rows = Json::array();
    for (int id = 1; id <= 10; ++id) {
        graphs.emplace_back(random());
        rows.push_back(make_graph_row(id, graphs.back()));
    }
    std::multimap<unsigned long, long> expected;
    for (unsigned long bits = 1; bits < 1U << node_count * node_count; ++bits) {
        const auto support = std::ranges::count_if(
            graphs, [&](EdgeSet graph) { return (graph.to_ulong() & bits) == bits; });
        if (support >= 3 && is_connected(bits)) expected.emplace(bits, support);
    }

    const Json run = run_stage("type = 'frequent_subgraphs'", "cascades", rows, {"patterns"});
    std::multimap<unsigned long, long> actual;
    for (const Json& pattern : run["patterns"]) {
        const auto get_node_index = [&](const Json& node) {
            return std::stoi(pattern["nodes"][node.get<int>()]["from"].get<std::string>());
        };
        EdgeSet edge_set;
        for (const Json& edge : pattern["edges"]) {
            edge_set.set(get_node_index(edge["source"]) * node_count +
                         get_node_index(edge["target"]));
        }
        actual.emplace(edge_set.to_ulong(), pattern["cascades"]);
    }
    CHECK(expected.size() > 30);
    CHECK(actual == expected);
}

TEST_CASE("frequent_subgraphs finds the minimum support that satisfies max_patterns") {
    // A chain of three edges has 6 connected subgraphs; two of its edges have 3.
    Json rows = Json::array();
    for (int id = 1; id <= 9; ++id) {
        rows.push_back(make_graph_row(id, id <= 5 ? 0b1000'0100'0010 : 0b0100'0010));
    }
    const auto run_search = [&](int limit) {
        return run_stage(fmt::format("type = 'frequent_subgraphs'\nmax_patterns = {}", limit),
                         "cascades", rows, {"patterns"});
    };
    CHECK(run_search(6)["patterns"].size() == 6);
    const Json raised = run_search(5);
    CHECK(raised["patterns"].size() == 3);
    CHECK_THAT(raised["summary"].get<std::string>(), contains_substring("min_support: 6,"));
    const Json none = run_search(2);
    CHECK(none["patterns"].empty());
    CHECK_THAT(none["summary"].get<std::string>(), contains_substring("part of every graph"));
}

TEST_CASE("frequent_subgraphs fails if min_support gives over max_patterns, and suggests a value") {
    const Workspace workspace;
    const CommandResult run = workspace.run_shell(
        "knockon run batch_baseline --no-pictures --set log.type=simulate --set log.cases=3000 "
        "--set patterns.max_patterns=2 --set patterns.min_support=3");
    CHECK(run.exit_code == 1);
    CHECK_THAT(run.stderr_text, contains_substring("more than 2 subgraphs") &&
                                    contains_substring("--set patterns.min_support"));
    CHECK_FALSE(workspace.has_file("knockon-out/patterns.json"));
}

TEST_CASE("batch_cascades links the groups of an interval that overlap and share an activity") {
    Json rows{make_segment_row("1", "BC", 0, 50),        make_segment_row("2", "BC", 90, 100),
              make_segment_row("3", "AB", 60, 70),       make_segment_row("4", "XY", 60, 70),
              make_segment_row("5", "CD", 101, 2 * day), make_segment_row("6", "DE", day, day + 5)};
    for (Json& row : rows) row["score"] = 6.0;
    const Json graphs = run_stage("type = 'batch_cascades'\ninterval = '1d'", "outliers", rows,
                                  {"cascades"})["cascades"];
    REQUIRE(graphs.size() == 2);
    CHECK(graphs[0]["nodes"].size() == 4);
    CHECK(graphs[0]["nodes"][0]["outliers"] == 2);
    CHECK(get_segment_name(graphs[0]["nodes"][1]) == "AB");
    CHECK(graphs[0]["edges"] == Json::parse(R"([{"source": 0, "target": 1}])"));
    CHECK(graphs[1]["edges"].empty());
}

TEST_CASE("load_detector detects an arrival burst in a segment, and a queue at a resource") {
    Json rows = Json::array();
    const auto add = [&](const std::string& segment, int start, int end, const char* resource) {
        rows.push_back(make_segment_row(std::to_string(rows.size()), segment, start, end));
        rows.back()["resource"] = resource;
    };
    for (int day_start = 0; day_start < 30 * day; day_start += day) {
        for (int index = 0; index < (day_start == 10 * day ? 40 : 5); ++index) {
            add("AB", day_start + index, day_start + 100, index % 2 == 0 ? "ann" : "amy");
            const bool is_blocked = day_start >= 20 * day && day_start <= 24 * day;
            if (index < 5)
                add("CD", day_start + index, (is_blocked ? 24 * day : day_start) + 100, "bob");
        }
    }
    const auto count_outliers = [&](const std::string& by) {
        const Json run =
            run_stage("type = 'load_detector'\nby = " + by, "segments", rows, {"outliers"});
        std::map<std::string, int> counts;
        for (const Json& row : run["outliers"]) {
            ++counts[get_segment_name(row) + row["start"].get<std::string>().substr(8, 2)];
        }
        return counts;
    };
    using Counts = std::map<std::string, int>;
    CHECK(count_outliers("'segment'") == Counts{{"AB11", 40}});
    CHECK(count_outliers("'resource'") == Counts{{"AB11", 40}, {"CD24", 5}, {"CD25", 5}});
}

}  // namespace
}  // namespace knockon::test
