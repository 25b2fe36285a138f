#include <fmt/core.h>

#include <cmath>
#include <knockon/distance.hpp>

#include "authoring/strategy_probe.hpp"

namespace knockon::host {
namespace {

/// Checks a distance on every pair of sample graphs.
class DistanceChecker final {
public:
    using Strategy = Distance;
    static const DataType& input_type() { return types::cascades(); }

    DistanceChecker(const Distance& distance, const Batch& batch, std::span<const KnockonNeed>)
        : distance_{distance} {
        for (const std::uint32_t row : batch.root().rows()) add_graph(batch, row);
        for (const auto& [nodes, edges] : graph_storage_) {
            graphs_.push_back({sizeof(KnockonGraph), nodes.data(), nodes.size(), edges.data(),
                               edges.size(), activities_.data()});
        }
        for (const KnockonGraph& graph : graphs_) graph_pointers_.push_back(&graph);
    }

    std::string check_empty_input() const {
        distance_.between(graph_pointers_[0], {}, {});
        return "it accepts an empty list of graphs";
    }

    std::string check_batch_sizes() const {
        return for_each_pair(
            "the same distances singly and together", [&](Graph a, Graph b, double distance) {
                return std::isnan(distance) || compute_distance(a, b) == distance
                           ? nullptr
                           : "the distance differs between a single and a batched call";
            });
    }

    std::string check_values() const {
        const auto find_violation = [&](Graph a, Graph b, double distance) -> const char* {
            if (!(distance >= 0)) return "the distance is negative or NaN";
            if (a.abi() == b.abi() && distance > tolerance)
                return "the distance of a graph to itself is not 0";
            return std::abs(compute_distance(b, a) - distance) > tolerance ? "it is not symmetric"
                                                                           : nullptr;
        };
        return for_each_pair("symmetric, not negative, and 0 for equal graphs", find_violation);
    }

    std::string check_shortcuts() const {
        const auto find_violation = [&](Graph a, Graph b, double distance) -> const char* {
            if (count_shared(a.nodes(), b.nodes()) <
                distance_.least_shared(a.nodes().size(), distance)) {
                return "they share fewer nodes than least_shared() promises";
            }
            KnockonGraph edgeless = *a.abi();
            edgeless.edge_count = 0;
            const bool depends_on_edges =
                distance_.ignores_edges() && compute_distance(&edgeless, b) != distance;
            return depends_on_edges ? "it sets ignores_edges, but edges change the distance"
                                    : nullptr;
        };
        return for_each_pair("least_shared() and ignores_edges hold where given", find_violation);
    }

private:
    static constexpr double tolerance = 1e-9;

    void add_graph(const Batch& batch, std::uint32_t cascade) {
        auto& [nodes, edges] = graph_storage_.emplace_back();
        const Table node_table = batch.table("nodes");
        for (const std::uint32_t row : node_table.rows_of(cascade)) {
            const Segment segment{node_table.column<Symbol>("from")[row],
                                  node_table.column<Symbol>("to")[row]};
            nodes.push_back(segment_indices_.index_of(segment));
            if (activities_.size() == 2 * segment_indices_.size()) continue;
            activities_.insert(activities_.end(), {segment.from.id(), segment.to.id()});
        }
        const Table edge_table = batch.table("edges");
        for (const std::uint32_t row : edge_table.rows_of(cascade)) {
            edges.push_back(std::uint64_t{nodes[edge_table.column<std::int64_t>("source")[row]]}
                                << 32 |
                            nodes[edge_table.column<std::int64_t>("target")[row]]);
        }
        std::ranges::sort(nodes);
        std::ranges::sort(edges);
    }

    double compute_distance(Graph a, Graph b) const {
        const KnockonGraph* const other = b.abi();
        double distance = NAN;
        distance_.between(a, {&other, 1}, {&distance, 1});
        return distance;
    }

    /// `find_violation` returns null for a valid pair.
    std::string for_each_pair(
        const char* success_message,
        const std::function<const char*(Graph, Graph, double)>& find_violation) const {
        for (const Graph graph : graph_pointers_) {
            std::vector<double> distances(graph_pointers_.size(), NAN);
            distance_.between(graph, graph_pointers_, distances);
            for (std::size_t i = 0; i < graph_pointers_.size(); ++i) {
                const char* violation = find_violation(graph, graph_pointers_[i], distances[i]);
                if (violation == nullptr) continue;
                throw std::runtime_error{fmt::format(
                    "for graphs of {} and {} nodes at a distance of {}, {}", graph.nodes().size(),
                    graph_pointers_[i]->node_count, distances[i], violation)};
            }
        }
        return fmt::format("{} ({} pairs)", success_message,
                           graph_pointers_.size() * graph_pointers_.size());
    }

    const Distance& distance_;
    PerSegment<char> segment_indices_;
    std::vector<KnockonSymbol> activities_;
    std::vector<std::pair<std::vector<std::uint32_t>, std::vector<std::uint64_t>>> graph_storage_;
    std::vector<KnockonGraph> graphs_;
    std::vector<const KnockonGraph*> graph_pointers_;
};

}  // namespace

Component make_distance_probe() {
    return stage<StrategyProbe<DistanceChecker>>("(distance)", "");
}

}  // namespace knockon::host
