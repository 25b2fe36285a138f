#pragma once

#include <atomic>
#include <memory>
#include <mutex>

namespace knockon::host {

/// Allocates up to a budget from slabs large enough for huge pages. A slab is unmapped, and
/// returned to the budget, when its last allocation is freed. Thread-safe.
class SlabPool final {
public:
    explicit SlabPool(std::size_t budget);

    /// Returns null if the budget is exhausted. `size` must be a multiple of the required
    /// alignment. The pool must outlive the allocation.
    std::shared_ptr<char> allocate(std::size_t size);

private:
    std::shared_ptr<char> map_slab(std::size_t size);

    std::size_t slab_size_;
    std::atomic<std::size_t> remaining_budget_;
    std::mutex mutex_;
    std::weak_ptr<char> current_slab_;
    std::size_t used_bytes_ = 0;  // Of `current_slab_`.
};

}  // namespace knockon::host
