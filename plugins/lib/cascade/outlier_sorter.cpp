#include "cascade/outlier_sorter.hpp"

#include <fmt/core.h>

#include "storage/memory_limit.hpp"
#include "text/number_text.hpp"

namespace knockon::cascade {

OutlierSorter::OutlierSorter(Context context, OutlierStore& store)
    : memory_budget_{context.memory_budget()},
      store_{store},
      sorted_rows_{context, types::outliers(), memory_budget_ / 2} {}

void OutlierSorter::state(Archive& archive) {
    BatchBuilder rows{types::outliers()};
    for_each_added([&](const Batch& batch) { rows.append(batch); });
    archive(rows);
    if (archive.restoring()) add(rows.view());
}

std::span<const StoredOutlier> OutlierSorter::load_next_chunk(const MemberSlots& slots) {
    if (!std::exchange(is_reading_, true)) next_batch_ = sorted_rows_.read_next_batch();
    store_.compact(slots);
    const std::size_t retained_bytes = store_.estimate_memory_usage();
    if (storage::exceeds_memory_budget(retained_bytes, memory_budget_)) {
        throw std::runtime_error{
            fmt::format("the cascades that are open at one time exceed the memory limit, with {} "
                        "so far; raise --memory-limit, or make the detector stricter",
                        text::format_count(std::ssize(store_), "outlier"))};
    }
    // Geometric growth bounds the number of compactions that move one outlier.
    const std::size_t capacity = std::max(memory_budget_ / 2, retained_bytes + retained_bytes / 4);
    while (next_batch_ && store_.estimate_memory_usage() <= capacity) {
        store_.append(*next_batch_);
        next_batch_ = sorted_rows_.read_next_batch();
    }
    return store_.bind_new_rows();
}

}  // namespace knockon::cascade
