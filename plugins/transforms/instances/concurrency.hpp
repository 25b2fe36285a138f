// Which activities lie on parallel branches.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <knockon/segments.hpp>
#include <span>
#include <vector>

namespace knockon::instances {

/// Two activities are concurrent if they occur equally often in nearly every trace that has the
/// rarer one, in either order. A loop, or a choice that is made repeatedly, fails the first test.
class ConcurrencyOracle final {
public:
    /// Takes the completions of one trace, in order.
    void add_trace(std::span<const Symbol> activities);
    /// Ends the adding.
    void fit();

    bool has_concurrency(Symbol activity) const {
        return activity.id() < has_concurrency_.size() && has_concurrency_[activity.id()];
    }
    bool are_concurrent(Symbol first, Symbol second) const {
        return concurrent_pairs_.contains(Segment{first, second}.key());
    }
    /// The concurrent activities that nearly every trace with `activity` has, by name.
    std::span<const Symbol> get_mandatory_partners(Symbol activity) const {
        const auto found = mandatory_partners_.find(activity.id());
        return found != mandatory_partners_.end() ? found->second : std::span<const Symbol>{};
    }
    std::size_t count_pairs() const { return concurrent_pairs_.size() / 2; }

private:
    boost::unordered_flat_map<KnockonSymbol, double> trace_counts_;
    /// The traces that have both activities equally often, and the first one first.
    boost::unordered_flat_map<std::uint64_t, double> order_counts_;
    boost::unordered_flat_set<std::uint64_t> concurrent_pairs_;
    boost::unordered_flat_map<KnockonSymbol, std::vector<Symbol>> mandatory_partners_;
    std::vector<std::uint8_t> has_concurrency_;
};

}  // namespace knockon::instances
