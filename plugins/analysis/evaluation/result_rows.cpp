#include "comparison_result.hpp"

namespace knockon::evaluation {
namespace {

struct Presence {
    bool left = false;
    bool right = false;
};

/// The union of a graph from each side. Either may be missing.
class GraphUnion final {
public:
    void add(const graph::SegmentGraph& graph, bool Presence::* side) {
        std::vector<std::size_t> node_indices;
        for (const Segment segment : graph.nodes) {
            node_indices.push_back(node_indices_.emplace(segment, nodes_.size()).first->second);
            if (node_indices.back() == nodes_.size()) nodes_.emplace_back(segment, Presence{});
            nodes_[node_indices.back()].second.*side = true;
        }
        for (const auto [source, target] : graph.edges) {
            edges_[{node_indices[source], node_indices[target]}].*side = true;
        }
    }

    void write_rows(BatchBuilder& out) const {
        const auto add_row = [&](const char* table, Presence presence) {
            return out.table(table)
                .add_row()
                .set("left", presence.left)
                .set("right", presence.right);
        };
        for (const auto& [segment, presence] : nodes_) {
            add_row("nodes", presence).set("from", segment.from).set("to", segment.to);
        }
        for (const auto& [edge, presence] : edges_) {
            add_row("edges", presence).set("source", edge.first).set("target", edge.second);
        }
    }

private:
    std::map<Segment, std::size_t> node_indices_;
    std::vector<std::pair<Segment, Presence>> nodes_;
    std::map<std::pair<std::size_t, std::size_t>, Presence> edges_;
};

void write_match(const graph::SegmentGraph* left, const graph::SegmentGraph* right,
                 double similarity, BatchBuilder& out) {
    const auto get_id = [](const graph::SegmentGraph* graph) {
        return graph != nullptr ? std::optional{graph->id} : std::nullopt;
    };
    const auto row = out.table("matches").add_row();
    row.set("left_id", get_id(left)).set("right_id", get_id(right)).set("similarity", similarity);
    GraphUnion graph_union;
    if (left != nullptr) graph_union.add(*left, &Presence::left);
    if (right != nullptr) graph_union.add(*right, &Presence::right);
    graph_union.write_rows(out);
}

void write_matches(const PairMetrics& pair, BatchBuilder& out) {
    const auto& lefts = pair.left->graphs;
    const auto& rights = pair.right->graphs;
    std::vector<bool> left_paired(lefts.size());
    std::vector<bool> right_paired(rights.size());
    for (const auto& [left, right, similarity] : pair.matches) {
        write_match(&lefts[left], &rights[right], similarity.f1, out);
        left_paired[left] = true;
        right_paired[right] = true;
    }
    for (std::size_t index = 0; index < lefts.size(); ++index) {
        if (!left_paired[index]) write_match(&lefts[index], nullptr, 0, out);
    }
    for (std::size_t index = 0; index < rights.size(); ++index) {
        if (!right_paired[index]) write_match(nullptr, &rights[index], 0, out);
    }
}

}  // namespace

void write_comparison(const ComparisonResult& result, BatchBuilder& out) {
    const std::string& type = result.input_metrics[0].side->type;
    out.root().add_row().set("of", type).set("summary", format_summary(result));
    for (const InputMetrics& metrics : result.input_metrics) {
        const ComparisonInput& side = *metrics.side;
        const auto row = out.table("sides").add_row();
        row.set("name", side.name)
            .set("found", side.row_count)
            .set("segments", side.segments.size());
        row.set("links", metrics.link_count);
        if (metrics.lift) row.set("beyond_chance", metrics.lift->significant_link_count);
        row.set("lift", metrics.get_mean_lift()).set("f1", metrics.f1);
        row.set("settings", metrics.settings);
    }
    for (const PairMetrics& pair : result.pairs) {
        const auto row = out.table("pairs").add_row();
        row.set("left", pair.left->name).set("right", pair.right->name);
        row.set("agreement", pair.agreement);
        for (const auto& [item_kind, shared, only_left, only_right] : pair.overlaps) {
            const auto overlap =
                out.table("overlaps").add_row().set("of", item_kind).set("shared", shared);
            overlap.set("only_left", only_left).set("only_right", only_right);
        }
        write_matches(pair, out);
    }
}

}  // namespace knockon::evaluation
