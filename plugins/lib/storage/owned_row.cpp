#include "storage/owned_row.hpp"

namespace knockon::storage {
namespace {

template <class T>
OwnedRow::Value to_owned_value(T value) {
    if constexpr (std::is_same_v<T, Text>) {
        return std::string{value.view()};
    } else {
        return value;
    }
}

}  // namespace

std::vector<NamedColumn> get_named_columns(Table table) {
    return get_named_columns(table, [](std::string_view) { return true; });
}

void OwnedRow::add(Symbol name, std::uint32_t flags, Value value) {
    values_.push_back({name, flags, std::move(value)});
}

void OwnedRow::add_missing_values(std::span<const NamedColumn> columns, std::size_t row) {
    const bool was_empty = empty();
    for (const NamedColumn& named_column : columns) {
        if (!was_empty && find(named_column.name) != nullptr) continue;
        named_column.column.visit(row, [&](auto value) {
            add(named_column.name, named_column.column.abi().flags, to_owned_value(value));
        });
    }
}

const OwnedRow::Value* OwnedRow::find(Symbol name) const {
    const auto found = std::ranges::find(values_, name, &NamedValue::name);
    return found != values_.end() ? &found->value : nullptr;
}

void OwnedRow::write_to(TableBuilder& table, std::size_t row) const {
    for (const NamedValue& entry : values_) {
        ColumnBuilder& column = table.column(entry.name.text(), entry.get_type(), entry.flags);
        std::visit([&](const auto& value) { column.set(row, detail::as_column_value(value)); },
                   entry.value);
    }
}

void OwnedRow::NamedValue::state(Archive& archive) {
    Type saved_type = get_type();
    archive(name, flags, saved_type);
    if (archive.restoring()) {
        value = with_type(saved_type, [](auto zero) { return to_owned_value(zero); });
    }
    std::visit([&](auto& stored_value) { archive(stored_value); }, value);
}

}  // namespace knockon::storage
