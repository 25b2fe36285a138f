// A block-structured process model.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace knockon::discovery {

enum class Operator : std::uint8_t {
    activity,
    silent,
    sequence,
    choice,     ///< Exactly one child.
    parallel,   ///< All children, interleaved.
    inclusive,  ///< At least one child, interleaved.
    loop,       ///< Two children: the first, then any number of times the second and the first.
};

/// Every producer of a tree enforces this depth, so that consumers may recurse.
constexpr int max_tree_depth = 1000;

struct ProcessTree {
    Operator kind = Operator::silent;
    std::string label;  ///< Of an activity.
    std::vector<ProcessTree> children;

    static ProcessTree make_leaf(std::string activity) {
        return {Operator::activity, std::move(activity)};
    }

    /// Appends `child`, or its children if it has the same associative operator.
    void add_child(ProcessTree child);

    bool operator==(const ProcessTree&) const = default;
};

ProcessTree make_binary_tree(Operator kind, ProcessTree first, ProcessTree second);

/// Whether a well-formed node of `kind` may have `count` children.
bool is_valid_child_count(Operator kind, std::size_t count);

/// Returns the standard textual notation: ->( 'a', X( tau, 'b' ) ).
std::string to_text(const ProcessTree& tree);

}  // namespace knockon::discovery
