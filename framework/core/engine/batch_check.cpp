#include "engine/batch_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <knockon/batch.hpp>

#include "base/diagnostics.hpp"
#include "loading/symbols.hpp"

namespace knockon::host {
namespace {

/// Uses fixed-length blocks without early exit, the only form that GCC vectorizes at -O2.
template <class T, class Predicate>
bool has_any_value(const void* values, std::size_t count, Predicate predicate) {
    constexpr std::size_t block_size = 64;
    std::span remaining{static_cast<const T*>(values), count};
    unsigned found = 0;
    for (; remaining.size() >= block_size; remaining = remaining.subspan(block_size)) {
        for (std::size_t i = 0; i < block_size; ++i) found |= predicate(remaining[i]);
    }
    return found != 0 || std::ranges::any_of(remaining, predicate);
}

const char* find_violation(const KnockonColumn& column, std::size_t rows) {
    if (column.type < KNOCKON_INTEGER || column.type > KNOCKON_BOOLEAN)
        return "has an unknown type";
    if (rows > 0 && column.values == nullptr) return "has no values";
    const auto is_unknown = [limit = get_symbol_limit()](KnockonSymbol id) { return id >= limit; };
    if (column.type == KNOCKON_SYMBOL &&
        has_any_value<KnockonSymbol>(column.values, rows, is_unknown)) {
        return "has a symbol id that intern() did not return";
    }
    const auto is_dangling = [](KnockonText text) { return text.data == nullptr && text.size > 0; };
    if (column.type == KNOCKON_TEXT &&
        has_any_value<KnockonText>(column.values, rows, is_dangling)) {
        return "has text with a null pointer";
    }
    return nullptr;
}

bool has_missing_value(const KnockonColumn& column, std::size_t rows) {
    const auto is_zero = [](auto value) { return value == 0; };
    return (column.valid != nullptr && has_any_value<std::uint8_t>(column.valid, rows, is_zero)) ||
           (column.type == KNOCKON_SYMBOL &&
            has_any_value<KnockonSymbol>(column.values, rows, is_zero));
}

/// Describes why `table` has no column that matches `declared`.
std::string describe_missing_column(Table table, const KnockonColumnSpec& declared) {
    if (const KnockonColumn* same_name_column = table.find(declared.name)) {
        return fmt::format("must be of type {}, not {}", name_of(Type{declared.type}),
                           name_of(Type{same_name_column->type}));
    }
    const std::vector<std::string> names = get_names(table.columns());
    return names.empty() ? "is missing" : "is missing; the table has " + join_strings(names);
}

void check_columns(Table table, const KnockonTableSpec& spec) {
    const auto throw_column_error = [&](const char* column, std::string_view violation) {
        throw std::runtime_error{
            fmt::format(R"(column "{}" of table "{}" {})", column, spec.name, violation)};
    };
    for (const KnockonColumn& column : table.columns()) {
        if (column.name == nullptr) throw_column_error("", "has no name");
        if (const char* violation = find_violation(column, table.size()))
            throw_column_error(column.name, violation);
    }
    for (const KnockonColumnSpec& declared : std::span{spec.columns, spec.column_count}) {
        if (declared.optional != 0 || table.size() == 0) continue;
        const KnockonColumn* column = table.find(declared.name, Type{declared.type});
        if (column == nullptr) {
            throw_column_error(declared.name, describe_missing_column(table, declared));
        } else if (has_missing_value(*column, table.size())) {
            throw_column_error(declared.name, "is required, but absent in some row");
        }
    }
}

bool has_valid_offsets(const KnockonTable& table, std::size_t parent_rows) {
    if (table.offsets == nullptr) return table.rows == 0;
    const std::span offsets{table.offsets, parent_rows + 1};
    return offsets.front() == 0 && offsets.back() == table.rows && std::ranges::is_sorted(offsets);
}

}  // namespace

void check_batch(const KnockonBatch* batch, const KnockonType& type) {
    if (batch == nullptr || batch->tables == nullptr || batch->table_count != type.table_count ||
        (batch->type != nullptr && std::string_view{batch->type->name} != type.name)) {
        throw std::runtime_error{fmt::format("it is not of type \"{}\", with its {} tables",
                                             type.name, type.table_count)};
    }
    for (std::size_t i = 0; i < type.table_count; ++i) {
        const KnockonTable& table = batch->tables[i];
        const KnockonTableSpec& spec = type.tables[i];
        if (table.rows >= UINT32_MAX || (table.columns == nullptr && table.column_count > 0)) {
            throw std::runtime_error{
                fmt::format("table \"{}\" has no columns, or too many rows", spec.name)};
        }
        if (spec.parent >= 0 ? !has_valid_offsets(table, batch->tables[spec.parent].rows)
                             : table.offsets != nullptr) {
            throw std::runtime_error{fmt::format(
                "the offsets of table \"{}\" do not fit its rows; add a row only after its parent",
                spec.name)};
        }
        check_columns(table, spec);
    }
}

}  // namespace knockon::host
