#include "pseudonym_table.hpp"

#include <fmt/format.h>

#include <ranges>

namespace knockon::anonymizer {

std::size_t PseudonymTable::estimate_memory_usage() const {
    return texts_.capacity() + entries_.capacity() * sizeof(Entry) +
           indices_.bucket_count() * sizeof(decltype(indices_)::value_type);
}

PseudonymTable::Entry& PseudonymTable::find_or_insert(std::string_view value) {
    if (const auto found = indices_.find(value); found != indices_.end()) {
        return entries_[found->second];
    }
    const std::string_view stored_value = texts_.keep(value);
    const std::int64_t number = std::ssize(entries_) + 1;
    const Text pseudonym = texts_.keep(fmt::format("{}#{:0{}}", column_, number, digit_count_));
    indices_.emplace(stored_value, entries_.size());
    return entries_.emplace_back(stored_value, number, pseudonym);
}

std::vector<std::string_view> PseudonymTable::list_values() const {
    return entries_ | std::views::transform(&Entry::value) | std::ranges::to<std::vector>();
}

}  // namespace knockon::anonymizer
