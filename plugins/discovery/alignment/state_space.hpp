// The states of a process tree, built as they are reached.
#pragma once

#include <array>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "event_log/variants.hpp"
#include "model/process_tree.hpp"

namespace knockon::discovery {

using event_log::Activity;
using event_log::Sequence;
using event_log::Variants;

/// Thrown at the state limit, because an approximate result is never returned.
struct TooManyStates final : std::runtime_error {
    TooManyStates() : std::runtime_error{"the model's state space is too large"} {}
};

/// A state is the expression for the remaining language (an Antimirov partial derivative). There
/// are no silent steps, and equal expressions share one state.
///
/// Not thread-safe: derivatives are cached, so each thread needs its own copy.
class StateSpace final {
public:
    using State = std::uint32_t;

    /// Only the empty run remains.
    static constexpr State finished = 0;

    /// When `size()` has grown by this much, the caller resets its copy between traces.
    static constexpr std::size_t cache_limit = 1'000'000;

    /// One execution of an activity: a shortest run of `skipped`, then the activity itself.
    struct Step {
        State skipped;
        State next;
    };

    /// Sets of activities, hashed to 64 bits by `get_activity_bit`.
    struct ReachabilityMasks {
        std::uint64_t possible = 0;    ///< In some run.
        std::uint64_t repeatable = 0;  ///< Twice in some run.
        std::uint64_t required = 0;    ///< In every run.
        std::uint64_t next = 0;        ///< First in some run.
    };

    /// `names` is indexed by activity. Activities that only `tree` has are appended to it.
    StateSpace(const ProcessTree& tree, std::vector<std::string>& names);

    State get_initial_state() const { return initial_; }
    std::size_t size() const { return terms_.size() + steps_.size() + step_ranges_.size(); }

    /// 0 for an activity that the tree lacks.
    std::uint64_t get_activity_bit(Activity activity) const { return bits_[activity]; }
    const ReachabilityMasks& get_masks(State state) const { return terms_[state].masks; }

    /// The minimum number of activities from `state` to the end.
    std::uint32_t get_min_length(State state) const { return terms_[state].min_length; }
    void append_shortest_run(State state, std::vector<Activity>& run) const;

    /// The number of activities enabled in at least one of `states`.
    std::int64_t count_enabled(std::span<const State> states) const;

    /// Each step skips only what must precede `activity`; parallel branches can be deferred at no
    /// extra cost. The order depends only on the tree. Valid until the next call.
    std::span<const Step> get_steps(State state, Activity activity);

private:
    enum class TermKind : std::uint8_t {
        empty,
        leaf,
        sequence,
        choice,
        parallel,
        inclusive,
        repeat
    };

    struct Term {
        TermKind kind = TermKind::empty;
        State left = finished;  ///< For a leaf, its activity.
        State right = finished;
        std::uint32_t min_length = 0;
        /// Leaves are numbered in the tree's order; the term has none outside [first, last].
        std::uint32_t first_leaf = UINT32_MAX;
        std::uint32_t last_leaf = 0;
        ReachabilityMasks masks;
    };

    struct LeafNumbering;

    State translate_tree(const ProcessTree& tree, LeafNumbering& numbering);
    State make_leaf(Activity activity, LeafNumbering& numbering);
    State make_balanced_term(Operator kind, std::span<const State> operands);
    State make_term(TermKind kind, State left, State right = finished);

    /// Appends to `found` the steps in which `state` executes `leaf`.
    void derive_steps(State state, std::uint32_t leaf, std::vector<Step>& found);
    void derive_iteration(State repeat, std::uint32_t leaf, std::vector<Step>& found);

    /// Among the steps from index `from` with equal `next`, keeps the one with the shortest
    /// `skipped`.
    void deduplicate_steps(std::vector<Step>& found, std::size_t from) const;

    std::vector<Term> terms_{Term{}};
    /// By term kind.
    std::array<boost::unordered_flat_map<std::uint64_t, State>, 7> term_by_operands_;
    std::vector<std::vector<std::uint32_t>> leaves_;  ///< By activity.
    std::vector<std::uint64_t> bits_;                 ///< By activity.
    std::vector<Step> steps_;
    boost::unordered_flat_map<std::uint64_t, std::pair<std::size_t, std::size_t>> step_ranges_;
    /// By (repeat term, leaf). A loop term contains its body twice, so without this cache nested
    /// loops take exponential time.
    boost::unordered_flat_map<std::uint64_t, std::vector<Step>> iteration_steps_;
    State initial_ = finished;
    bool has_bit_collisions_ = false;  ///< The tree has more than 64 activities.
};

}  // namespace knockon::discovery
