// A copy of one row's values that outlives its batch.
#pragma once

#include <knockon/archive.hpp>
#include <variant>

namespace knockon::storage {

/// A column with its name as a symbol, interned once per batch.
struct NamedColumn {
    Symbol name;
    AnyColumn column;
};

template <class Predicate>
std::vector<NamedColumn> get_named_columns(Table table, Predicate is_selected) {
    std::vector<NamedColumn> columns;
    for (const AnyColumn column : table.columns()) {
        if (is_selected(column.name())) columns.push_back({Symbol{column.name()}, column});
    }
    return columns;
}

std::vector<NamedColumn> get_named_columns(Table table);

class OwnedRow final {
public:
    /// The alternatives are in the order of `Type`.
    using Value = std::variant<std::int64_t, double, Time, Symbol, std::string, bool>;

    bool empty() const { return values_.empty(); }
    void clear() { values_.clear(); }
    void add(Symbol name, std::uint32_t flags, Value value);

    /// Copies the present values of `row`, except those whose name already has a value.
    void add_missing_values(std::span<const NamedColumn> columns, std::size_t row);

    /// Null if absent. Valid until the row changes.
    const Value* find(Symbol name) const;

    void write_to(TableBuilder& table, std::size_t row) const;
    void state(Archive& archive) { archive(values_); }

private:
    struct NamedValue {
        Symbol name;
        std::uint32_t flags = 0;
        Value value;

        Type get_type() const { return static_cast<Type>(value.index() + KNOCKON_INTEGER); }
        void state(Archive& archive);
    };

    std::vector<NamedValue> values_;
};

}  // namespace knockon::storage
