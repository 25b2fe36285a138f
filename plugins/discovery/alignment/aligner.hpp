// Optimal alignments of traces with a process tree.
#pragma once

#include <optional>

#include "alignment/min_cost_table.hpp"

namespace knockon::discovery {

struct Move {
    enum class Kind : std::uint8_t {
        synchronous,
        log,    ///< An event that the model does not allow at this position.
        model,  ///< An activity that the model requires and the trace lacks.
    };

    Kind kind;
    Activity activity;
};

/// A* over (position in the trace, state). Each log move and visible model move costs 1.
class Aligner final {
public:
    /// `model` must outlive this. One search may create `max_states` nodes, and add as many entries
    /// to the state space.
    Aligner(const StateSpace& model, std::size_t max_states)
        : initial_space_{model}, space_{model}, max_states_{max_states} {}

    /// The result is independent of earlier calls. Throws TooManyStates.
    std::vector<Move> align_trace(Sequence trace);

private:
    using State = StateSpace::State;

    struct Node {
        State state;
        std::uint32_t position;
        std::uint32_t cost;
        std::uint32_t parent;
        std::optional<State> skipped;  ///< Absent after a log move.
    };

    /// The activities in a suffix of the trace.
    struct SuffixSummary {
        std::uint64_t present_mask = 0;
        std::uint64_t repeated_mask = 0;
        std::uint32_t unknown_event_count = 0;  ///< Events whose activity the model lacks.
    };

    std::vector<Move> search_alignment(Sequence trace);
    void reset_search(Sequence trace);
    std::uint32_t compute_lower_bound(const Node& node) const;
    void push_node(const Node& node);
    void expand_node(std::uint32_t index, Activity activity);
    std::vector<Move> reconstruct_moves(std::uint32_t goal, Sequence trace) const;

    const StateSpace& initial_space_;
    StateSpace space_;
    std::size_t max_states_;
    std::vector<SuffixSummary> suffixes_;
    std::vector<Node> nodes_;
    MinCostTable min_costs_;
    std::vector<std::vector<std::uint32_t>> open_buckets_;  ///< By estimated total cost.
    std::size_t current_estimate_ = 0;                      ///< The bucket being expanded.
};

}  // namespace knockon::discovery
