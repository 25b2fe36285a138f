#include "alignment/aligner.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace knockon::discovery {

void Aligner::reset_search(Sequence trace) {
    suffixes_.assign(trace.size() + 1, {});
    for (std::size_t position = trace.size(); position-- > 0;) {
        const std::uint64_t bit = space_.get_activity_bit(trace[position]);
        const SuffixSummary& next_suffix = suffixes_[position + 1];
        suffixes_[position] = {next_suffix.present_mask | bit,
                               next_suffix.repeated_mask | (next_suffix.present_mask & bit),
                               next_suffix.unknown_event_count + (bit == 0 ? 1 : 0)};
    }
    min_costs_.reset(trace.size() + 1);
    nodes_.clear();
    open_buckets_.clear();
    current_estimate_ = 0;
}

// In any order, events that the state cannot execute are log moves, and required activities that
// the suffix lacks are model moves. At the end of the trace the bound is exact.
std::uint32_t Aligner::compute_lower_bound(const Node& node) const {
    if (node.position + 1 == suffixes_.size()) return space_.get_min_length(node.state);
    const SuffixSummary& suffix = suffixes_[node.position];
    const StateSpace::ReachabilityMasks& masks = space_.get_masks(node.state);
    return suffix.unknown_event_count + std::popcount(suffix.present_mask & ~masks.possible) +
           std::popcount(suffix.repeated_mask & ~masks.repeatable) +
           std::popcount(masks.required & ~suffix.present_mask);
}

void Aligner::push_node(const Node& node) {
    std::uint32_t& min_cost = min_costs_.at(node.position, node.state);
    if (min_cost <= node.cost) return;
    min_cost = node.cost;
    if (nodes_.size() >= max_states_) throw TooManyStates{};

    const std::size_t estimate =
        std::max<std::size_t>(current_estimate_, node.cost + compute_lower_bound(node));
    if (estimate >= open_buckets_.size()) open_buckets_.resize(estimate + 1);
    open_buckets_[estimate].push_back(static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back(node);
}

void Aligner::expand_node(std::uint32_t index, Activity activity) {
    const Node node = nodes_[index];
    if (min_costs_.at(node.position, node.state) < node.cost) return;
    push_node({node.state, node.position + 1, node.cost + 1, index, std::nullopt});
    // Buckets are LIFO, so reverse order expands the step with the lowest leaf index first.
    const auto steps = space_.get_steps(node.state, activity);
    if (space_.size() > initial_space_.size() + max_states_) throw TooManyStates{};
    for (const StateSpace::Step step : std::views::reverse(steps)) {
        const std::uint32_t cost = node.cost + space_.get_min_length(step.skipped);
        push_node({step.next, node.position + 1, cost, index, step.skipped});
    }
}

std::vector<Move> Aligner::reconstruct_moves(std::uint32_t goal, Sequence trace) const {
    std::vector<const Node*> path(trace.size());
    for (std::uint32_t index = goal; index != 0; index = nodes_[index].parent) {
        path[nodes_[index].position - 1] = &nodes_[index];
    }

    std::vector<Move> moves;
    const auto append_model_moves = [&](State state) {
        std::vector<Activity> run;
        space_.append_shortest_run(state, run);
        for (const Activity activity : run) moves.push_back({Move::Kind::model, activity});
    };
    for (std::size_t position = 0; position < trace.size(); ++position) {
        const std::optional<State>& skipped = path[position]->skipped;
        if (skipped) append_model_moves(*skipped);
        moves.push_back({skipped ? Move::Kind::synchronous : Move::Kind::log, trace[position]});
    }
    append_model_moves(nodes_[goal].state);
    return moves;
}

std::vector<Move> Aligner::search_alignment(Sequence trace) {
    reset_search(trace);
    push_node({space_.get_initial_state(), 0, 0, 0, std::nullopt});
    // Log moves always reach the end of the trace, so the open list is never exhausted.
    while (true) {
        while (open_buckets_[current_estimate_].empty()) ++current_estimate_;
        const std::uint32_t index = open_buckets_[current_estimate_].back();
        open_buckets_[current_estimate_].pop_back();
        const std::uint32_t position = nodes_[index].position;
        if (position == trace.size()) return reconstruct_moves(index, trace);
        expand_node(index, trace[position]);
    }
}

std::vector<Move> Aligner::align_trace(Sequence trace) {
    if (space_.size() > initial_space_.size() + StateSpace::cache_limit) space_ = initial_space_;
    try {
        return search_alignment(trace);
    } catch (const TooManyStates&) {
        // Retries without cached states, so that the limit is independent of earlier traces.
        space_ = initial_space_;
        return search_alignment(trace);
    }
}

}  // namespace knockon::discovery
