// The contingency table of two clusterings whose item sets may differ.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>

namespace knockon::evaluation {

/// The index of the cascade or pattern that contains an item; empty if the input lacks the item.
using Group = std::optional<std::uint32_t>;

class ContingencyTable final {
public:
    void add(Group left, Group right);

    std::size_t get_shared_count() const { return shared_count_; }
    std::size_t get_left_only_count() const { return left_only_count_; }
    std::size_t get_right_only_count() const { return right_only_count_; }

    /// Hubert and Arabie's adjusted Rand index: 1 for equal clusterings, about 0 for independent
    /// ones. An item missing from one input is a singleton there. Returns nothing without items.
    std::optional<double> compute_adjusted_rand_index() const;

private:
    /// Counts the pairs of items that have the same key.
    struct PairCounter {
        boost::unordered_flat_map<std::uint64_t, std::uint64_t> sizes;
        std::uint64_t pair_count = 0;

        void add(std::uint64_t key) { pair_count += sizes[key]++; }
    };

    std::size_t shared_count_ = 0;
    std::size_t left_only_count_ = 0;
    std::size_t right_only_count_ = 0;
    PairCounter left_pairs_;
    PairCounter right_pairs_;
    PairCounter joint_pairs_;
};

}  // namespace knockon::evaluation
