#include "engine/slab_pool.hpp"

#include <algorithm>
#include <knockon/memory_mapping.hpp>
#include <optional>
#include <utility>

namespace knockon::host {

SlabPool::SlabPool(std::size_t budget)
    : slab_size_{std::min<std::size_t>(budget / 4, 8 << 20)}, remaining_budget_{budget} {}

std::shared_ptr<char> SlabPool::allocate(std::size_t size) {
    const std::lock_guard lock{mutex_};
    // An allocation this large would leave much of a shared slab unused.
    if (size > slab_size_ / 4) return map_slab(size);
    std::shared_ptr<char> slab = current_slab_.lock();
    if (!slab || used_bytes_ + size > slab_size_) {
        slab = map_slab(slab_size_);
        if (!slab) return nullptr;
        current_slab_ = slab;
        used_bytes_ = 0;
    }
    return {slab, slab.get() + std::exchange(used_bytes_, used_bytes_ + size)};
}

std::shared_ptr<char> SlabPool::map_slab(std::size_t size) {
    if (size > remaining_budget_) return nullptr;
    MemoryMapping mapping{size};
    auto* const start = static_cast<char*>(mapping.data());
    if (start == nullptr) return nullptr;
    remaining_budget_ -= size;
    // The deleter outlives its call while `current_slab_` refers to the slab, so it unmaps
    // explicitly.
    auto release_slab = [this, size, owned = std::optional{std::move(mapping)}](char*) mutable {
        owned.reset();
        remaining_budget_ += size;
    };
    return {start, std::move(release_slab)};
}

}  // namespace knockon::host
