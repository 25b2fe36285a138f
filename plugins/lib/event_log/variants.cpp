#include "event_log/variants.hpp"

#include <algorithm>
#include <string_view>

namespace knockon::event_log {

std::size_t hash_sequence(Sequence sequence) {
    return std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(sequence.data()), sequence.size_bytes()});
}

std::size_t Variants::add(Sequence sequence, std::int64_t case_count) {
    total_cases_ += case_count;
    total_events_ += case_count * std::ssize(sequence);

    // On a collision, the next hash value is probed.
    for (std::size_t hash = hash_sequence(sequence);; ++hash) {
        const auto [entry, is_new] = variant_by_hash_.try_emplace(hash, size());
        const std::size_t variant = entry->second;
        if (is_new) {
            activities_.insert(activities_.end(), sequence.begin(), sequence.end());
            offsets_.push_back(activities_.size());
            case_counts_.push_back(case_count);
            return variant;
        }
        if (std::ranges::equal((*this)[variant], sequence)) {
            case_counts_[variant] += case_count;
            return variant;
        }
    }
}

}  // namespace knockon::event_log
