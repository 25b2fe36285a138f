// SplitMix64 (Steele, Lea and Flood) as a counter-based generator.
#pragma once

#include <cstdint>

namespace knockon::statistics {

/// SplitMix64's output function: a bijective 64-bit hash.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// Returns output number `draw_count`, counted from 1, of the sequence for `seed`.
constexpr std::uint64_t compute_splitmix64(std::uint64_t seed, std::uint64_t draw_count) {
    return mix_bits(seed + draw_count * 0x9e3779b97f4a7c15);
}

}  // namespace knockon::statistics
