#include <random>
#include <set>

#include "support/stage_runs.hpp"

namespace knockon::test {
namespace {

using OutlierStarts = std::vector<std::pair<std::string, int>>;
using Strings = std::vector<std::string>;

Json build_cascades(const OutlierStarts& outliers, const std::string& options = "") {
    Json rows = Json::array();
    for (const auto& [segment, start] : outliers) {
        rows.push_back(
            make_segment_row(fmt::format("{:04}", rows.size()), segment, start, start + 1));
        rows.back()["score"] = 6.0;
    }
    return run_stage("type = 'cascade_builder'\nactivity_threshold = '100s'\n" + options,
                     "outliers", rows, {"cascades", "standalone", "activity"});
}

/// Formats each cascade as "BC*2 CD*1 BC>CD".
Strings format_cascades(const Json& cascades) {
    Strings texts;
    for (const Json& cascade : cascades) {
        const Json& nodes = cascade["nodes"];
        Strings parts;
        for (const Json& node : nodes) {
            CHECK(node["members"].size() == node["outliers"]);
            parts.push_back(get_segment_name(node) + '*' + node["outliers"].dump());
        }
        for (const Json& edge : cascade["edges"]) {
            parts.push_back(get_segment_name(nodes[edge["source"].get<int>()]) + '>' +
                            get_segment_name(nodes[edge["target"].get<int>()]));
        }
        texts.push_back(fmt::format("{}", fmt::join(parts, " ")));
    }
    return texts;
}

TEST_CASE("the paper's Figure 2a, for any arrival order of its outliers") {
    CHECK(format_cascades(build_cascades({{"BC", 0}, {"CD", 10}, {"BC", 20}})["cascades"]) ==
          Strings{"BC*2 CD*1 BC>CD"});
    CHECK(format_cascades(build_cascades({{"CD", 10}, {"BC", 20}, {"BC", 0}})["cascades"]) ==
          Strings{"BC*2 CD*1 BC>CD"});
}

TEST_CASE("a node is inactive at exactly the threshold") {
    CHECK(format_cascades(build_cascades({{"AB", 0}, {"BC", 99}})["cascades"]) ==
          Strings{"AB*1 BC*1 AB>BC"});
    CHECK(format_cascades(build_cascades({{"AB", 0}, {"BC", 100}})["standalone"]) ==
          Strings{"AB*1", "BC*1"});
}

TEST_CASE("absorbing an outlier moves heat three quarters of the way to its start") {
    CHECK(build_cascades({{"AB", 0}, {"AB", 80}, {"BC", 159}})["cascades"].size() == 1);
    CHECK(build_cascades({{"AB", 0}, {"AB", 80}, {"BC", 160}})["cascades"].empty());
}

TEST_CASE("an outlier reactivates its segment's inactive node, which gains edges") {
    CHECK(format_cascades(build_cascades({{"AB", 0}, {"BC", 90}, {"AB", 150}})["cascades"]) ==
          Strings{"AB*2 BC*1 AB>BC BC>AB"});
}

TEST_CASE("an outlier related to several cascades joins the latest, or merges them") {
    const OutlierStarts outliers{{"AB", 0}, {"CD", 10}, {"BC", 20}};
    CHECK(format_cascades(build_cascades(outliers)["cascades"]) == Strings{"CD*1 BC*1 CD>BC"});
    CHECK(format_cascades(build_cascades({{"CD", 0}, {"AB", 0}, {"BC", 20}})["cascades"]) ==
          Strings{"AB*1 BC*1 AB>BC"});
    CHECK(format_cascades(build_cascades(outliers, "on_multiple = 'merge'")["cascades"]) ==
          Strings{"AB*1 CD*1 BC*1 AB>BC CD>BC"});
}

TEST_CASE("merged cascades keep one node for each segment") {
    const OutlierStarts outliers{{"AB", 0},   {"BC", 50},  {"CD", 140},
                                 {"DE", 230}, {"AB", 240}, {"BD", 250}};
    CHECK(format_cascades(build_cascades(outliers, "on_multiple = 'merge'")["cascades"]) ==
          Strings{"AB*2 BC*1 CD*1 DE*1 BD*1 AB>BC AB>BD BC>CD CD>DE DE>BD"});
}

TEST_CASE("activity counts the cascades that have several nodes") {
    const Json activity = build_cascades({{"AB", 0}, {"BC", 10}, {"XY", 20}})["activity"];
    CHECK(activity == Json{{{"time", format_timestamp(10)}, {"active", 1}},
                           {{"time", format_timestamp(110)}, {"active", 0}}});
}

/// A direct implementation of the definitions, with no index. Starts must strictly increase.
class ReferenceBuilder final {
public:
    void add_outlier(const std::string& segment, double start) {
        const auto is_active = [&](const Node& node) { return start - node.heat < 100; };
        std::vector<std::size_t> related;
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            if (!is_active(node) || node.segment.find_first_of(segment) == std::string::npos)
                continue;
            if (node.segment == segment)
                return absorb_outlier(node, start - 0.25 * (start - node.heat));
            related.push_back(i);
        }
        const auto best = std::ranges::min_element(related, {}, [&](std::size_t i) {
            return std::pair{-nodes_[i].heat, nodes_[i].segment};
        });
        const int cascade = related.empty() ? cascade_count_++ : nodes_[*best].cascade;
        const auto target = static_cast<std::size_t>(
            std::ranges::find_if(
                nodes_,
                [&](const Node& n) { return n.cascade == cascade && n.segment == segment; }) -
            nodes_.begin());
        if (target == nodes_.size()) nodes_.push_back({segment, cascade});
        absorb_outlier(nodes_[target], start);
        for (const std::size_t i : related) {
            if (nodes_[i].cascade == cascade) edges_.emplace(i, target);
        }
    }

    Strings format_multi_node_cascades() const {
        std::vector<Strings> parts(cascade_count_);
        for (const Node& node : nodes_) {
            parts[node.cascade].push_back(fmt::format("{}*{}", node.segment, node.count));
        }
        for (const auto& [source, target] : edges_) {
            parts[nodes_[source].cascade].push_back(nodes_[source].segment + '>' +
                                                    nodes_[target].segment);
        }
        Strings texts;
        for (const Strings& cascade_parts : parts) {
            if (cascade_parts.size() > 1)
                texts.push_back(fmt::format("{}", fmt::join(cascade_parts, " ")));
        }
        return texts;
    }

private:
    struct Node {
        std::string segment;
        int cascade = 0;
        double heat = 0;
        int count = 0;
    };

    static void absorb_outlier(Node& node, double heat) {
        node.heat = heat;
        ++node.count;
    }

    std::vector<Node> nodes_;
    std::set<std::pair<std::size_t, std::size_t>> edges_;
    int cascade_count_ = 0;
};

TEST_CASE("the indexed builder agrees with the reference implementation") {
    const int seed = GENERATE(range(0, 8));
    std::mt19937 random(seed);
    const auto draw_activity = [&] { return static_cast<char>('A' + random() % (4 + 2 * seed)); };
    OutlierStarts outliers;
    ReferenceBuilder reference;
    for (int start = 0; outliers.size() < 400; start += 1 + static_cast<int>(random() % 70)) {
        outliers.emplace_back(std::string{draw_activity(), draw_activity()}, start);
        reference.add_outlier(outliers.back().first, start);
    }
    std::ranges::shuffle(outliers, random);
    CHECK(format_cascades(build_cascades(outliers)["cascades"]) ==
          reference.format_multi_node_cascades());
}

}  // namespace
}  // namespace knockon::test
