#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

/// Two nodes; the first has one outlier for each character of `cases`. An even `id` reverses the
/// edge.
Json make_cascade(int id, const std::string& cases) {
    Json nodes = Json::parse(R"([{"from": "A", "to": "B"}, {"from": "B", "to": "C"}])");
    for (Json& node : nodes) node["outliers"] = 1;
    for (const char case_id : cases) {
        nodes[0]["members"].push_back({{"case", std::string{case_id}},
                                       {"start", format_timestamp(case_id)},
                                       {"end", format_timestamp(200)}});
    }
    return {
        {"id", id}, {"nodes", nodes}, {"edges", {{{"source", id % 2}, {"target", 1 - id % 2}}}}};
}

struct InputRows {
    std::string name;
    std::string type;
    Json rows;
};

CommandResult run_compare(const Workspace& workspace, const std::vector<InputRows>& inputs,
                          const std::string& flags = "") {
    std::string pipeline;
    Json names;
    for (const auto& [name, type, rows] : inputs) {
        workspace.write_text(name + ".json", rows.dump());
        pipeline += fmt::format(
            "[stages.{0}]\ntype = 'rows_source'\ndata_type = '{1}'\npath = '{0}.json'\n", name,
            type);
        names.push_back(name);
    }
    pipeline += fmt::format("[stages.it]\ntype = 'compare'\ninputs = {}\n", names.dump());
    for (const char* output : {"comparison", "differences"}) {
        pipeline += fmt::format(
            "[stages.{0}]\ntype = 'json_sink'\ninputs = ['it.{0}']\npath = '{0}.json'\n", output);
    }
    workspace.write_text("p.toml", pipeline);
    return workspace.run_shell("knockon run p.toml -o . --batch-size 1 " + flags);
}

TEST_CASE("compare gives the overlap, agreement and matches of two sets of cascades") {
    const Workspace workspace;
    const Json left{make_cascade(1, "abc"), make_cascade(2, "def")};
    const Json right{make_cascade(1, "ab"), make_cascade(3, "cd"), make_cascade(5, "eg")};
    REQUIRE(run_compare(workspace, {{"l", "cascades", left}, {"r", "cascades", right}}).exit_code ==
            0);
    CHECK(workspace.read_json("comparison.json")[0]["sides"][0].value("lift", Json{}).is_null());
    const Json pair = workspace.read_json("comparison.json")[0]["pairs"][0];
    CHECK(pair["overlaps"] == Json::parse(R"([
        {"of": "outliers", "shared": 5, "only_left": 1, "only_right": 1},
        {"of": "segments", "shared": 2, "only_left": 0, "only_right": 0},
        {"of": "links", "shared": 1, "only_left": 1, "only_right": 0}])"));
    // Of the 21 pairs of outliers, 6 are together on the left, 3 on the right and 1 on both.
    const double expected = 6.0 * 3 / 21;
    CHECK(pair["agreement"].get<double>() == Approx((1 - expected) / (4.5 - expected)));

    const Json& matches = pair["matches"];
    REQUIRE(matches.size() == 3);
    CHECK(matches[0]["similarity"] == 1.0);
    CHECK(matches[1]["edges"] == Json::parse(R"([
        {"source": 0, "target": 1, "left": true, "right": false},
        {"source": 1, "target": 0, "left": false, "right": true}])"));
    CHECK(matches[2]["right_id"] == 5);

    const Json differences = workspace.read_json("differences.json");
    REQUIRE(differences.size() == 2);
    CHECK((differences[0]["case"] == "f" && differences[0]["found_by"] == "l"));
}

TEST_CASE("compare scores sets of outliers against a truth, and counts repeated ones") {
    const Workspace workspace;
    const auto outliers = [](const std::string& cases) {
        Json rows = Json::array();
        for (const char case_id : cases) {
            rows.push_back(make_segment_row({case_id}, "AB", 0, 9));
            rows.back()["score"] = 6.0;
        }
        return rows;
    };
    const CommandResult run = run_compare(workspace, {{"one", "outliers", outliers("aab")},
                                                      {"two", "outliers", outliers("axyz")},
                                                      {"none", "outliers", outliers("")},
                                                      {"truth", "outliers", outliers("abc")}});
    const Json result = workspace.read_json("comparison.json")[0];
    CHECK(result["pairs"].size() == 3);
    CHECK(result["pairs"][0]["overlaps"][0]["only_left"] == 2);
    CHECK(result["sides"][0]["f1"].get<double>() == Approx(2.0 / 3));
    CHECK(result["sides"][1]["f1"].get<double>() == Approx(2.0 / 7));
    CHECK(result["sides"][2]["f1"] == 0.0);
    CHECK_THAT(run.stdout_text, contains_substring("one") &&
                                    contains_substring("comes nearest to the truth: F1 0.67"));
}

