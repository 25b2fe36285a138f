// Appends to a vector whose memory another core has last read.
#pragma once

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <cstddef>
#include <vector>

namespace knockon::log_readers::xes {

#ifdef __x86_64__
/// The first x86-64 processors lack the instruction, so the compiler does not use it by itself.
inline const bool has_prefetchw = [] {
    constexpr unsigned extended_features = 0x8000'0001;
    unsigned features = 0;
    unsigned unused = 0;
    __get_cpuid(extended_features, &unused, &unused, &features, &unused);
    return (features & bit_PRFCHW) != 0;
}();

[[gnu::always_inline]] inline void prefetch_for_writing(const void* address) {
    if (has_prefetchw) asm("prefetchw (%0)" : : "r"(address));
}
#else
inline void prefetch_for_writing(const void* address) {
    __builtin_prefetch(address, 1);
}
#endif

/// Acquiring a cache line from another core is slow, so it is prefetched 16 records ahead.
template <class Record>
[[gnu::always_inline]] inline Record& append_with_prefetch(std::vector<Record>& records) {
    constexpr std::size_t prefetch_distance = 16;
    if (records.size() + prefetch_distance < records.capacity()) {
        prefetch_for_writing(records.data() + records.size() + prefetch_distance);
    }
    return records.emplace_back();
}

}  // namespace knockon::log_readers::xes
