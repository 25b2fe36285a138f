// Counts of each activity's events, trace starts and trace ends, and of each directly-follows pair.
#pragma once

#include <vector>

#include "event_log/pair_table.hpp"

namespace knockon::event_log {

class DirectlyFollows final {
public:
    struct Pair {
        Activity from = 0;
        Activity to = 0;
        std::int64_t count = 0;
    };

    struct ActivityCounts {
        std::int64_t events = 0;
        std::int64_t starts = 0;
        std::int64_t ends = 0;
    };

    DirectlyFollows() = default;
    explicit DirectlyFollows(const Variants& log);

    void add(Sequence sequence, std::int64_t case_count = 1);

    std::int64_t get_count(Activity from, Activity to) const { return pair_counts_.get(from, to); }

    /// The pairs that occur, ordered by (from, to).
    std::vector<Pair> get_pairs() const;

    /// Indexed by activity, up to the highest one seen.
    const std::vector<ActivityCounts>& get_activity_counts() const { return activity_counts_; }

private:
    PairTable<std::int64_t> pair_counts_;
    std::vector<ActivityCounts> activity_counts_;
};

}  // namespace knockon::event_log
