#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace knockon::statistics {

/// Returns the linearly interpolated quantile of unsorted numbers or durations. `values` must not
/// be empty.
template <typename Number>
Number compute_quantile(std::vector<Number> values, double probability) {
    const double position = probability * static_cast<double>(values.size() - 1);
    const auto lower = values.begin() + static_cast<std::ptrdiff_t>(position);
    std::nth_element(values.begin(), lower, values.end());
    if (lower + 1 == values.end()) return *lower;
    const Number step = *std::min_element(lower + 1, values.end()) - *lower;
    const double fraction = position - std::floor(position);
    if constexpr (std::is_arithmetic_v<Number>) {
        return *lower + static_cast<Number>(step * fraction);
    } else {
        return *lower + Number{static_cast<typename Number::rep>(step.count() * fraction)};
    }
}

}  // namespace knockon::statistics
