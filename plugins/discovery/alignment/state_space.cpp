#include "alignment/state_space.hpp"

#include <algorithm>
#include <bit>
#include <boost/unordered/unordered_flat_set.hpp>
#include <utility>

#include "storage/sort_distinct.hpp"

namespace knockon::discovery {

struct StateSpace::LeafNumbering {
    std::vector<std::string>& names;
    boost::unordered_flat_map<std::string, Activity> by_name;
    std::uint32_t leaf_count = 0;
    std::uint32_t label_count = 0;

    Activity intern(const std::string& name) {
        const auto [entry, is_new] = by_name.try_emplace(name, names.size());
        if (is_new) names.push_back(name);
        return entry->second;
    }
};

StateSpace::StateSpace(const ProcessTree& tree, std::vector<std::string>& names)
    : leaves_(names.size()), bits_(names.size()) {
    LeafNumbering numbering{names};
    for (Activity activity = 0; activity < names.size(); ++activity) {
        numbering.by_name.emplace(names[activity], activity);
    }
    initial_ = translate_tree(tree, numbering);
    has_bit_collisions_ = numbering.label_count > 64;
}

StateSpace::State StateSpace::translate_tree(const ProcessTree& tree, LeafNumbering& numbering) {
    if (tree.kind == Operator::silent) return finished;
    if (tree.kind == Operator::activity) return make_leaf(numbering.intern(tree.label), numbering);

    std::vector<State> operands;
    operands.reserve(tree.children.size());
    for (const ProcessTree& child : tree.children) {
        operands.push_back(translate_tree(child, numbering));
    }
    if (tree.kind != Operator::loop) return make_balanced_term(tree.kind, operands);
    const State iteration = make_term(TermKind::sequence, operands[1], operands[0]);
    return make_term(TermKind::sequence, operands[0], make_term(TermKind::repeat, iteration));
}

StateSpace::State StateSpace::make_leaf(Activity activity, LeafNumbering& numbering) {
    leaves_.resize(numbering.names.size());
    bits_.resize(numbering.names.size());
    if (bits_[activity] == 0) bits_[activity] = std::uint64_t{1} << (numbering.label_count++ % 64);
    const std::uint32_t leaf_index = numbering.leaf_count++;
    leaves_[activity].push_back(leaf_index);
    terms_.push_back(
        {.kind = TermKind::leaf,
         .left = activity,
         .min_length = 1,
         .first_leaf = leaf_index,
         .last_leaf = leaf_index,
         .masks = {
             .possible = bits_[activity], .required = bits_[activity], .next = bits_[activity]}});
    return static_cast<State>(terms_.size() - 1);
}

// A balanced tree limits a step through n children to O(log n) new terms.
StateSpace::State StateSpace::make_balanced_term(Operator kind, std::span<const State> operands) {
    if (operands.size() == 1) return operands.front();
    const State left = make_balanced_term(kind, operands.first(operands.size() / 2));
    const State right = make_balanced_term(kind, operands.subspan(operands.size() / 2));
    switch (kind) {
        case Operator::sequence: return make_term(TermKind::sequence, left, right);
        case Operator::choice: return make_term(TermKind::choice, left, right);
        case Operator::parallel: return make_term(TermKind::parallel, left, right);
        default: return make_term(TermKind::inclusive, left, right);
    }
}

StateSpace::State StateSpace::make_term(TermKind kind, State left, State right) {
    if (kind == TermKind::sequence || kind == TermKind::parallel) {
        if (left == finished) return right;
        if (right == finished) return left;
    } else if (left == finished && right == finished) {
        return finished;
    }
    const auto [entry, is_new] = term_by_operands_[std::to_underlying(kind)].try_emplace(
        event_log::make_pair_key(left, right), terms_.size());
    if (!is_new) return entry->second;

    const Term& first = terms_[left];
    const Term& second = terms_[right];
    Term term{kind, left, right};
    term.first_leaf = std::min(first.first_leaf, second.first_leaf);
    term.last_leaf = std::max(first.last_leaf, second.last_leaf);
    term.masks.possible = first.masks.possible | second.masks.possible;
    term.masks.repeatable = first.masks.repeatable | second.masks.repeatable;
    if (kind == TermKind::repeat) {
        term.masks.repeatable = term.masks.possible;
    } else if (kind == TermKind::choice || kind == TermKind::inclusive) {
        term.min_length = std::min(first.min_length, second.min_length);
        term.masks.required = first.masks.required & second.masks.required;
    } else {
        term.min_length = first.min_length + second.min_length;
        term.masks.required = first.masks.required | second.masks.required;
    }
    if (kind != TermKind::choice) {
        term.masks.repeatable |= first.masks.possible & second.masks.possible;
    }
    const bool is_second_blocked = kind == TermKind::sequence && first.min_length > 0;
    term.masks.next = first.masks.next | (is_second_blocked ? 0 : second.masks.next);
    terms_.push_back(term);
    return entry->second;
}

void StateSpace::append_shortest_run(State state, std::vector<Activity>& run) const {
    const Term& term = terms_[state];
    if (term.min_length == 0) return;
    if (term.kind == TermKind::leaf) {
        run.push_back(term.left);
    } else if (term.kind == TermKind::choice || term.kind == TermKind::inclusive) {
        append_shortest_run(get_min_length(term.left) == term.min_length ? term.left : term.right,
                            run);
    } else {
        append_shortest_run(term.left, run);
        append_shortest_run(term.right, run);
    }
}

std::int64_t StateSpace::count_enabled(std::span<const State> states) const {
    if (!has_bit_collisions_) {
        std::uint64_t next = 0;
        for (const State state : states) next |= get_masks(state).next;
        return std::popcount(next);
    }
    std::vector<Activity> activities;
    boost::unordered_flat_set<State> visited_loops;
    std::vector<State> pending{states.begin(), states.end()};
    while (!pending.empty()) {
        const State state = pending.back();
        const Term& term = terms_[state];
        pending.pop_back();
        if (term.kind == TermKind::repeat && !visited_loops.insert(state).second) continue;
        if (term.kind == TermKind::leaf) {
            activities.push_back(term.left);
        } else if (term.kind != TermKind::empty) {
            pending.push_back(term.left);
            if (term.kind != TermKind::sequence || get_min_length(term.left) == 0) {
                pending.push_back(term.right);
            }
        }
    }
    storage::sort_distinct(activities);
    return std::ssize(activities);
}

void StateSpace::derive_iteration(State repeat, std::uint32_t leaf, std::vector<Step>& found) {
    const auto key = event_log::make_pair_key(repeat, leaf);
    if (!iteration_steps_.contains(key)) {
        std::vector<Step> steps;
        derive_steps(terms_[repeat].left, leaf, steps);
        for (Step& step : steps) step.next = make_term(TermKind::sequence, step.next, repeat);
        iteration_steps_.emplace(key, std::move(steps));
    }
    std::ranges::copy(iteration_steps_.at(key), std::back_inserter(found));
}

void StateSpace::derive_steps(State state, std::uint32_t leaf, std::vector<Step>& found) {
    if (leaf < terms_[state].first_leaf || leaf > terms_[state].last_leaf) return;
    // Copied, because `make_term` may reallocate `terms_`.
    const Term term = terms_[state];
    if (term.kind == TermKind::leaf) return found.push_back({finished, finished});
    if (term.kind == TermKind::repeat) return derive_iteration(state, leaf, found);

    const std::size_t left_begin = found.size();
    derive_steps(term.left, leaf, found);
    const std::size_t right_begin = found.size();
    derive_steps(term.right, leaf, found);
    if (term.kind == TermKind::choice) return;

    // After one operand of `inclusive` has started, the other is optional.
    const auto get_remaining_operand = [&](State operand) {
        return term.kind == TermKind::inclusive ? make_term(TermKind::choice, finished, operand)
                                                : operand;
    };
    const TermKind combined_kind =
        term.kind == TermKind::sequence ? TermKind::sequence : TermKind::parallel;
    for (std::size_t index = left_begin; index < found.size(); ++index) {
        Step& step = found[index];
        if (index < right_begin) {
            step.next = make_term(combined_kind, step.next, get_remaining_operand(term.right));
        } else if (combined_kind == TermKind::parallel) {
            step.next = make_term(combined_kind, get_remaining_operand(term.left), step.next);
        } else if (get_min_length(term.left) > 0) {
            step.skipped = make_term(TermKind::sequence, term.left, step.skipped);
        }
    }
    deduplicate_steps(found, left_begin);
}

void StateSpace::deduplicate_steps(std::vector<Step>& found, std::size_t from) const {
    const auto first = found.begin() + static_cast<std::ptrdiff_t>(from);
    auto unique_end = first;
    for (const Step step : std::span{first, found.end()}) {
        const auto duplicate = std::ranges::find(first, unique_end, step.next, &Step::next);
        if (duplicate == unique_end) {
            *unique_end++ = step;
        } else if (get_min_length(step.skipped) < get_min_length(duplicate->skipped)) {
            *duplicate = step;
        }
    }
    found.erase(unique_end, found.end());
}

std::span<const StateSpace::Step> StateSpace::get_steps(State state, Activity activity) {
    const auto [entry, is_new] =
        step_ranges_.try_emplace(event_log::make_pair_key(state, activity));
    auto& [first, count] = entry->second;
    if (is_new) {
        first = steps_.size();
        for (const std::uint32_t leaf_index : leaves_[activity]) {
            derive_steps(state, leaf_index, steps_);
        }
        count = steps_.size() - first;
    }
    return std::span{steps_}.subspan(first, count);
}

}  // namespace knockon::discovery
