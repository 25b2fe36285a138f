#include "alignment/precision.hpp"

#include <algorithm>
#include <optional>
#include <ranges>

#include "storage/sort_distinct.hpp"

namespace knockon::discovery {
namespace {

/// Lazy subset construction: a `Subset` is the set of all states that a prefix can reach.
class SubsetAutomaton final {
public:
    using Subset = std::uint32_t;

    explicit SubsetAutomaton(StateSpace model) : space_{std::move(model)} {
        intern_subset(std::array{space_.get_initial_state()});
    }

    static constexpr Subset start = 0;

    std::int64_t get_enabled_count(Subset subset) const { return enabled_counts_[subset]; }

    bool is_accepting(Subset subset) const {
        return std::ranges::any_of(subsets_[subset],
                                   [&](auto state) { return space_.get_min_length(state) == 0; });
    }

    /// Returns nullopt if `activity` is not enabled in `subset`.
    std::optional<Subset> find_successor(Subset subset, Activity activity, std::size_t size_limit) {
        const auto [entry, is_new] =
            transitions_.try_emplace(event_log::make_pair_key(subset, activity));
        if (!is_new) return entry->second;
        reached_.clear();
        for (const StateSpace::State state : subsets_[subset]) {
            for (const auto& step : space_.get_steps(state, activity)) {
                if (space_.get_min_length(step.skipped) == 0) reached_.push_back(step.next);
            }
            if (size() + reached_.size() > size_limit) throw TooManyStates{};
        }
        storage::sort_distinct(reached_);
        if (!reached_.empty()) entry->second = intern_subset(reached_);
        return entry->second;
    }

    std::size_t size() const { return space_.size() + stored_state_count_; }

private:
    Subset intern_subset(std::span<const StateSpace::State> states) {
        const auto subset = static_cast<Subset>(subsets_.add(states));
        if (subset < enabled_counts_.size()) return subset;
        enabled_counts_.push_back(space_.count_enabled(states));
        stored_state_count_ += states.size();
        return subset;
    }

    StateSpace space_;
    Variants subsets_;  ///< Interns each sorted list of states.
    std::vector<std::int64_t> enabled_counts_;
    boost::unordered_flat_map<std::uint64_t, std::optional<Subset>> transitions_;
    std::size_t stored_state_count_ = 0;
    std::vector<StateSpace::State> reached_;
};

/// A prefix shared by a contiguous range of the sorted variants.
struct Prefix {
    std::int64_t case_count = 0;  ///< Cases that continue after the prefix.
    std::int64_t enabled_count = 0;
    std::int64_t observed_count = 0;  ///< Enabled activities that follow in the log.
};

}  // namespace

// The sorted variants are a depth-first traversal of the log's prefix tree, so only the prefixes of
// the current variant are stored.
ReplayResult replay_log(const Variants& log, const StateSpace& model, std::size_t max_states) {
    auto order = std::views::iota(0UZ, log.size()) | std::ranges::to<std::vector>();
    std::ranges::sort(order, [&](std::size_t first, std::size_t second) {
        return std::ranges::lexicographical_compare(log[first], log[second]);
    });

    EscapingEdges sums;
    std::vector<bool> fits(log.size());
    std::vector<Prefix> open_prefixes;
    const auto close_prefixes = [&](std::size_t count) {
        for (; open_prefixes.size() > count; open_prefixes.pop_back()) {
            const Prefix& prefix = open_prefixes.back();
            sums.enabled += prefix.case_count * prefix.enabled_count;
            sums.escaping += prefix.case_count * (prefix.enabled_count - prefix.observed_count);
        }
    };

    SubsetAutomaton replay{model};
    Sequence previous;
    for (const std::size_t variant : order) {
        if (replay.size() > model.size() + StateSpace::cache_limit) replay = SubsetAutomaton{model};
        const std::size_t size_limit = replay.size() + max_states;
        const Sequence trace = log[variant];
        const std::size_t shared_length =
            std::ranges::mismatch(trace, previous).in1 - trace.begin();
        previous = trace;
        close_prefixes(shared_length + 1);

        std::optional<SubsetAutomaton::Subset> subset = SubsetAutomaton::start;
        for (std::size_t length = 0; length < trace.size() && subset; ++length) {
            if (length == open_prefixes.size()) {
                open_prefixes.push_back({.enabled_count = replay.get_enabled_count(*subset)});
            }
            open_prefixes[length].case_count += log.get_case_count(variant);
            subset = replay.find_successor(*subset, trace[length], size_limit);
            if (subset && length >= shared_length) ++open_prefixes[length].observed_count;
        }
        fits[variant] = subset && replay.is_accepting(*subset);
    }
    close_prefixes(0);
    return {sums, std::move(fits)};
}

}  // namespace knockon::discovery
