#include "model/ptml.hpp"

#include "oracles.hpp"
#include "support/catch.hpp"

namespace knockon::discovery {
namespace {

/// `edges` are pairs of one-letter ids; the root is r.
std::string make_ptml(const std::string& nodes, const std::vector<std::string>& edges = {}) {
    std::string xml = "<ptml>\n<processTree root='r'>\n" + nodes;
    for (const std::string& edge : edges) {
        xml += "\n<parentsNode sourceId='" + edge.substr(0, 1) + "' targetId='" + edge.substr(1) +
               "'/>";
    }
    return xml + "</processTree></ptml>";
}

std::string parse_as_text(const std::string& xml) {
    try {
        return to_text(parse_ptml(xml, "m.ptml"));
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

TEST_CASE("a tree is the same after writing and reading PTML") {
    RandomGenerator random{5};
    for (int iteration = 0; iteration < 100; ++iteration) {
        const ProcessTree tree = random.draw_tree(1 + random.draw_index(12), 8);
        REQUIRE(parse_as_text(to_ptml(tree)) == to_text(tree));
    }
    const ProcessTree escaped_leaf = ProcessTree::make_leaf(" <b>\"Prüfung\" & 'co'\n]]> ");
    CHECK(parse_ptml(to_ptml(escaped_leaf), "m.ptml").label == escaped_leaf.label);
}

TEST_CASE("ProM's loop exits and Latin-1 are read") {
    const std::string tasks =
        "<manualTask id='a' name='A'/><manualTask id='b' name='B'/><manualTask id='c' "
        "name='\xE9'/>";
    CHECK(parse_as_text("<?xml version='1.0' encoding='ISO-8859-1'?>" +
                        make_ptml("<xorLoop id='r'/>" + tasks, {"ra", "rb", "rc"})) ==
          "->( *( 'A', 'B' ), 'é' )");
}

TEST_CASE("an invalid tree is rejected with its line number") {
    CHECK_THAT(parse_as_text("case,activity"), contains_substring("m.ptml:1: this is not XML"));
    CHECK(parse_as_text("<pnml/>") == "m.ptml:1: this is not PTML: <pnml> holds no <processTree>");
    CHECK(parse_as_text(make_ptml("<xor id='r'/>")) == "m.ptml:3: <xor> cannot have 0 children");
    CHECK(parse_as_text(make_ptml("<xor id='r'/>", {"rx"})) ==
          "m.ptml:4: targetId=\"x\" names no node");
    CHECK_THAT(parse_as_text(make_ptml("<xor id='r'/>", {"rr"})),
               contains_substring("its own ancestor"));
    CHECK_THAT(parse_as_text(make_ptml("<xor id='r'/><and id='r'/>")),
               contains_substring("used twice"));
    CHECK_THAT(parse_as_text(make_ptml("<interleaved id='r'/>")),
               contains_substring("<interleaved> is not supported"));
    CHECK_THAT(parse_as_text(make_ptml("<automaticTask id='r'/><manualTask id='a'/>")),
               contains_substring("not connected"));
    CHECK_THAT(parse_as_text(make_ptml("<manualTask id='r' name='\xE9'/>")),
               contains_substring("m.ptml:3: this name is not UTF-8"));
}

}  // namespace
}  // namespace knockon::discovery