TEST_CASE("compare gives the same result when its outliers exceed the memory limit") {
    // Every third outlier is on the left only and every fifth on the right only. Many start
    // together, and those from 6,000 on repeat earlier ones.
    Json left = Json::array();
    Json right = Json::array();
    for (int index = 0; index < 7500; ++index) {
        Json row = make_segment_row(std::to_string(index % 6000), "AB", index * 7 % 100, 200);
        row["score"] = 6.0;
        if (index % 5 != 0) left.push_back(row);
        if (index % 3 != 0) right.push_back(row);
    }
    const std::vector<InputRows> sides{{"l", "outliers", left}, {"r", "outliers", right}};
    const Workspace unlimited;
    const Workspace limited;
    REQUIRE(run_compare(unlimited, sides).exit_code == 0);
    REQUIRE(run_compare(limited, sides, "--memory-limit 1M").exit_code == 0);
    CHECK(limited.read_json("comparison.json")[0]["pairs"][0]["overlaps"][0] ==
          Json::parse(
              R"({"of": "outliers", "shared": 4000, "only_left": 2000, "only_right": 1000})"));
    CHECK(limited.read_text("comparison.json") == unlimited.read_text("comparison.json"));
    CHECK(limited.read_text("differences.json") == unlimited.read_text("differences.json"));
}

TEST_CASE("equal inputs produce a table of differences with a header and no rows") {
    const Workspace workspace;
    const Json same{make_cascade(1, "abc")};
    run_compare(workspace, {{"l", "cascades", same}, {"r", "cascades", same}},
                "--set differences.type=csv_sink --set differences.path=d.csv");
    CHECK(workspace.read_text("d.csv") == "case,from,to,start,end,found_by\n");
}

TEST_CASE("compare rejects inputs of different types, and a single input") {
    const Workspace workspace;
    const Json none = Json::array();
    const CommandResult mixed =
        run_compare(workspace, {{"a", "outliers", none}, {"b", "patterns", none}});
    CHECK(mixed.exit_code == 2);
    CHECK_THAT(mixed.stderr_text,
               contains_substring(R"(the outliers of "a" with the patterns of "b")"));
    CHECK_THAT(run_compare(workspace, {{"a", "patterns", none}}).stderr_text,
               contains_substring("two or more"));
}

Json compare_simulated_rules(const std::string& cascades) {
    const Workspace workspace;
    workspace.run_checked(fmt::format(
        R"(knockon run compare_rules --no-pictures -o . --set log.type=simulate \
           --set 'log.cascades={}' \
           --set 'comparison.inputs=["patterns", "rival_patterns", "outliers", "log.truth"]')",
        cascades));
    return workspace.read_json("comparison.json")[0]["sides"];
}

TEST_CASE("the rule that matches the simulated propagation route has the highest F1") {
    const Json resource =
        compare_simulated_rules(R"([{route = "resource"}, {route = "resource"}])");
    CHECK(resource[1]["f1"].get<double>() > resource[0]["f1"].get<double>() + 0.3);
    CHECK(resource[1]["lift"].get<double>() > 2);
    CHECK(resource[1]["settings"] == R"(rule = { type = "shared_resource" })");

    const Json flow = compare_simulated_rules(R"([{route = "downstream"}, {route = "upstream"}])");
    CHECK(flow[0]["f1"].get<double>() > flow[1]["f1"].get<double>() + 0.3);
    CHECK(flow[0]["lift"].get<double>() > 2);

    for (const Json& side : compare_simulated_rules("[]")) CHECK(side["beyond_chance"] == 0);
}

}  // namespace
}  // namespace knockon::test
