#include "grouping/slab.hpp"

#include <algorithm>

namespace knockon::log_readers {

Slab SlabReserve::acquire_slab(std::size_t words) {
    if (words > Slab::huge_page_words) return Slab{words};
    const std::scoped_lock lock{mutex_};
    ++acquired_count_;
    if (ready_.empty()) return Slab{};
    Slab slab = std::move(ready_.back());
    ready_.pop_back();
    return slab;
}

void SlabReserve::refill() {
    constexpr std::size_t max_spare_slabs = 4;
    constexpr std::size_t small_page_words = 4096 / sizeof(parsing::Word);
    std::unique_lock lock{mutex_};
    // A small log never needs a reserve.
    if (ready_.size() + pending_count_ >= std::min(acquired_count_ / 2, max_spare_slabs)) return;
    ++pending_count_;
    lock.unlock();

    Slab slab;
    for (std::size_t offset = 0; offset < slab.size(); offset += small_page_words)
        slab.data()[offset] = 0;

    lock.lock();
    --pending_count_;
    ready_.push_back(std::move(slab));
}

parsing::Word* SlabArena::allocate(std::size_t words, SlabReserve& reserve) {
    if (slabs_.empty() || used_words_ + words > slabs_.back().size()) {
        slabs_.push_back(reserve.acquire_slab(words));
        used_words_ = 0;
    }
    used_words_ += words;
    return slabs_.back().data() + used_words_ - words;
}

}  // namespace knockon::log_readers
