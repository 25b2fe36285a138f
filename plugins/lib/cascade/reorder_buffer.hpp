// Event-time ordering of an unbounded input. `OutlierSorter` orders a bounded one.
#pragma once

#include "cascade/open_cascades.hpp"

namespace knockon::cascade {

/// A priority queue of the outliers that the watermark has not passed. Ties are in arrival order.
class ReorderBuffer final {
public:
    enum class Order {
        start_time,  ///< By lagged start, then by `get_sort_key`.
        known_time,
    };

    ReorderBuffer(OutlierStore& store, Order order) : store_{store}, is_after_{order} {}

    /// Appends `outliers` to the store. If the store has doubled since its last compaction, first
    /// frees the rows that neither this buffer nor `cascades` points to.
    void add(const Batch& outliers, OpenCascades& cascades);

    /// The time, by `Order`, of the first outlier; `Time::max()` if the buffer is empty.
    Time get_next_time() const;

    /// Removes the first outlier. The buffer must not be empty.
    InputOutlier pop_next();

    // Checkpoint format 1 has other fields of the stage between these parts.

    void transfer_arrival_count(Archive& archive) { archive(arrival_count_); }
    void transfer_outliers(Archive& archive);
    /// With `Order::start_time`, this must follow `transfer_outliers` and end the state.
    void transfer_lagged_starts(Archive& archive);

private:
    struct IsAfter {
        bool operator()(const InputOutlier& a, const InputOutlier& b) const;

        Order order;
    };

    void restore_heap_order();

    OutlierStore& store_;
    IsAfter is_after_;
    std::vector<InputOutlier> heap_;
    std::uint64_t arrival_count_ = 0;
    std::size_t retained_row_count_ = 0;  // The store's size after its last compaction.
};

}  // namespace knockon::cascade
