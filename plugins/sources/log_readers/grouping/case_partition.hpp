// A partition of up to 4,096 consecutive cases, small enough to be sorted in the CPU cache.
#pragma once

#include <memory>
#include <vector>

#include "parsing/rows/event_record.hpp"

namespace knockon::log_readers {

struct CasePartition {
    std::vector<std::string_view> ids;
    /// Records, in file order within each case. `case_in_partition` indexes `ids`.
    std::vector<std::span<const parsing::Word>> pages;
    /// Keeps the records alive.
    std::shared_ptr<const void> storage;
};

/// The events of a partition, grouped by case.
class PartitionTraces final {
public:
    PartitionTraces() = default;

    /// Leaves each case's events in file order.
    explicit PartitionTraces(CasePartition partition);

    /// A stable sort. Ties are ordered by the word `layout.sorting`, if there is one. An event
    /// without a time of day may follow later times of its day.
    void sort_by_time(const parsing::RecordLayout& layout);

    std::size_t size() const { return partition_.ids.size(); }
    std::string_view get_case_id(std::size_t trace) const { return partition_.ids[trace]; }

    /// The events of the traces in [`first`, `last`).
    std::span<const parsing::EventRecord* const> get_events(std::size_t first,
                                                            std::size_t last) const {
        return {events_.get() + starts_[first], events_.get() + starts_[last]};
    }

private:
    CasePartition partition_;
    std::vector<std::size_t> starts_;
    std::unique_ptr<const parsing::EventRecord*[]> events_;
};

}  // namespace knockon::log_readers
