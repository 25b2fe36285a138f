// Random numbers that are identical on every platform.
//
// The standard distributions, std::log and std::exp differ between libraries. These functions use
// only the operations that IEEE 754 defines exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "statistics/splitmix64.hpp"

namespace knockon::simulator {

/// The natural logarithm of a positive number, to about twelve digits.
double compute_portable_log(double x);

/// e to the power of `x`, to about twelve digits.
double compute_portable_exp(double x);

/// Each (seed, stream) pair selects an independent SplitMix64 sequence.
class RandomGenerator final {
public:
    RandomGenerator(std::uint64_t seed, std::uint64_t stream)
        : seed_{statistics::mix_bits(statistics::mix_bits(seed) + stream)} {}

    /// In (0, 1).
    double draw_uniform() { return (static_cast<double>(draw_bits() >> 12) + 0.5) * 0x1p-52; }
    double draw_between(double low, double high) { return low + (high - low) * draw_uniform(); }
    std::size_t draw_index(std::size_t limit) {
        return static_cast<std::size_t>(draw_bits() % limit);
    }
    bool draw_bernoulli(double probability) {
        return probability > 0 && draw_uniform() < probability;
    }
    double draw_exponential() { return -compute_portable_log(draw_uniform()); }
    double draw_normal();

    template <typename T>
    void shuffle(std::span<T> items) {
        for (std::size_t remaining = items.size(); remaining > 1; --remaining) {
            std::swap(items[remaining - 1], items[draw_index(remaining)]);
        }
    }

private:
    std::uint64_t draw_bits() { return statistics::compute_splitmix64(seed_, ++draw_count_); }

    std::uint64_t seed_;
    std::uint64_t draw_count_ = 0;
    double spare_normal_ = 0;
};

}  // namespace knockon::simulator
