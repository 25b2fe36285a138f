// Event-time ordering of a bounded input. `ReorderBuffer` orders an unbounded one.
#pragma once

#include "cascade/outlier_store.hpp"
#include "storage/sorted_rows.hpp"

namespace knockon::cascade {

/// Takes outliers in any order, and loads them into a store by `get_sort_key`, in chunks bounded by
/// the stage's memory budget. An input that fits the budget is one chunk.
class OutlierSorter final {
public:
    OutlierSorter(Context context, OutlierStore& store);

    // Before the first `load_next_chunk`.

    void add(const Batch& outliers) { sorted_rows_.add(outliers); }
    void state(Archive& archive);

    template <class Visit>
    void for_each_added(Visit visit) {
        sorted_rows_.for_each_added(visit);
    }

    /// Compacts the store to the outliers in `slots`, then appends the next chunk and returns it.
    /// Throws if the outliers in `slots` alone exceed the budget.
    std::span<const StoredOutlier> load_next_chunk(const MemberSlots& slots);

    /// Whether the last chunk has been loaded.
    bool is_exhausted() const { return is_reading_ && !next_batch_; }

private:
    std::size_t memory_budget_;
    OutlierStore& store_;
    storage::SortedRows<OutlierRows> sorted_rows_;
    bool is_reading_ = false;
    std::optional<Batch> next_batch_;  // The first rows of the next chunk.
};

}  // namespace knockon::cascade
