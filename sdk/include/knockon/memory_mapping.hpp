// Large allocations that bypass the heap.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace knockon {

/// Zero-initialized anonymous memory, returned to the system on destruction. A mapping of at least
/// `huge_page_size` bytes is aligned to that size and requests transparent huge pages.
class MemoryMapping final {
public:
    static constexpr std::size_t huge_page_size = 2 << 20;

    /// `data()` is null if `size` is 0 or the system refuses the allocation.
    explicit MemoryMapping(std::size_t size) : mapping_{nullptr, Unmap{0}} {
        const std::size_t padding = size >= huge_page_size ? huge_page_size : 0;
        if (size > SIZE_MAX / 2) return;
        const auto page_size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
        size = (size + page_size - 1) / page_size * page_size;
        void* const start = ::mmap(nullptr, size + padding, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) return;
        char* aligned = static_cast<char*>(start);
        if (padding > 0) {
            // Unused padding would count towards RLIMIT_DATA, so it is unmapped.
            const std::size_t offset = -reinterpret_cast<std::uintptr_t>(start) % huge_page_size;
            aligned += offset;
            if (offset > 0) ::munmap(start, offset);
            ::munmap(aligned + size, padding - offset);
            ::madvise(aligned, size, MADV_HUGEPAGE);
        }
        mapping_ = {aligned, Unmap{size}};
    }

    void* data() const { return mapping_.get(); }

private:
    struct Unmap {
        std::size_t size;

        void operator()(void* start) const { ::munmap(start, size); }
    };

    std::unique_ptr<void, Unmap> mapping_;
};

}  // namespace knockon
