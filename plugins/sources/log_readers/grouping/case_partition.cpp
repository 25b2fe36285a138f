#include "grouping/case_partition.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>
#include <set>

namespace knockon::log_readers {
namespace {

constexpr std::size_t max_short_trace_size = 32;
constexpr std::size_t max_medium_trace_size = 1 << 20;

/// Rank sort: quadratic, but branch-free.
void sort_short_trace(std::span<const parsing::EventRecord*> events) {
    std::array<std::int64_t, max_short_trace_size> keys;
    std::array<const parsing::EventRecord*, max_short_trace_size> unsorted;
    for (std::size_t index = 0; index < events.size(); ++index) {
        // Times in the years 1 to 9999 leave enough spare bits for the index, which breaks ties.
        keys[index] = events[index]->time * std::int64_t{max_short_trace_size} +
                      static_cast<std::int64_t>(index);
        unsorted[index] = events[index];
    }
    for (std::size_t index = 0; index < events.size(); ++index) {
        std::size_t rank = 0;
        for (std::size_t other = 0; other < events.size(); ++other)
            rank += keys[other] < keys[index];
        events[rank] = unsorted[index];
    }
}

/// Sorts a contiguous copy of the times, because the records are scattered in memory.
void sort_medium_trace(std::span<const parsing::EventRecord*> events) {
    const std::vector unsorted(events.begin(), events.end());
    std::vector<__int128_t> keys(events.size());
    for (std::size_t index = 0; index < keys.size(); ++index) {
        keys[index] = __int128_t{events[index]->time} * max_medium_trace_size + index;
    }
    boost::sort::pdqsort_branchless(keys.begin(), keys.end());
    for (std::size_t index = 0; index < keys.size(); ++index)
        events[index] = unsorted[keys[index] & (max_medium_trace_size - 1)];
}

/// A date without a time of day sorts after the events of that day that precede it in the file.
void sort_trace_with_dates(std::span<const parsing::EventRecord*> events, std::size_t sorting) {
    constexpr std::int64_t day_length = std::int64_t{86'400} * 1'000'000;
    std::set<std::int64_t> earlier_times;
    std::vector<std::pair<std::pair<std::int64_t, double>, const parsing::EventRecord*>> keyed;
    for (const parsing::EventRecord* event : events) {
        std::int64_t time = event->time;
        if (event->is_date_only) {
            const auto next_day = earlier_times.lower_bound(time + day_length);
            if (next_day != earlier_times.begin()) time = std::max(time, *std::prev(next_day));
        } else {
            earlier_times.insert(time);
        }
        keyed.push_back({{time, sorting != 0 ? event->read_word<double>(sorting) : 0}, event});
    }
    std::ranges::stable_sort(keyed, {}, [](const auto& entry) { return entry.first; });
    for (std::size_t index = 0; index < events.size(); ++index) events[index] = keyed[index].second;
}

}  // namespace

PartitionTraces::PartitionTraces(CasePartition partition)
    : partition_{std::move(partition)}, starts_(partition_.ids.size() + 2) {
    // Counting sort. Counts are offset by 2, so that the scatter pass leaves each case's start at
    // its own index.
    for (const auto page : partition_.pages) {
        parsing::for_each_record(page, [&](const parsing::EventRecord& event) {
            ++starts_[event.case_in_partition + 2];
        });
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    events_ = std::make_unique_for_overwrite<const parsing::EventRecord*[]>(starts_.back());
    for (const auto page : partition_.pages) {
        parsing::for_each_record(page, [&](const parsing::EventRecord& event) {
            events_[starts_[event.case_in_partition + 1]++] = &event;
        });
    }
}

void PartitionTraces::sort_by_time(const parsing::RecordLayout& layout) {
    const auto is_earlier = [sorting = layout.sorting](const parsing::EventRecord* a,
                                                       const parsing::EventRecord* b) {
        if (sorting == 0 || a->time != b->time) return a->time < b->time;
        return a->read_word<double>(sorting) < b->read_word<double>(sorting);
    };
    for (std::size_t trace = 0; trace < size(); ++trace) {
        const std::span events{events_.get() + starts_[trace], events_.get() + starts_[trace + 1]};
        if (std::ranges::is_sorted(events, is_earlier)) continue;
        std::size_t date_count = 0;
        for (const parsing::EventRecord* event : events) date_count += event->is_date_only;
        if (date_count != 0 && date_count != events.size()) {
            sort_trace_with_dates(events, layout.sorting);
        } else if (layout.sorting != 0 || events.size() > max_medium_trace_size) {
            std::ranges::stable_sort(events, is_earlier);
        } else if (events.size() > max_short_trace_size) {
            sort_medium_trace(events);
        } else {
            sort_short_trace(events);
        }
    }
}

}  // namespace knockon::log_readers
