#include "parsing/rows/column_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>
#include <vector>

#include "parsing/rows/text.hpp"

namespace knockon::parsing {
namespace {

template <class Names>
std::optional<std::size_t> find_index(const Names& names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
}

std::string format_flag_hint(Role role) {
    const std::string option = get_option_name(role);
    return role <= Role::time ? "--" + option + " NAME" : "--set log." + option + "=NAME";
}

bool has_duplicate_name(std::span<const std::string> columns, std::size_t column) {
    const auto is_duplicate = [&](const std::string& name) {
        return are_names_equivalent(name, columns[column]) || name == columns[column] + " (2)";
    };
    return std::ranges::count_if(columns, is_duplicate) > 1;
}

/// Normalized, in priority order.
std::span<const std::string> get_default_names(Role role) {
    static const auto normalized_names = [] {
        ByRole<std::vector<std::string>> names{{{
            {"case:concept:name", "Case ID", "case", "_CASE_KEY", "CASE_concept_name"},
            {"concept:name", "Activity", "ACTIVITY_EN", "activity_id", "event", "EventName",
             "Activity Name", "Activity Label", "Activity Description", "Task Name", "Step Name"},
            {"time:timestamp", "Complete Timestamp", "completeTime", "end_time", "End Date",
             "Event_end", "EVENTTIME", "timestamp", "time", "End Timestamp", "datetime"},
            {"start_timestamp", "start:timestamp", "start_time", "Start Date", "Event_start"},
            {"org:resource", "resource", "resource_id", "user", "employee"},
            {"lifecycle:transition", "lifecycle", "lifecycle_id", "registration_type"},
            {"SORTING"},
        }}};
        for (auto& role_names : names.values) {
            for (std::string& name : role_names) name = normalize_name(name);
        }
        return names;
    }();
    return normalized_names[role];
}

}  // namespace

const char* get_option_name(Role role) {
    static constexpr ByRole<const char*> options{
        {"case", "activity", "timestamp", "start_timestamp", "resource", "lifecycle", "sorting",
         "timestamp", "start_timestamp", "case", "case", "case"}};
    return options[role];
}

std::string normalize_name(std::string_view name) {
    std::string normalized;
    for (std::size_t offset = 0; offset < name.size(); ++offset) {
        const char c = name[offset];
        if (name.substr(offset).starts_with("\u00A0")) {
            ++offset;
        } else if (!is_blank(c) && !is_line_break(c) && c != '_' && c != '-') {
            normalized += c;
        }
    }
    return boost::to_lower_copy(normalized);
}

std::optional<std::size_t> find_default_name(Role role, std::string_view column) {
    return find_index(get_default_names(role), normalize_name(column));
}

bool are_names_equivalent(std::string_view a, std::string_view b) {
    return normalize_name(a) == normalize_name(b);
}

ColumnSelection select_columns(std::span<const std::string> columns,
                               const ByRole<std::string>& configured_names) {
    auto normalized =
        columns | std::views::transform(normalize_name) | std::ranges::to<std::vector>();

    ColumnSelection selection;
    for (const Role role : all_roles) {
        if (configured_names[role].empty()) continue;
        selection[role] = find_index(columns, configured_names[role]);
        if (!selection[role])
            selection[role] = find_index(normalized, normalize_name(configured_names[role]));
    }
    // A column configured for one role is excluded from detection for the others.
    for (const auto& taken : selection.values) {
        if (taken) normalized[*taken].clear();
    }
    for (const Role role : all_roles) {
        if (!configured_names[role].empty()) continue;
        for (const std::string_view name : get_default_names(role)) {
            if (!selection[role]) selection[role] = find_index(normalized, name);
        }
    }
    return selection;
}

std::optional<std::size_t> find_date_column(std::size_t time_column,
                                            const ColumnSelection& selection,
                                            std::span<const std::string> columns) {
    const std::string name = boost::ireplace_last_copy(columns[time_column], "time", "date");
    if (name == columns[time_column]) return std::nullopt;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const bool is_unassigned = !std::ranges::contains(selection.values, column);
        if (is_unassigned && are_names_equivalent(columns[column], name)) return column;
    }
    return std::nullopt;
}

std::optional<ValidationError> validate_selection(const ColumnSelection& selection,
                                                  std::span<const std::string> columns,
                                                  const ByRole<std::string>& configured_names,
                                                  bool needs_times, bool needs_activity) {
    std::optional<Role> first;
    std::vector<std::string> errors;
    std::vector<std::string> flags;
    for (const Role role : all_roles) {
        const bool needed = role == Role::case_id || (role == Role::activity && needs_activity) ||
                            (role == Role::time && needs_times);
        if (!selection[role] && !configured_names[role].empty()) {
            errors.push_back(
                fmt::format("there is no column {}", quote_value(configured_names[role])));
        } else if (!selection[role] && needed) {
            errors.push_back(
                fmt::format("no column has a recognized name for the {}", get_option_name(role)));
        } else if (selection[role] && role < Role::sorting &&
                   columns[*selection[role]] != configured_names[role] &&
                   has_duplicate_name(columns, *selection[role])) {
            errors.push_back(fmt::format("several columns are called {}, and any could be the {}",
                                         quote_value(columns[*selection[role]]),
                                         get_option_name(role)));
        } else if (selection[role] && role != Role::start && role != Role::time &&
                   std::ranges::count(selection.values, selection[role]) > 1) {
            errors.push_back(fmt::format("the {} cannot share the column {}", get_option_name(role),
                                         quote_value(columns[*selection[role]])));
        } else {
            continue;
        }
        first = first.value_or(role);
        flags.push_back(format_flag_hint(role));
    }
    if (!first) return std::nullopt;
    return ValidationError{
        *first, fmt::format("{}; the columns are {}; choose with {}", fmt::join(errors, ", and "),
                            quote_names(columns), fmt::join(flags, " "))};
}

}  // namespace knockon::parsing
