// One column of the option `with` or `without` of `case_filter`.
#pragma once

#include <knockon/log.hpp>
#include <set>

#include "value_set.hpp"

namespace knockon::filters {

class ValueCondition final {
public:
    /// With `should_match`, a case must have one of `values`; otherwise it must have none.
    ValueCondition(std::string column, std::span<const std::string> values, bool should_match)
        : column_{std::move(column)}, values_{values}, should_match_{should_match} {}

    /// Clears the entry of `is_selected` for each trace that fails the condition.
    void apply_to(const Traces& log, std::vector<bool>& is_selected);

    const char* get_option_name() const { return should_match_ ? "with" : "without"; }

    /// Returns a message for each value that no case has had.
    std::vector<std::string> describe_unmatched_values() const;

    /// Returns some of the column's text values for an error message, or "" if there are none.
    std::string format_examples() const;

private:
    void add_example(std::string_view value);

    std::string column_;
    ValueSet values_;
    bool should_match_;
    std::set<std::string> examples_;
    std::size_t sampled_count_ = 0;
};

}  // namespace knockon::filters
