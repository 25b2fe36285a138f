#include <cmath>
#include <knockon/distance.hpp>

namespace knockon::patterns {
namespace {

/// Bunke and Shearer's metric. No two nodes of a cascade have the same segment, so the maximum
/// common subgraph is the intersection of the node sets.
class MaximumCommonSubgraph final {
public:
    static constexpr bool ignores_edges = true;

    double between(Graph a, Graph b) const {
        const std::size_t max_size = std::max(a.nodes().size(), b.nodes().size());
        if (max_size == 0) return 0;
        return 1 - static_cast<double>(count_shared(a.nodes(), b.nodes())) / max_size;
    }

    std::size_t least_shared(std::size_t nodes, double eps) const {
        return static_cast<std::size_t>(std::max(0.0, std::ceil((1 - eps) * nodes)));
    }
};

}  // namespace

Component make_mcs() {
    return distance<MaximumCommonSubgraph>(
        "mcs", "The fraction of the larger graph's nodes that the other lacks");
}

}  // namespace knockon::patterns
