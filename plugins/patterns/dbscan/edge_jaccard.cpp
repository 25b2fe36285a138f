#include <knockon/distance.hpp>

namespace knockon::patterns {
namespace {

class EdgeJaccard final {
public:
    double between(Graph a, Graph b) const {
        const std::size_t shared = count_shared(a.edges(), b.edges());
        const std::size_t union_size = a.edges().size() + b.edges().size() - shared;
        if (union_size == 0) return std::ranges::equal(a.nodes(), b.nodes()) ? 0 : 1;
        return static_cast<double>(union_size - shared) / static_cast<double>(union_size);
    }

    /// Graphs at a distance below 1 share an edge, or all their nodes.
    std::size_t least_shared(std::size_t nodes, double eps) const {
        return eps < 1 ? std::min<std::size_t>(nodes, 2) : 0;
    }
};

}  // namespace

Component make_edge_jaccard() {
    return distance<EdgeJaccard>("edge_jaccard",
                                 "The fraction of the directed edges that only one graph has");
}

}  // namespace knockon::patterns
