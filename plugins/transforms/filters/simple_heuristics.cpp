#include "simple_heuristics.hpp"

#include <algorithm>
#include <functional>

namespace knockon::filters {

using ActivityCounts = event_log::DirectlyFollows::ActivityCounts;

SimpleHeuristics::RareShares SimpleHeuristics::find_rare_activities(
    std::int64_t ActivityCounts::* count, double share) const {
    std::vector<std::int64_t> counts;
    for (const ActivityCounts& activity_counts : counts_.get_activity_counts()) {
        counts.push_back(activity_counts.*count);
    }
    std::ranges::sort(counts, std::greater{});
    const double total = std::ranges::fold_left(counts, 0.0, std::plus{});

    std::int64_t covered = 0;
    std::int64_t min_retained_count = 0;
    for (const std::int64_t next : counts) {
        covered += next;
        min_retained_count = next;
        if (covered / total >= share) break;
    }

    RareShares result;
    for (const ActivityCounts& activity_counts : counts_.get_activity_counts()) {
        result.emplace_back();
        if (activity_counts.*count < min_retained_count) {
            result.back() = activity_counts.*count / total;
        }
    }
    return result;
}

void SimpleHeuristics::fit() {
    rare_starts_ = find_rare_activities(&ActivityCounts::starts, shares_.starts);
    rare_ends_ = find_rare_activities(&ActivityCounts::ends, shares_.ends);
    rare_events_ = find_rare_activities(&ActivityCounts::events, shares_.events);
}

void SimpleHeuristics::classify_trace(Sequence trace, FilterDecision& decision) {
    if (const auto share = rare_starts_[trace.front()]) {
        decision.trace = {.reason = "rare start", .position = 0, .measure = share};
        return;
    }
    if (const auto share = rare_ends_[trace.back()]) {
        decision.trace = {.reason = "rare end", .position = trace.size() - 1, .measure = share};
        return;
    }
    for (std::size_t position = 0; position < trace.size(); ++position) {
        if (const auto share = rare_events_[trace[position]]) {
            decision.events.push_back(
                {.reason = "rare activity", .position = position, .measure = share});
        }
    }
}

}  // namespace knockon::filters
