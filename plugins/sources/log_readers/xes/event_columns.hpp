// Turns each XES event into a row of the table of events.
#pragma once

#include <utility>

#include "parsing/rows/symbol_cache.hpp"
#include "xes/attribute_columns.hpp"
#include "xes/roles.hpp"
#include "xes/trace_table.hpp"

namespace knockon::log_readers::xes {

class EventColumns final {
public:
    EventColumns(const Roles& roles, TraceTable& table, Context context);

    /// Locates the attributes that have a role. If the event is invalid, returns the predicate of
    /// an error message whose subject is "an event".
    std::optional<std::string> validate_event(std::span<const Value> values);

    /// Adds the event most recently passed to `validate_event`.
    void add(const Item& item, std::span<const Value> values, std::size_t trace);

    /// Whether any event had an attribute in that role.
    bool has_seen(Role role) const { return seen_roles_[std::to_underlying(role)]; }

    const AttributeColumns& get_attributes() const { return attributes_; }

private:
    const Value* get_role_value(Role role) const { return role_values_[std::to_underlying(role)]; }
    std::optional<std::string> format_time_error() const;
    std::optional<std::string> make_column_name(std::string_view key, bool nested) const;
    Symbol intern_activity(const Item& item);
    void add_name(Role role, ColumnBuilder& column, std::size_t row);

    const Roles& roles_;
    TraceTable& table_;
    Context context_;
    AttributeColumns attributes_;
    bool retains_attributes_;
    bool retains_resource_;
    ColumnBuilder& activities_;
    ColumnBuilder& times_;
    ColumnBuilder& starts_;
    ColumnBuilder& lifecycles_;
    ColumnBuilder& bridged_;
    ColumnBuilder& resources_;

    std::vector<const Value*> role_values_;  // Parallel to Roles::keys.
    std::vector<bool> seen_roles_;
    std::array<std::vector<std::size_t>, 32> roles_by_length_;  // Indexed by key length % 32.
    parsing::SymbolCache symbols_;
    std::vector<bool> is_activity_;  // by symbol
    std::size_t activity_count_ = 0;
    std::string joined_;
};

}  // namespace knockon::log_readers::xes
