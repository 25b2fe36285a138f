#pragma once

#include <cstdint>

namespace knockon::time {

struct FloorDivision {
    std::int64_t quotient;
    std::int64_t remainder;  ///< In [0, divisor).
};

/// Rounds towards negative infinity, as times before 1970 require. `divisor` must be positive.
constexpr FloorDivision floor_divide(std::int64_t dividend, std::int64_t divisor) {
    const std::int64_t remainder = dividend % divisor;
    if (remainder < 0) return {dividend / divisor - 1, remainder + divisor};
    return {dividend / divisor, remainder};
}

}  // namespace knockon::time
