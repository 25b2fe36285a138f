#include "xes/event_columns.hpp"

#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "event_log/log_columns.hpp"
#include "parsing/reader_context.hpp"
#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "text/number_text.hpp"
#include "time/time_parser.hpp"
#include "xes/xml_scanner.hpp"

namespace knockon::log_readers::xes {
namespace {

static_assert(xml::padding >= parsing::text_padding,
              "the symbol cache reads past the end of a value");

constexpr std::size_t first_activity_key = std::to_underlying(Role::activity);

bool requests_other_attributes(const Wanted& wanted) {
    return std::ranges::any_of(wanted.needs(), [](const KnockonNeed& need) {
        const std::string_view name = need.name != nullptr ? need.name : "";
        return name.starts_with(event_log::event_prefix) ||
               event_log::make_event_column_name(name) == name;
    });
}

}  // namespace

EventColumns::EventColumns(const Roles& roles, TraceTable& table, Context context)
    : roles_{roles},
      table_{table},
      context_{context},
      attributes_{table.get_events(), std::bind_front(&EventColumns::make_column_name, this)},
      retains_attributes_{requests_other_attributes(context.wanted())},
      retains_resource_{context.wanted().column("resource").has_value()},
      activities_{table.get_events().column("activity", Type::symbol)},
      times_{table.get_events().column("time", Type::time)},
      starts_{table.get_events().column("start_time", Type::time)},
      lifecycles_{table.get_events().column("lifecycle", Type::symbol)},
      bridged_{table.get_events().column("bridged", Type::boolean)},
      resources_{table.get_events().attribute("resource", Type::symbol)},
      role_values_(roles.keys.size()),
      seen_roles_(roles.keys.size()),
      symbols_{[](std::string_view text) { return Symbol{text}.id(); }} {
    for (const auto [role, key] : std::views::enumerate(roles.keys)) {
        roles_by_length_[key.size() % roles_by_length_.size()].push_back(role);
    }
}

std::optional<std::string> EventColumns::validate_event(std::span<const Value> values) {
    const std::span keys{roles_.keys};
    std::ranges::fill(role_values_, nullptr);
    for (const Value& value : values) {
        for (const auto role : roles_by_length_[value.key.size() % roles_by_length_.size()]) {
            if (!are_keys_equal(value.key, keys[role]) || value.type > Tag::id) continue;
            if (role_values_[role] != nullptr && role_values_[role]->text != value.text) {
                return fmt::format("has two different values for {}",
                                   parsing::quote_value(value.key));
            }
            role_values_[role] = &value;
            seen_roles_[role] = true;
        }
    }
    for (std::size_t role = first_activity_key; role < keys.size(); ++role) {
        if (!is_name(role_values_[role]))
            return fmt::format("has no activity ({})", parsing::quote_value(keys[role]));
    }
    const Value* const time = get_role_value(Role::time);
    if (roles_.has_times ? time != nullptr && time->parsed : time == nullptr) return std::nullopt;
    return format_time_error();
}

std::optional<std::string> EventColumns::format_time_error() const {
    const Value* const time = get_role_value(Role::time);
    if (!roles_.has_times) return "has a timestamp, but the events before it have none";
    if (time == nullptr || time->text.empty()) {
        return fmt::format("has no timestamp ({})",
                           parsing::quote_value(roles_.get_key(Role::time)));
    }
    const auto flag = [&](std::string_view format) {
        return context_.flag("timestamp_format", format);
    };
    if (time::TimeParser{}.parse(time->text).format == time::TimeFormat::ambiguous) {
        return fmt::format(
            "has the timestamp {}; specify whether the day comes first ({}) or the month ({})",
            parsing::quote_value(time->text), flag(time::infer_time_pattern(time->text, false)),
            flag(time::infer_time_pattern(time->text, true)));
    }
    return fmt::format(
        "has the timestamp {}, which is not a valid time; specify its format, as in {}",
        parsing::quote_value(time->text), flag("%d/%m/%Y %H:%M"));
}

void EventColumns::add(const Item& item, std::span<const Value> values, std::size_t trace) {
    const auto row = attributes_.add_row();
    const auto time = roles_.has_times ? get_role_value(Role::time)->number : 0;
    table_.register_event(trace, time);
    activities_.set(row, intern_activity(item));
    if (roles_.has_times) times_.set(row, Time{Duration{time}});
    if (const Value* start = get_role_value(Role::start); start != nullptr && start->parsed) {
        starts_.set(row, Time{Duration{start->number}});
    } else if (start != nullptr && !start->text.empty()) {
        attributes_.count_unreadable();
    }
    if (const Value* mark = get_role_value(Role::bridged)) bridged_.set(row, mark->text == "true");
    add_name(Role::lifecycle, lifecycles_, row);
    if (retains_resource_) add_name(Role::resource, resources_, row);
    if (!retains_attributes_) return;
    for (const Value& value : values) attributes_.add(value, item);
}

void EventColumns::add_name(Role role, ColumnBuilder& column, std::size_t row) {
    if (is_name(get_role_value(role)))
        column.set(row, Symbol::from_id(symbols_.get_symbol(get_role_value(role)->text)));
}

Symbol EventColumns::intern_activity(const Item& item) {
    std::string_view name = role_values_[first_activity_key]->text;
    if (role_values_.size() > first_activity_key + 1) {
        joined_ = name;
        for (const Value* part : std::span{role_values_}.subspan(first_activity_key + 1)) {
            joined_.append("+").append(part->text);
        }
        const auto size = joined_.size();
        name = std::string_view{joined_.append(parsing::text_padding, '\0')}.substr(0, size);
    }
    const auto id = symbols_.get_symbol(name);
    if (id >= is_activity_.size()) is_activity_.resize(2 * std::size_t{id});
    if (!is_activity_[id] && ++activity_count_ > parsing::max_activities) {
        throw xml::SyntaxError{
            item.position,
            fmt::format("the log exceeds the limit of {} different activities; if {} "
                        "is not the activity, name that with {}",
                        text::format_integer(parsing::max_activities),
                        parsing::quote_value(roles_.get_key(Role::activity)),
                        context_.flag("activity", "KEY"))};
    }
    is_activity_[id] = true;
    return Symbol::from_id(id);
}

std::optional<std::string> EventColumns::make_column_name(std::string_view key, bool nested) const {
    auto column = event_log::make_event_column_name(key);
    const Wanted wanted = context_.wanted();
    if (nested) return column.append(event_log::xes::nested_suffix);
    return parsing::is_requested_by_name(wanted, column) ||
                   (wanted.all() && !roles_.has_own_column(key))
               ? std::optional{column}
               : std::nullopt;
}

}  // namespace knockon::log_readers::xes
