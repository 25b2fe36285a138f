#include "parsing/rows/event_plan.hpp"

#include <fmt/format.h>

#include <ranges>

#include "event_log/log_columns.hpp"
#include "parsing/reader_context.hpp"
#include "parsing/rows/column_inference.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "text/number_text.hpp"

namespace knockon::parsing {
namespace {

constexpr ByRole<std::string_view> names_in_log{
    {"case", "activity", "time", "start_time", "resource", "lifecycle"}};

std::string make_attribute_name(const std::string& column) {
    if (column == "knockon:bridged") return "bridged";
    if (column.starts_with(disco_case_prefix)) {
        return event_log::make_case_column_name(column.substr(disco_case_prefix.size()));
    }
    const bool has_prefix =
        column.starts_with(event_log::case_prefix) || column.starts_with(event_log::event_prefix);
    return has_prefix ? column : event_log::make_event_column_name(column);
}

/// Renames the second "Note" to "Note (2)".
void disambiguate_duplicates(std::vector<std::string>& columns) {
    std::map<std::string, int> seen;
    for (std::string& column : columns) {
        if (column.empty()) continue;
        if (const int count = ++seen[column]; count > 1) column += fmt::format(" ({})", count);
    }
}

}  // namespace

ByRole<std::string> get_configured_names(const ReaderOptions& options) {
    const std::string time = options.timestamp == no_timestamp ? "" : options.timestamp;
    ByRole<std::string> names{
        {"", options.activity, time, options.start_timestamp, options.resource, options.lifecycle}};
    for (const auto [role, column] : std::views::zip(case_roles, options.case_columns))
        names[role] = column;
    return names;
}

EventPlan::EventPlan(std::vector<std::string> columns, MoreColumns more,
                     const ReaderOptions& options, Wanted wanted, std::string_view file_name,
                     const ColumnSample& sample)
    : wanted_{wanted} {
    if (columns.size() > max_columns) {
        throw std::runtime_error{
            fmt::format("{} has more than {} columns, the limit; export only those that you need",
                        file_name, text::format_integer(max_columns))};
    }
    disambiguate_duplicates(columns);
    const ByRole<std::string> configured_names = get_configured_names(options);
    ColumnSelection named = select_columns(columns, configured_names);
    const auto require_valid = [&](const std::optional<ValidationError>& error) {
        if (!error) return;
        throw OptionError{get_option_name(error->role),
                          fmt::format("{}: {}", file_name, error->message)};
    };
    if (options.ignores_times(wanted)) named[Role::time] = named[Role::start] = std::nullopt;
    for (const Role role : all_roles) {
        if (named[role] || configured_names[role].empty()) continue;
        require_valid(
            validate_selection(named, columns, configured_names, requires_times(wanted), true));
    }
    const InferredColumns inferred = infer_columns(named, columns, sample, options);
    needs_larger_sample_ = inferred.needs_larger_sample;
    if (needs_larger_sample_) return;
    require_valid(inferred.error);
    const ColumnSelection& selection = inferred.selection;
    const bool has_milestones = !inferred.milestones.empty();
    // A configured column may have passed its role on, as a date does to its time of day.
    ByRole<std::string> remaining_names = configured_names;
    for (const Role role : {Role::time, Role::start}) {
        if (selection[role] != named[role]) remaining_names[role].clear();
    }
    require_valid(validate_selection(selection, columns, remaining_names,
                                     requires_times(wanted) && !has_milestones, !has_milestones));
    has_six_digit_clocks_ = inferred.has_six_digit_clocks;
    if (has_milestones) offered_ = {"activity", "time"};

    const auto may_have = [&](Role role) {
        return selection[role] || more == MoreColumns::possible;
    };
    if (may_have(Role::start)) layout_.start = layout_.fixed_words++;
    if (selection[Role::sorting]) layout_.sorting = layout_.fixed_words++;
    if (may_have(Role::lifecycle) || (may_have(Role::resource) && wanted.column("resource"))) {
        layout_.symbols = layout_.fixed_words++;
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (std::ranges::contains(inferred.milestones, column)) {
            milestones_.push_back(column);
            milestone_names_.push_back(columns[column]);
            uses_.emplace_back();
            continue;
        }
        std::optional<Role> role;
        for (const Role candidate : all_roles) {
            if (selection[candidate] != column) continue;
            role = candidate;
            role_columns_[candidate] = columns[column];
        }
        uses_.push_back(columns[column].empty() ? ColumnUse{} : plan_column(columns[column], role));
    }
}

ColumnUse EventPlan::plan_column(const std::string& column, std::optional<Role> role) {
    const bool mapped = role && role < Role::sorting;
    if (mapped) offered_.emplace(names_in_log[*role]);
    if (role == Role::resource && !wanted_.column("resource")) role.reset();

    std::string name = make_attribute_name(column);
    while (!offered_.insert(name).second) name += " (2)";
    ColumnUse use{role};
    if (const auto type = find_requested_type(name, mapped)) {
        use.attribute = AttributeUse{static_cast<std::uint32_t>(attributes_.size()), *type};
        attributes_.push_back(name);
    }
    uses_by_name_.emplace(column, use);
    return use;
}

std::optional<Type> EventPlan::find_requested_type(std::string_view name, bool by_name_only) const {
    std::optional<Type> wanted;
    if ((wanted_.all() && !by_name_only) || name == "bridged") wanted = Type::any;
    for (const KnockonNeed& need : wanted_.needs()) {
        if (need.name == nullptr || need.name != name) continue;
        const Type type{need.type};
        if (type == Type::time) return type;
        wanted =
            type == Type::text || type == Type::symbol ? Type::text : wanted.value_or(Type::any);
    }
    return wanted;
}

std::optional<Role> EventPlan::find_optional_role(std::string_view column) const {
    for (const Role role : {Role::start, Role::resource, Role::lifecycle}) {
        if (role_columns_[role].empty() && find_default_name(role, column)) return role;
    }
    return std::nullopt;
}

std::optional<ColumnUse> EventPlan::get_or_add_column(std::string_view column) {
    const std::scoped_lock lock{mutex_};
    if (const auto found = uses_by_name_.find(column); found != uses_by_name_.end())
        return found->second;
    if (uses_by_name_.size() >= max_columns) return std::nullopt;
    return plan_column(std::string{column}, find_optional_role(column));
}

std::vector<std::string> EventPlan::get_attribute_names() const {
    const std::scoped_lock lock{mutex_};
    return attributes_;
}

std::vector<std::string> EventPlan::get_offered_columns() const {
    const std::scoped_lock lock{mutex_};
    return {offered_.begin(), offered_.end()};
}

std::string EventPlan::format_summary() const {
    std::vector<std::string> parts;
    for (const Role role : all_roles) {
        if (role_columns_[role].empty() || role > Role::sorting) continue;
        std::string& part = parts.emplace_back(
            fmt::format("{} {}", get_option_name(role), quote_value(role_columns_[role])));
        for (const Role other : std::span{all_roles}.subspan(std::to_underlying(Role::date))) {
            const bool is_part = std::string_view{get_option_name(other)} == get_option_name(role);
            if (is_part && !role_columns_[other].empty())
                part += " with " + quote_value(role_columns_[other]);
        }
    }
    if (!milestones_.empty())
        parts.push_back("an event for each of " + quote_names(milestone_names_));
    if (!has_times()) parts.emplace_back("no times, so events stay in file order");
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace knockon::parsing
