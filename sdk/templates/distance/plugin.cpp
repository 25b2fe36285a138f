// knockon/distance.hpp lists the methods of a distance.
#include <knockon/distance.hpp>

namespace {

/// A weighted mean of the Jaccard distances of two cascades' nodes and edges.
class Jaccard final {
public:
    struct Options {
        double edge_weight = 0.5;

        void declare(knockon::OptionList& list) {
            list.add("edge_weight", edge_weight, "Weight of edges against nodes").between(0, 1);
        }
    };

    explicit Jaccard(const Options& options) : edge_weight_{options.edge_weight} {}

    double between(knockon::Graph a, knockon::Graph b) const {
        return (1 - edge_weight_) * compute_jaccard_distance(a.nodes(), b.nodes()) +
               edge_weight_ * compute_jaccard_distance(a.edges(), b.edges());
    }

private:
    template <class T>
    static double compute_jaccard_distance(std::span<const T> a, std::span<const T> b) {
        const double intersection_size = knockon::count_shared(a, b);
        const double union_size = a.size() + b.size() - intersection_size;
        return union_size > 0 ? 1 - intersection_size / union_size : 0;
    }

    double edge_weight_;
};

}  // namespace

KNOCKON_PLUGIN("@NAME@", knockon::distance<Jaccard>("@NAME@", "Compares shared nodes and edges"))
