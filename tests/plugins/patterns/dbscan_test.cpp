#include <random>
#include <set>

#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

/// A path graph over `segments`, with `outliers` outliers in each node.
struct Chain {
    std::vector<std::string> segments;
    int outliers = 1;
};

using Clusters = std::vector<std::set<int>>;

/// Each cascade's id and start are its index in `chains`.
Json run_dbscan(const std::vector<Chain>& chains, const std::string& options) {
    Json rows = Json::array();
    for (const Chain& chain : chains) {
        Json row{{"id", rows.size()}, {"start", format_timestamp(std::ssize(rows))}};
        for (int index = 0; const std::string& name : chain.segments) {
            row["nodes"].push_back({{"from", name.substr(0, 1)},
                                    {"to", name.substr(1)},
                                    {"outliers", chain.outliers}});
            if (index++ > 0) row["edges"].push_back({{"source", index - 2}, {"target", index - 1}});
        }
        rows.push_back(row);
    }
    std::reverse(rows.begin(), rows.end());
    return run_stage("type = 'dbscan'\n" + options, "cascades", rows, {"patterns", "noise"});
}

Clusters get_cluster_members(const Json& result) {
    Clusters clusters;
    for (const Json& pattern : result["patterns"]) {
        auto& members = clusters.emplace_back();
        for (const Json& member : pattern["members"]) members.insert(member["cascade"].get<int>());
    }
    return clusters;
}

TEST_CASE("the paper's Figure 2b: a pattern is the union of its cascades") {
    const Json result = run_dbscan(
        {{{"BC", "CD"}, 2}, {{"BC", "CD"}}, {{"BC", "AB"}}, {{"XY", "YZ"}}}, "eps = 0.5");
    REQUIRE(result["patterns"].size() == 1);
    CHECK(result["patterns"][0]["nodes"] == R"([
        {"from": "B", "to": "C", "outliers": 4, "cascades": 3},
        {"from": "C", "to": "D", "outliers": 3, "cascades": 2},
        {"from": "A", "to": "B", "outliers": 1, "cascades": 1}])"_json);
    CHECK(result["patterns"][0]["edges"] == R"([
        {"source": 0, "target": 1, "cascades": 2}, {"source": 0, "target": 2, "cascades": 1}])"_json);
    REQUIRE(result["noise"].size() == 1);
    CHECK(result["noise"][0]["id"] == 3);
}

TEST_CASE("a distance of exactly 2/5 is within the default eps") {
    const std::vector<Chain> chains{{{"AB", "BC", "CD", "DE", "EF"}, 2}, {{"AB", "BC", "CD"}, 2}};
    CHECK(get_cluster_members(run_dbscan(chains, "")) == Clusters{{0, 1}});
    CHECK(get_cluster_members(run_dbscan(chains, "eps = 0.39")).empty());
}

TEST_CASE("min_points is by default the 75% quantile of the weights") {
    const std::vector<Chain> chains{
        {{"AB", "BA"}, 4}, {{"CD", "DC"}, 6}, {{"EF", "FE"}, 8}, {{"GH", "HG"}, 12}};
    const Json result = run_dbscan(chains, "");
    CHECK(get_cluster_members(result) == Clusters{{3}});
    CHECK_THAT(result["summary"], contains_substring("min_points: 9\n"));
}

/// DBSCAN over all pairs.
Clusters run_reference_dbscan(const std::vector<Chain>& chains, double eps, int min_points) {
    const int count = static_cast<int>(chains.size());
    const auto find_neighbours = [&](int i) {
        std::vector<int> neighbour_indices;
        for (int j = 0; j < count; ++j) {
            const auto& a = chains[i].segments;
            const auto& b = chains[j].segments;
            double shared = 0;
            for (const std::string& name : a) shared += std::ranges::count(b, name);
            if (1 - shared / std::max(a.size(), b.size()) <= eps + 1e-9)
                neighbour_indices.push_back(j);
        }
        return neighbour_indices;
    };
    const auto is_core = [&](int i) {
        int weight = 0;
        for (const int j : find_neighbours(i)) weight += chains[j].outliers;
        return weight >= min_points;
    };
    Clusters clusters;
    std::set<int> assigned;
    for (int seed = 0; seed < count; ++seed) {
        if (assigned.contains(seed) || !is_core(seed)) continue;
        std::vector<int> members{seed};
        assigned.insert(seed);
        for (std::size_t next = 0; next < members.size(); ++next) {
            if (!is_core(members[next])) continue;
            for (const int j : find_neighbours(members[next])) {
                if (assigned.insert(j).second) members.push_back(j);
            }
        }
        clusters.emplace_back(members.begin(), members.end());
    }
    return clusters;
}

TEST_CASE("the indexed search agrees with an all-pairs search") {
    const auto [eps, segments] = GENERATE(table<double, unsigned>(
        {{0.0, 6}, {0.25, 10}, {0.4, 16}, {0.4, 24}, {0.5, 70}, {0.7, 400}, {1.0, 30}}));
    std::mt19937 random{segments};
    std::vector<Chain> chains(120);
    for (Chain& chain : chains) {
        std::set<std::string> names;
        for (auto size = 2 + random() % 4; names.size() < size;) {
            names.insert(fmt::format("S{}", random() % segments));
        }
        chain = {{names.begin(), names.end()}, 1 + static_cast<int>(random() % 3)};
    }
    const Clusters expected = run_reference_dbscan(chains, eps, 6);
    CHECK(!expected.empty());
    CHECK(get_cluster_members(run_dbscan(chains, fmt::format("eps = {}\nmin_points = 6", eps))) ==
          expected);
}

}  // namespace
}  // namespace knockon::test
