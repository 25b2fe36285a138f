// Union-find over the integers in [0, size).
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace knockon::graph {

class DisjointSets final {
public:
    explicit DisjointSets(std::size_t size) : parent_(size) { std::ranges::iota(parent_, 0U); }

    /// Returns the smallest member of the set, independent of the order of merges.
    std::uint32_t find_root(std::uint32_t member) {
        while (parent_[member] != member) {
            parent_[member] = parent_[parent_[member]];
            member = parent_[member];
        }
        return member;
    }

    void merge_sets(std::uint32_t first, std::uint32_t second) {
        first = find_root(first);
        second = find_root(second);
        parent_[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<std::uint32_t> parent_;
};

}  // namespace knockon::graph
