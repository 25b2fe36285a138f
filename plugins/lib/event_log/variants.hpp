// A log reduced to its control flow: each distinct sequence of activities, with its count of cases.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <span>
#include <vector>

namespace knockon::event_log {

/// Activities are numbered densely from 0, so that they index vectors.
using Activity = std::uint32_t;
using Sequence = std::span<const Activity>;

/// Packs two 32-bit values into one hash key.
constexpr std::uint64_t make_pair_key(std::uint32_t first, std::uint32_t second) {
    return std::uint64_t{first} << 32 | second;
}

std::size_t hash_sequence(Sequence sequence);

/// Variants are numbered in order of first appearance.
class Variants final {
public:
    /// Returns the variant's index. Invalidates every `Sequence` returned so far.
    std::size_t add(Sequence sequence, std::int64_t case_count = 1);

    std::size_t size() const { return case_counts_.size(); }
    std::int64_t get_case_count(std::size_t variant) const { return case_counts_[variant]; }
    Sequence operator[](std::size_t variant) const {
        return {activities_.data() + offsets_[variant], activities_.data() + offsets_[variant + 1]};
    }

    /// The sum of the variants' lengths.
    std::size_t get_total_length() const { return activities_.size(); }
    std::int64_t get_total_cases() const { return total_cases_; }
    std::int64_t get_total_events() const { return total_events_; }

private:
    std::vector<Activity> activities_;
    std::vector<std::size_t> offsets_{0};
    std::vector<std::int64_t> case_counts_;
    boost::unordered_flat_map<std::size_t, std::size_t> variant_by_hash_;
    std::int64_t total_cases_ = 0;
    std::int64_t total_events_ = 0;
};

}  // namespace knockon::event_log
