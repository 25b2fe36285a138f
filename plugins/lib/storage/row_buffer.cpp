#include "storage/row_buffer.hpp"

namespace knockon::storage {

RowBuffer::RowBuffer(Context context, const KnockonType& type,
                     std::optional<std::size_t> window_size)
    : context_{context}, window_size_{window_size}, previous_window_{type}, current_window_{type} {}

void RowBuffer::add(const Batch& batch) {
    total_row_count_ += static_cast<std::int64_t>(batch.size());
    if (window_size_) return add_to_window(batch);
    if (!spool_) spool_ = context_.create_spool();
    spool_->append(batch);
}

void RowBuffer::add_to_window(const Batch& batch) {
    current_window_.append_headers(batch);
    for (RowRange remaining = batch.root().rows(); !remaining.empty();) {
        const std::uint32_t row_count =
            std::min<std::size_t>(remaining.size(), *window_size_ - current_window_.size());
        current_window_.append(batch, row_list({remaining.first, remaining.first + row_count}));
        remaining.first += row_count;
        if (current_window_.size() < *window_size_) continue;
        std::swap(previous_window_, current_window_);
        current_window_ = BatchBuilder{previous_window_.type()};
    }
}

void RowBuffer::for_each_batch(const std::function<void(const Batch&)>& visit) {
    visit(previous_window_.view());
    visit(current_window_.view());
    if (spool_) spool_->for_each(visit);
}

void RowBuffer::state(Archive& archive) {
    if (spool_) spool_->for_each([&](const Batch& batch) { previous_window_.append(batch); });
    spool_.reset();
    archive(total_row_count_, previous_window_, current_window_);
}

}  // namespace knockon::storage
