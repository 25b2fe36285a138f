#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace knockon::visualization {

/// Returns the `max_count` indices in [0, `count`) with the highest `get_weight`, in descending
/// order of weight. Ties go to the lower index.
template <class Weight>
std::vector<std::uint32_t> select_top_k(std::size_t count, std::size_t max_count,
                                        Weight get_weight) {
    std::vector<std::uint32_t> indices(count);
    std::ranges::iota(indices, 0);
    std::ranges::stable_sort(indices, std::greater{}, get_weight);
    indices.resize(std::min(count, max_count));
    return indices;
}

/// As `select_top_k`, but in ascending order of index.
template <class Weight>
std::vector<std::uint32_t> select_top_k_in_index_order(std::size_t count, std::size_t max_count,
                                                       Weight get_weight) {
    std::vector<std::uint32_t> selected = select_top_k(count, max_count, get_weight);
    std::ranges::sort(selected);
    return selected;
}

}  // namespace knockon::visualization
