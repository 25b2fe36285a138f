#include "cascade/reorder_buffer.hpp"

#include <ranges>

#include "event_log/known_times.hpp"
#include "storage/state_extension.hpp"

namespace knockon::cascade {

bool ReorderBuffer::IsAfter::operator()(const InputOutlier& a, const InputOutlier& b) const {
    if (order == Order::known_time) {
        return std::pair{a.known_time, a.arrival_index} > std::pair{b.known_time, b.arrival_index};
    }
    if (a.lagged_start != b.lagged_start) return a.lagged_start > b.lagged_start;
    if (is_ordered_before(b.outlier, a.outlier)) return true;
    return !is_ordered_before(a.outlier, b.outlier) && a.arrival_index > b.arrival_index;
}

void ReorderBuffer::add(const Batch& outliers, OpenCascades& cascades) {
    constexpr std::size_t min_rows_between_compactions = 256;
    if (store_.size() >= 2 * retained_row_count_ + min_rows_between_compactions) {
        MemberSlots slots = cascades.prepare_compaction();
        for (InputOutlier& input : heap_) slots.push_back(&input.outlier);
        store_.compact(slots);
        retained_row_count_ = store_.size();
    }
    store_.append(outliers);
    const auto known_times = event_log::get_known_times(outliers.root());
    const auto lagged_starts = event_log::get_lagged_starts(outliers.root());
    for (const auto [row, outlier] : std::views::enumerate(store_.bind_new_rows())) {
        heap_.push_back({&outlier, known_times[row], arrival_count_++, lagged_starts[row]});
        std::ranges::push_heap(heap_, is_after_);
    }
}

Time ReorderBuffer::get_next_time() const {
    if (heap_.empty()) return Time::max();
    const InputOutlier& next = heap_.front();
    return is_after_.order == Order::known_time ? next.known_time : next.lagged_start;
}

InputOutlier ReorderBuffer::pop_next() {
    std::ranges::pop_heap(heap_, is_after_);
    const InputOutlier next = heap_.back();
    heap_.pop_back();
    return next;
}

void ReorderBuffer::transfer_outliers(Archive& archive) {
    std::size_t count = heap_.size();
    archive(count);
    heap_.resize(count);
    for (InputOutlier& input : heap_) input.transfer_state(archive, store_);
    if (archive.restoring() && is_after_.order == Order::known_time) restore_heap_order();
}

void ReorderBuffer::transfer_lagged_starts(Archive& archive) {
    const bool is_saved = storage::transfer_extension_marker(archive);
    for (InputOutlier& input : heap_) {
        if (is_saved) {
            archive(input.lagged_start);
        } else {
            input.lagged_start = Outlier{input.outlier}.start();
        }
    }
    if (archive.restoring()) restore_heap_order();
}

/// The format does not require heap order.
void ReorderBuffer::restore_heap_order() {
    if (!std::ranges::is_heap(heap_, is_after_)) std::ranges::make_heap(heap_, is_after_);
}

}  // namespace knockon::cascade
