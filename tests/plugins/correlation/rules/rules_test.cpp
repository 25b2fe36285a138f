#include <map>
#include <random>
#include <set>

#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

using Links = std::set<std::string>;

Json make_outlier_row(const std::string& id, const std::string& segment, int start,
                      const std::string& resource) {
    Json row = make_segment_row(id, segment, start, start + 1);
    row["score"] = 6.0;
    if (!resource.empty()) row["resource"] = resource;
    return row;
}

Json build_cascades_with_rule(const std::string& rule, const Json& outliers) {
    return run_stage("type = 'cascade_builder'\nactivity_threshold = '100s'\nrule = " + rule,
                     "outliers", outliers, {"cascades"})["cascades"];
}

Links find_links(const std::string& rule, const Json& outliers) {
    Links links;
    for (const Json& cascade : build_cascades_with_rule(rule, outliers)) {
        const auto get_name = [&](const Json& node) {
            return get_segment_name(cascade["nodes"][node.get<int>()]);
        };
        for (const Json& edge : cascade["edges"]) {
            links.insert(get_name(edge["source"]) + '>' + get_name(edge["target"]));
        }
    }
    return links;
}

TEST_CASE("each rule links exactly the outliers in its definition") {
    Json outliers{
        make_outlier_row("1", "BC", 0, "ann"),    make_outlier_row("2", "CD", 10, "bob"),
        make_outlier_row("3", "FG", 1000, "ann"), make_outlier_row("4", "EF", 1010, "ann"),
        make_outlier_row("5", "HI", 2000, "bob"), make_outlier_row("6", "JK", 2010, "bob"),
        make_outlier_row("7", "LM", 3000, ""),    make_outlier_row("7", "NO", 3010, "")};
    outliers[0]["case:amount"] = 5;
    outliers[1]["case:amount"] = 5;
    CHECK(find_links("'downstream'", outliers) == Links{"BC>CD"});
    CHECK(find_links("'upstream'", outliers) == Links{"FG>EF"});
    CHECK(find_links("'shared_resource'", outliers) == Links{"FG>EF", "HI>JK"});
    CHECK(find_links("'shared_case'", outliers) == Links{"LM>NO"});
    CHECK(find_links("{type = 'shared_attribute', column = 'case:amount'}", outliers) ==
          Links{"BC>CD"});
    CHECK(find_links("'time_only'", outliers) == Links{"BC>CD", "FG>EF", "HI>JK", "LM>NO"});
    CHECK(find_links("'any_of'", outliers) == Links{"BC>CD", "FG>EF", "HI>JK"});
    CHECK(find_links("'all_of'", outliers) == Links{"FG>EF"});
    CHECK(find_links("{type = 'any_of', rules = ['shared_case', {type = 'all_of'}]}", outliers) ==
          Links{"FG>EF", "LM>NO"});
}

TEST_CASE("a shared value matches any outlier of a node") {
    const Json outliers{make_outlier_row("1", "AB", 0, "ann"),
                        make_outlier_row("2", "AB", 5, "bob"),
                        make_outlier_row("1", "CD", 10, "ann")};
    CHECK(find_links("'shared_resource'", outliers) == Links{"AB>CD"});
    CHECK(find_links("'shared_case'", outliers) == Links{"AB>CD"});
}

TEST_CASE("a rule's keys find every outlier that its definition links") {
    std::mt19937 random{6};
    const auto draw_letter = [&](unsigned alphabet_size) {
        return static_cast<char>('A' + random() % alphabet_size);
    };
    Json outliers = Json::array();
    for (int index = 0; index < 400; ++index) {
        const int start = index / 2 * 1000 + index % 2;
        outliers.push_back(make_outlier_row({draw_letter(3)}, {draw_letter(5), draw_letter(5)},
                                            start, {draw_letter(3)}));
    }
    std::map<std::string, std::size_t> expected;
    for (std::size_t index = 0; index < outliers.size(); index += 2) {
        const Json& a = outliers[index];
        const Json& b = outliers[index + 1];
        if (get_segment_name(a) == get_segment_name(b)) continue;
        const bool activity =
            get_segment_name(a).find_first_of(get_segment_name(b)) != std::string::npos;
        const bool resource = a["resource"] == b["resource"];
        for (const auto& [rule, links] :
             {std::pair{"'downstream'", a["to"] == b["from"]},
              {"'upstream'", a["from"] == b["to"]},
              {"'shared_resource'", resource},
              {"'shared_case'", a["case"] == b["case"]},
              {"'any_of'", activity || resource},
              {"'all_of'", activity && resource},
              {"{type = 'all_of', rules = ['time_only']}", true},
              {"{type = 'any_of', rules = ['upstream', 'time_only']}", true}}) {
            expected[rule] += links ? 1 : 0;
        }
    }
    for (const auto& [rule, pairs] : expected) {
        INFO(rule);
        CHECK(build_cascades_with_rule(rule, outliers).size() == pairs);
    }
}

TEST_CASE("a missing rule column fails the run, and the error names the rule and the column") {
    const Workspace workspace;
    workspace.write_text("log.csv", "case,activity,time\n1,A,2021-01-01\n1,B,2021-01-02\n");
    const CommandResult run = workspace.run_shell(
        "knockon run perrcas log.csv --no-pictures --set cascades.rule.type=any_of");
    CHECK(run.exit_code == 2);
    CHECK_THAT(run.stderr_text,
               contains_substring("shared_resource") && contains_substring("column \"resource\""));
    CHECK_THAT(workspace
                   .run_shell("knockon validate perrcas --set cascades.rule.type=all_of "
                              "--set 'cascades.rule.rules=[]'")
                   .stderr_text,
               contains_substring("at least one rule"));
}

TEST_CASE("edge_jaccard distinguishes a cascade from its reverse, and mcs does not") {
    Json cascades = Json::array();
    for (int id = 1; id <= 8; ++id) {
        cascades.push_back({{"id", id},
                            {"nodes",
                             {{{"from", "A"}, {"to", "B"}, {"outliers", 1}},
                              {{"from", "B"}, {"to", "C"}, {"outliers", 1}}}},
                            {"edges", {{{"source", id % 2}, {"target", 1 - id % 2}}}}});
    }
    const auto find_patterns = [&](const std::string& distance) {
        return run_stage("type = 'dbscan'\ndistance = " + distance, "cascades", cascades,
                         {"patterns"})["patterns"];
    };
    CHECK(find_patterns("'mcs'").size() == 1);
    CHECK(find_patterns("'edge_jaccard'").size() == 2);
}

TEST_CASE("every rule and detector can be swapped into every shipped pipeline") {
    const Workspace workspace;
    workspace.run_checked("knockon run simulate --set log.cases=150 -o .");
    const std::string pipeline =
        GENERATE("perrcas", "clean_perrcas", "analyze", "compare_rules", "batch_baseline");
    INFO(pipeline);
    for (const char* varied :
         {"cascades.rule.type=shared_activity,downstream,upstream,shared_resource,"
          "shared_attribute,shared_case,time_only,any_of,all_of",
          "outliers.type=zscore_detector,burst_detector,quantile_detector,mad_detector,"
          "load_detector"}) {
        workspace.run_checked(fmt::format("knockon sweep {} log.csv --vary {}", pipeline, varied));
        CHECK_THAT(workspace.read_text("knockon-out/sweep.csv"),
                   contains_substring("patterns.rows"));
    }
}

}  // namespace
}  // namespace knockon::test
