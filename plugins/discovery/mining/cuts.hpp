// Cut detection, after Leemans, "Robust Process Mining with Guarantees", chapter 6.
#pragma once

#include <optional>

#include "mining/graph.hpp"
#include "model/process_tree.hpp"

namespace knockon::discovery {

/// A partition of the activities into two or more parts. A sequence's parts are in order; a
/// loop's part 0 is its body, and each other part is a redo part.
struct Cut {
    Operator kind = Operator::sequence;
    std::vector<std::uint32_t> part_by_activity;  ///< By activity.
    std::uint32_t part_count = 0;
};

/// Tries choice, sequence, parallel and loop, in that order.
std::optional<Cut> find_cut(const Graph& graph);

}  // namespace knockon::discovery
