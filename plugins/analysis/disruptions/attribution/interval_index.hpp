#pragma once

#include <ranges>

#include "attribution/disruption.hpp"

namespace knockon::disruptions {

/// Finds the intervals that overlap a time range, among intervals that seldom nest.
template <class Value>
class IntervalIndex final {
public:
    void add(TimeRange times, Value value) { entries_.push_back({times, times.end, value}); }

    /// Ends the adding.
    void sort() {
        std::ranges::stable_sort(entries_, {},
                                 [](const Entry& entry) { return entry.times.begin; });
        for (auto [previous, entry] : std::views::pairwise(entries_)) {
            entry.max_end = std::max(entry.max_end, previous.max_end);
        }
    }

    /// Calls `visit(value)`, in order of begin.
    void visit_overlaps(TimeRange times, auto visit) const {
        auto entry = std::ranges::lower_bound(entries_, times.begin, {}, &Entry::max_end);
        for (; entry != entries_.end() && entry->times.begin <= times.end; ++entry) {
            if (entry->times.end >= times.begin) visit(entry->value);
        }
    }

private:
    struct Entry {
        TimeRange times;
        /// Of this entry and all before it.
        double max_end;
        Value value;
    };

    std::vector<Entry> entries_;
};

}  // namespace knockon::disruptions
