#pragma once

#include <cmath>
#include <knockon/values.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace knockon::filters {

/// Option values, parsed for comparison with a column of any type: "5" matches the text 5, the
/// integer 5 and the number 5.0.
class ValueSet final {
public:
    explicit ValueSet(std::span<const std::string> texts);

    /// Returns whether `value` equals an option value, and marks each such value as matched.
    bool match_value(Text value) { return mark_matches(texts_, value.view()); }
    bool match_value(Symbol value) { return mark_matches(texts_, value.text()); }
    bool match_value(std::int64_t value) { return mark_matches(integers_, value); }
    bool match_value(double value) { return !std::isnan(value) && mark_matches(numbers_, value); }
    bool match_value(bool value) { return mark_matches(booleans_, value); }
    bool match_value(Time value) { return mark_matches(times_, value); }

    /// Returns the option values that nothing has matched, sorted.
    std::vector<std::string> list_unmatched() const;

private:
    /// From a parsed value to its index in the option.
    template <class Key>
    using Index = std::multimap<Key, std::size_t, std::less<>>;

    bool mark_matches(const auto& index, auto value) {
        const auto [first, last] = index.equal_range(value);
        for (auto entry = first; entry != last; ++entry) is_matched_[entry->second] = true;
        return first != last;
    }

    Index<std::string> texts_;
    Index<std::int64_t> integers_;
    Index<double> numbers_;
    Index<bool> booleans_;
    Index<Time> times_;
    std::vector<bool> is_matched_;
};

}  // namespace knockon::filters
