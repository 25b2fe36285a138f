#pragma once

#include <algorithm>
#include <vector>

namespace knockon::storage {

/// Sorts `items` in ascending order and removes duplicates.
template <class Item>
void sort_distinct(std::vector<Item>& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace knockon::storage
