#include "model/petri_net.hpp"

namespace knockon::discovery {
namespace {

using Place = PetriNet::Place;

/// No block produces into its entry place or consumes from its exit place, so blocks share places.
class NetBuilder final {
public:
    void add_tree(const ProcessTree& tree, Place entry, Place exit) {
        switch (tree.kind) {
            case Operator::activity:
                return net_.transitions.push_back({tree.label, {entry}, {exit}});
            case Operator::silent: return add_silent({entry}, {exit});
            case Operator::sequence: return add_sequence(tree, entry, exit);
            case Operator::loop: return add_loop(tree, entry, exit);
            case Operator::parallel:
            case Operator::inclusive: return add_branches(tree, entry, exit);
            case Operator::choice:
                for (const ProcessTree& child : tree.children) add_tree(child, entry, exit);
        }
    }

    PetriNet take_net() { return std::move(net_); }

private:
    Place add_place() { return net_.place_count++; }

    void add_silent(std::vector<Place> inputs, std::vector<Place> outputs) {
        net_.transitions.push_back({std::nullopt, std::move(inputs), std::move(outputs)});
    }

    void add_sequence(const ProcessTree& tree, Place entry, Place exit) {
        for (const ProcessTree& child : tree.children) {
            const Place next = &child == &tree.children.back() ? exit : add_place();
            add_tree(child, entry, next);
            entry = next;
        }
    }

    void add_loop(const ProcessTree& tree, Place entry, Place exit) {
        const Place before = add_place();
        const Place after = add_place();
        add_silent({entry}, {before});
        add_tree(tree.children[0], before, after);
        add_tree(tree.children[1], after, before);
        add_silent({after}, {exit});
    }

    void add_branches(const ProcessTree& tree, Place entry, Place exit) {
        std::vector<Place> starts;
        std::vector<Place> ends;
        for (const ProcessTree& child : tree.children) {
            starts.push_back(add_place());
            ends.push_back(add_place());
            add_tree(child, starts.back(), ends.back());
        }
        if (tree.kind == Operator::inclusive) make_optional(starts, ends);
        add_silent({entry}, std::move(starts));
        add_silent(std::move(ends), {exit});
    }

    /// Inserts a gate place before each branch. After one branch has started, the others are
    /// optional.
    void make_optional(std::vector<Place>& starts, std::vector<Place>& ends) {
        const Place none_started = add_place();
        const Place any_started = add_place();
        for (std::size_t branch = 0; branch < starts.size(); ++branch) {
            const Place gate = add_place();
            add_silent({gate, none_started}, {starts[branch], any_started});
            add_silent({gate, any_started}, {starts[branch], any_started});
            add_silent({gate, any_started}, {ends[branch], any_started});
            starts[branch] = gate;
        }
        starts.push_back(none_started);
        ends.push_back(any_started);
    }

    PetriNet net_;
};

}  // namespace

PetriNet to_petri_net(const ProcessTree& tree) {
    NetBuilder builder;
    builder.add_tree(tree, PetriNet::source, PetriNet::sink);
    return builder.take_net();
}

}  // namespace knockon::discovery
