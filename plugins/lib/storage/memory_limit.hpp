// The memory check for data that cannot be spilled in parts: a single case or cascade.
#pragma once

#include <algorithm>
#include <cstddef>

namespace knockon::storage {

/// Whether a stage must reject an indivisible allocation of `bytes`.
constexpr bool exceeds_memory_budget(std::size_t bytes, std::size_t budget) {
    // Below this size, the program's own code dominates memory use.
    constexpr std::size_t min_budget = 32 << 20;
    return bytes > std::max(budget, min_budget);
}

}  // namespace knockon::storage
