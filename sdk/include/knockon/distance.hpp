// Writing a distance between cascades: a plain class with
//
//     struct Options { ... };                                        see options.hpp
//     double between(knockon::Graph, knockon::Graph) const;          symmetric; 0 for equal graphs
//
// and optionally, to let DBSCAN skip comparisons,
//
//     std::size_t least_shared(std::size_t nodes, double eps) const;  see KnockonDistanceMethods
//     static constexpr bool ignores_edges = true;
#pragma once

#include <knockon/columns.hpp>
#include <knockon/plugin.hpp>
#include <knockon/segments.hpp>

namespace knockon {

/// The structure of a cascade. Node and edge ids are consistent across graphs.
class Graph final {
public:
    Graph(const KnockonGraph* graph) : abi_{graph} {}

    /// Ascending.
    std::span<const std::uint32_t> nodes() const { return {abi_->nodes, abi_->node_count}; }
    /// Ascending; each is source << 32 | target.
    std::span<const std::uint64_t> edges() const { return {abi_->edges, abi_->edge_count}; }

    Segment segment(std::uint32_t node) const {
        const KnockonSymbol* names = abi_->activities + std::size_t{2} * node;
        return {Symbol::from_id(names[0]), Symbol::from_id(names[1])};
    }

    const KnockonGraph* abi() const { return abi_; }

private:
    const KnockonGraph* abi_;
};

/// Returns the size of the intersection of two sorted ranges.
template <class T>
std::size_t count_shared(std::span<const T> a, std::span<const T> b) {
    std::size_t shared = 0;
    for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
        const T left = a[i];
        const T right = b[j];
        shared += left == right;
        i += left <= right;
        j += right <= left;
    }
    return shared;
}

/// An option that holds a distance: `knockon::Distance distance{"mcs"};`
class Distance final : public Slot<KnockonDistanceMethods> {
public:
    static constexpr const char* slot = "distance";
    using Slot::Slot;

    void between(Graph graph, std::span<const KnockonGraph* const> others,
                 std::span<double> distances) const {
        detail::check(
            methods_.between(self_, graph.abi(), others.data(), others.size(), distances.data()));
    }

    std::size_t least_shared(std::size_t nodes, double eps) const {
        std::size_t shared = 0;
        if (methods_.least_shared != nullptr) {
            detail::check(methods_.least_shared(self_, nodes, eps, &shared));
        }
        return shared;
    }

    bool ignores_edges() const { return methods_.ignores_edges != 0; }
};

template <class T>
Component distance(const char* name, const char* summary) {
    constexpr bool has_between = requires(const T distance, Graph graph) {
        { distance.between(graph, graph) } -> std::convertible_to<double>;
    };
    static_assert(
        has_between,
        "a distance needs a public `double between(knockon::Graph a, knockon::Graph b) const`");

    using Self = detail::Instance<T, Columns>;
    static KnockonDistanceMethods methods{sizeof(methods)};
    if constexpr (has_between) {
        methods.between = [](const void* self, const KnockonGraph* graph,
                             const KnockonGraph* const* others, std::size_t count, double* out) {
            return Self::call(self, [&](const T& distance) {
                for (std::size_t i = 0; i < count; ++i) {
                    out[i] = distance.between(Graph{graph}, Graph{others[i]});
                }
            });
        };
    }
    if constexpr (requires { &T::least_shared; }) {
        methods.least_shared = [](const void* self, std::size_t nodes, double eps,
                                  std::size_t* out) {
            return Self::call(self,
                              [&](const T& distance) { *out = distance.least_shared(nodes, eps); });
        };
    }
    if constexpr (requires { T::ignores_edges; }) methods.ignores_edges = T::ignores_edges;
    return Self::describe(name, summary, Distance::slot, &methods);
}

}  // namespace knockon
