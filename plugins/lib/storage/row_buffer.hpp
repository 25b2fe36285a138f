// Buffers a stage's input for a later pass, and saves it in checkpoints.
#pragma once

#include <functional>
#include <knockon/stage.hpp>

namespace knockon::storage {

/// Retains every row in a spool or, given `window_size`, only the latest root rows: at least
/// `window_size` and fewer than twice that. The selection does not depend on batch boundaries.
class RowBuffer final {
public:
    RowBuffer(Context context, const KnockonType& type,
              std::optional<std::size_t> window_size = {});

    void add(const Batch& batch);

    /// Visits the rows in insertion order. A batch is valid until `visit` returns.
    void for_each_batch(const std::function<void(const Batch&)>& visit);

    /// The number of root rows added, including evicted ones.
    std::int64_t get_total_row_count() const { return total_row_count_; }

    void state(Archive& archive);

private:
    void add_to_window(const Batch& batch);

    Context context_;
    std::optional<std::size_t> window_size_;
    std::int64_t total_row_count_ = 0;
    BatchBuilder previous_window_;  // Without a window: the rows in the last checkpoint.
    BatchBuilder current_window_;
    std::optional<Spool> spool_;
};

}  // namespace knockon::storage
