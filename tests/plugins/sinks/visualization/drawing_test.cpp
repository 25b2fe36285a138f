#include "excerpt.hpp"
#include "graph/dot_format.hpp"
#include "support/pipelines.hpp"

namespace knockon::test {
namespace {

/// Cascade number n is a chain of n nodes.
std::string make_chain_cascades(int count) {
    Json cascades = Json::array();
    for (int id = 1; id <= count; ++id) {
        Json cascade{{"id", id}};
        for (int node = 0; node < id; ++node) {
            cascade["nodes"].push_back(
                {{"from", "A"}, {"to", fmt::format("B{}", node)}, {"outliers", 1}});
            if (node > 0) cascade["edges"].push_back({{"source", node - 1}, {"target", node}});
        }
        cascades.push_back(cascade);
    }
    return cascades.dump();
}

}  // namespace

TEST_CASE("graph sinks draw the 20 largest graphs, with a caption") {
    const std::string picture =
        run_sink("cascades", make_chain_cascades(22), GENERATE("dot_sink", "svg_sink"), "picture");
    CHECK_THAT(picture, contains_substring("The 20 largest of 22 cascades"));
    CHECK_THAT(picture, contains_substring("Cascade 22"));
    CHECK_THAT(picture, contains_substring("Cascade 3"));
    CHECK_THAT(picture, !contains_substring("Cascade 2\"") && !contains_substring("Cascade 2<"));
}

TEST_CASE("svg_sink writes a caption for empty input") {
    CHECK_THAT(run_sink("patterns", "[]", "svg_sink", "a.svg"),
               contains_substring("No patterns were found"));
}

TEST_CASE("markup and escapes in a label stay text") {
    const std::string label = R"(<b>&amp;"\N"</b>];名\)";
    const Json diagram{{"title", "T"}, {"nodes", {{{"label", label}}}}};
    const Workspace workspace;
    workspace.write_text("a.svg", run_sink("diagram", diagram.dump(), "svg_sink", "a.svg"));
    const CommandResult text = workspace.run_checked(
        R"(xmllint --xpath 'string(//*[@class="node"]/*[local-name()="text"])' a.svg)");
    CHECK(text.stdout_text == label + "\n");
}

TEST_CASE("characters that XML cannot hold are replaced in titles and labels") {
    const std::string label = std::string{"a\uFFFE\uFFFF\x01\x1B"} + '\0' + "😀&#xFFFE;";
    const Json diagram{{"title", label},
                       {"nodes", {{{"label", label}}}},
                       {"edges", {{{"source", 0}, {"target", 0}, {"label", label}}}}};
    const Workspace workspace;
    workspace.write_text("a.svg", run_sink("diagram", diagram.dump(), "svg_sink", "a.svg"));
    const CommandResult text = workspace.run_checked(
        R"(xmllint --xpath 'string(//*[@class="node"]/*[local-name()="text"])' a.svg)");
    CHECK(text.stdout_text.starts_with("a\uFFFD\uFFFD "));
    CHECK(text.stdout_text.ends_with("😀&#xFFFE;\n"));
}

TEST_CASE("an edge with an out-of-range node index is an error") {
    const Workspace workspace;
    write_sink_pipeline(workspace, "diagram",
                        R"({"title": "T", "edges": [{"source": 0, "target": 1}]})", "dot_sink",
                        "a.dot");
    CHECK_THAT(workspace.run_shell("knockon run rows.toml").stderr_text,
               contains_substring("an edge refers to node 0, but its graph has 0 nodes"));
}

TEST_CASE("long labels break at spaces, and never within a code point") {
    CHECK(graph::wrap_label("Declaration FINAL_APPROVED by SUPERVISOR") ==
          "Declaration FINAL_APPROVED\nby SUPERVISOR");
    std::string line;
    for (int index = 0; index < 28; ++index) line += "é";
    CHECK(graph::wrap_label(line + "é") == line + "\né");
    CHECK(graph::wrap_label(std::string(10'000, 'x')).ends_with("x…"));
}

TEST_CASE("an excerpt keeps the heaviest nodes, and an incoming edge of each") {
    const graph::Drawing graph{"T",
                               false,
                               {{"a", "", 3}, {"light", "", 1}, {"b", "", 2}, {"c", "", 2}},
                               {{0, 1, "", 9}, {0, 2, "", 8}, {3, 2, "", 7}, {2, 3, "", 1}}};
    const visualization::Excerpt excerpt = visualization::extract_excerpt(graph, {3, 2});
    CHECK(excerpt.node_indices == std::vector<std::uint32_t>{0, 2, 3});
    CHECK(excerpt.edge_indices == std::vector<std::uint32_t>{1, 3});
    CHECK(excerpt.drawing.edges[1].source == 1);
    CHECK(excerpt.drawing.edges[1].target == 2);
    CHECK(excerpt.drawing.title == "T (showing 3 of 4 nodes and 2 of 4 edges)");
}

TEST_CASE("an excerpt drops edges until the rank span is within its limit") {
    constexpr std::uint32_t size = 300;
    graph::Drawing graph;
    graph.nodes.resize(size);
    for (std::uint32_t node = 1; node < size; ++node) graph.edges.push_back({node - 1, node});
    CHECK(
        visualization::extract_excerpt(graph, visualization::diagram_limits).edge_indices.size() ==
        size - 1);

    for (std::uint32_t node = 0; node < 200; ++node) graph.edges.push_back({node, node + 100});
    const std::size_t edge_count =
        visualization::extract_excerpt(graph, visualization::diagram_limits).edge_indices.size();
    CHECK(edge_count >= size - 1);
    CHECK(edge_count < size + 30);
}

}  // namespace knockon::test
