// Allocation of huge-page slabs for the case grouper.
#pragma once

#include <knockon/memory_mapping.hpp>
#include <mutex>
#include <new>
#include <vector>

#include "parsing/rows/event_record.hpp"

namespace knockon::log_readers {

/// Zero-initialized words. With 4 KiB pages, page faults and TLB misses would dominate the
/// grouping.
class Slab final {
public:
    static constexpr std::size_t huge_page_words =
        MemoryMapping::huge_page_size / sizeof(parsing::Word);

    explicit Slab(std::size_t words = huge_page_words)
        : mapping_{words * sizeof(parsing::Word)}, size_{words} {
        if (mapping_.data() == nullptr) throw std::bad_alloc{};
    }

    parsing::Word* data() const { return static_cast<parsing::Word*>(mapping_.data()); }
    std::size_t size() const { return size_; }

private:
    MemoryMapping mapping_;
    std::size_t size_;
};

/// A reserve of pre-faulted slabs. Faulting one in takes milliseconds in a virtual machine, which
/// would stall the serial grouping step and all threads behind it.
class SlabReserve final {
public:
    /// Returns a slab of at least `words` words.
    Slab acquire_slab(std::size_t words);

    /// Adds a slab if the reserve is low. Thread-safe.
    void refill();

private:
    std::mutex mutex_;
    std::vector<Slab> ready_;
    std::size_t pending_count_ = 0;
    std::size_t acquired_count_ = 0;
};

/// A bump allocator over slabs. Allocations are valid until the arena is destroyed.
class SlabArena final {
public:
    parsing::Word* allocate(std::size_t words, SlabReserve& reserve);

private:
    std::vector<Slab> slabs_;
    std::size_t used_words_ = 0;
};

}  // namespace knockon::log_readers
