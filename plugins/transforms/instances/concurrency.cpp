#include "concurrency.hpp"

#include <algorithm>
#include <ranges>

namespace knockon::instances {

void ConcurrencyOracle::add_trace(std::span<const Symbol> activities) {
    // The pairs of a trace are quadratic in its distinct activities.
    constexpr std::size_t max_distinct_count = 48;
    std::vector<std::pair<Symbol, int>> occurrences;
    for (const Symbol activity : activities) {
        const auto known = std::ranges::find(occurrences, activity, &std::pair<Symbol, int>::first);
        if (known != occurrences.end()) {
            ++known->second;
        } else if (occurrences.size() < max_distinct_count) {
            occurrences.emplace_back(activity, 1);
        }
    }
    for (const auto [index, first] : std::views::enumerate(occurrences)) {
        ++trace_counts_[first.first.id()];
        for (const auto& [second, count] : occurrences | std::views::drop(index + 1)) {
            if (count == first.second) ++order_counts_[Segment{first.first, second}.key()];
        }
    }
}

void ConcurrencyOracle::fit() {
    constexpr double min_joint_share = 0.9;
    constexpr double min_mandatory_share = 0.8;
    constexpr double min_order_share = 0.05;
    constexpr double min_order_count = 5;
    for (const auto& [key, count] : order_counts_) {
        const Symbol first = Symbol::from_id(key >> 32);
        const Symbol second = Symbol::from_id(static_cast<KnockonSymbol>(key));
        const auto reverse = order_counts_.find(Segment{second, first}.key());
        if (reverse == order_counts_.end()) continue;
        const double joint_count = count + reverse->second;
        const double rarer_count = std::min(trace_counts_[first.id()], trace_counts_[second.id()]);
        if (joint_count < min_joint_share * rarer_count ||
            std::min(count, reverse->second) <
                std::max(min_order_count, min_order_share * joint_count)) {
            continue;
        }
        concurrent_pairs_.insert(key);
        has_concurrency_.resize(std::max<std::size_t>(has_concurrency_.size(), first.id() + 1));
        has_concurrency_[first.id()] = 1;
        if (joint_count >= min_mandatory_share * trace_counts_[first.id()])
            mandatory_partners_[first.id()].push_back(second);
    }
    for (auto& [id, partners] : mandatory_partners_) std::ranges::sort(partners, {}, &Symbol::text);
    order_counts_ = {};
}

}  // namespace knockon::instances
