#include "value_condition.hpp"

#include <fmt/format.h>

#include "event_log/log_columns.hpp"

namespace knockon::filters {

void ValueCondition::apply_to(const Traces& log, std::vector<bool>& is_selected) {
    const bool is_case_column = column_ == "case" || column_.starts_with(event_log::case_prefix);
    // An attribute whose values differ in type has a column for each.
    std::vector<AnyColumn> columns;
    for (const AnyColumn column : (is_case_column ? log.traces : log.events).columns()) {
        if (column.name() == column_) columns.push_back(column);
    }
    for (const std::uint32_t trace : log.rows()) {
        bool has_match = false;
        const auto visit_value = [&]<class T>(T value) {
            has_match |= values_.match_value(value);
            if constexpr (std::same_as<T, Symbol>) add_example(value.text());
            if constexpr (std::same_as<T, Text>) add_example(value.view());
        };
        for (const auto row : is_case_column ? RowRange{trace, trace + 1} : log.events_of(trace)) {
            for (const AnyColumn column : columns) column.visit(row, visit_value);
        }
        if (has_match != should_match_) is_selected[trace] = false;
    }
}

void ValueCondition::add_example(std::string_view value) {
    constexpr std::size_t max_sampled = 10'000;
    constexpr std::size_t max_examples = 12;
    constexpr std::size_t max_bytes = 80;
    if (++sampled_count_ > max_sampled || examples_.size() == max_examples) return;
    if (value.size() <= max_bytes) examples_.emplace(value);
}

std::vector<std::string> ValueCondition::describe_unmatched_values() const {
    std::vector<std::string> messages;
    for (const std::string& value : values_.list_unmatched()) {
        messages.push_back(fmt::format("no case has {:?} in the column {:?}", value, column_));
    }
    return messages;
}

std::string ValueCondition::format_examples() const {
    if (examples_.empty()) return "";
    return fmt::format(", whose values include {:?}", fmt::join(examples_, ", "));
}

}  // namespace knockon::filters
