// Random trees and traces, and brute-force reference implementations.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <random>
#include <set>

#include "model/petri_net.hpp"
#include "support/letter_log.hpp"

namespace knockon::discovery {

inline std::vector<std::string> make_alphabet() {
    std::vector<std::string> names;
    for (char letter = 'A'; letter <= 'Z'; ++letter) names.emplace_back(1, letter);
    return names;
}

class RandomGenerator final {
public:
    explicit RandomGenerator(unsigned seed) : random_{seed} {}

    int draw_index(std::size_t limit) { return static_cast<int>(random_() % limit); }

    std::string draw_trace(int max_length, int letter_count) {
        std::string trace(draw_index(max_length + 1), ' ');
        for (char& event : trace) event = static_cast<char>('A' + draw_index(letter_count));
        return trace;
    }

    /// With every operator, silent leaves and repeated labels.
    ProcessTree draw_tree(int leaf_count, int letter_count) {
        if (leaf_count == 1) {
            return draw_index(6) == 0
                       ? ProcessTree{}
                       : ProcessTree::make_leaf(make_alphabet()[draw_index(letter_count)]);
        }
        const auto kind =
            static_cast<Operator>(static_cast<int>(Operator::sequence) + draw_index(5));
        const int left = 1 + draw_index(leaf_count - 1);
        ProcessTree first = draw_tree(left, letter_count);
        return make_binary_tree(kind, std::move(first), draw_tree(leaf_count - left, letter_count));
    }

    /// One run of the tree.
    std::string draw_run(const ProcessTree& tree) {
        const auto& children = tree.children;
        if (children.empty()) return tree.label;
        const ProcessTree& selected = children[draw_index(children.size())];
        if (tree.kind == Operator::choice) return draw_run(selected);

        std::string run;
        if (tree.kind == Operator::loop) {
            for (run = draw_run(children[0]); draw_index(3) == 0; run += draw_run(children[0])) {
                run += draw_run(children[1]);
            }
            return run;
        }
        for (const ProcessTree& child : children) {
            if (tree.kind == Operator::inclusive && &child != &selected && draw_index(2) == 0) {
                continue;
            }
            std::size_t position = 0;
            for (const char event : draw_run(child)) {
                const std::size_t remaining = run.size() - position;
                position += tree.kind == Operator::sequence ? remaining : draw_index(remaining + 1);
                run.insert(position++, 1, event);
            }
        }
        return run;
    }

private:
    std::mt19937 random_;
};

/// The token game on a tree's Petri net, which has at most one token per place, and at most 64
/// places.
class TokenGame final {
public:
    explicit TokenGame(const ProcessTree& tree) {
        for (const auto& transition : to_petri_net(tree).transitions) {
            transitions_.push_back({transition.label.value_or(" ").front(),
                                    make_marking(transition.inputs),
                                    make_marking(transition.outputs)});
        }
    }

    /// Uniform-cost search over all sequences of moves.
    int count_deviations(const std::string& trace) const {
        std::deque<std::tuple<int, std::size_t, Marking>> open{{0, 0, initial}};
        std::set<std::pair<std::size_t, Marking>> visited;
        while (true) {
            const auto [cost, position, marking] = open.front();
            open.pop_front();
            if (position == trace.size() && marking == final) return cost;
            if (!visited.emplace(position, marking).second) continue;
            if (position < trace.size()) open.emplace_back(cost + 1, position + 1, marking);
            for (const auto& [label, next] : find_firings(marking)) {
                if (label == silent) open.emplace_front(cost, position, next);
                if (label == trace[position]) open.emplace_front(cost, position + 1, next);
                open.emplace_back(cost + 1, position, next);
            }
        }
    }

    /// Empty if the prefix does not fit.
    std::set<char> find_enabled_after(const std::string& prefix) const {
        std::set<char> enabled;
        std::vector<std::pair<std::size_t, Marking>> open{{0, initial}};
        std::set<std::pair<std::size_t, Marking>> visited;
        while (!open.empty()) {
            const auto [position, marking] = open.back();
            open.pop_back();
            if (!visited.emplace(position, marking).second) continue;
            for (const auto& [label, next] : find_firings(marking)) {
                if (label == silent) open.emplace_back(position, next);
                if (label == prefix[position]) open.emplace_back(position + 1, next);
                if (label != silent && position == prefix.size()) enabled.insert(label);
            }
        }
        return enabled;
    }

private:
    using Marking = std::uint64_t;

    struct Transition {
        char label;
        Marking inputs;
        Marking outputs;
    };

    static constexpr char silent = ' ';
    static constexpr Marking initial = 1 << PetriNet::source;
    static constexpr Marking final = 1 << PetriNet::sink;

    static Marking make_marking(const std::vector<PetriNet::Place>& places) {
        Marking marking = 0;
        for (const auto position : places) marking |= Marking{1} << position;
        return marking;
    }

    std::vector<std::pair<char, Marking>> find_firings(Marking marking) const {
        std::vector<std::pair<char, Marking>> found;
        for (const auto& [label, inputs, outputs] : transitions_) {
            if ((marking & inputs) == inputs) {
                found.emplace_back(label, (marking & ~inputs) | outputs);
            }
        }
        return found;
    }

    std::vector<Transition> transitions_;
};

}  // namespace knockon::discovery
