// Declaring a data type.
#pragma once

#include <initializer_list>
#include <knockon/values.hpp>
#include <span>
#include <vector>

namespace knockon {

struct ColumnSpec {
    const char* name;
    Type type;
    bool optional = false;
};

/// Marks a `ColumnSpec` as optional.
inline constexpr bool may_be_absent = true;

/// Marks a `TableSpec` as a table of metadata.
inline constexpr const char* header_table = "(header)";

struct TableSpec {
    const char* name;
    std::initializer_list<ColumnSpec> columns;
    /// An earlier table's name, or `header_table`. The first table has none.
    const char* parent = nullptr;
};

enum class Attributes { none, carried };

/// A named, versioned set of tables. Keep it in a static variable; its texts are string literals.
class DataType final {
public:
    DataType(const char* name, std::uint32_t version, const char* summary,
             std::initializer_list<TableSpec> tables, Attributes attributes = Attributes::none) {
        for (const TableSpec& table : tables) add(table);
        abi_ = {sizeof(abi_),   name,          summary, version, attributes == Attributes::carried,
                tables_.data(), tables_.size()};
    }
    DataType(const DataType&) = delete;
    DataType& operator=(const DataType&) = delete;

    std::string_view name() const { return abi_.name; }
    operator const KnockonType&() const { return abi_; }

private:
    void add(const TableSpec& table) {
        auto& columns = columns_.emplace_back();
        for (const ColumnSpec& column : table.columns) {
            columns.push_back(
                {column.name, static_cast<std::uint32_t>(column.type), column.optional});
        }
        tables_.push_back(
            {table.name, find_parent_index(table.parent), columns.data(), columns.size()});
    }

    std::int32_t find_parent_index(const char* parent) const {
        if (parent == nullptr) return KNOCKON_ROOT;
        if (std::string_view{parent} == header_table) return KNOCKON_HEADER;
        for (std::size_t i = 0; i < tables_.size(); ++i) {
            if (std::string_view{parent} == tables_[i].name) return static_cast<std::int32_t>(i);
        }
        throw std::logic_error{std::string{"no earlier table is called "} + parent};
    }

    std::vector<std::vector<KnockonColumnSpec>> columns_;
    std::vector<KnockonTableSpec> tables_;
    KnockonType abi_{};
};

inline std::span<const KnockonTableSpec> tables_of(const KnockonType& type) {
    return {type.tables, type.table_count};
}

inline std::size_t table_index(const KnockonType& type, std::string_view table) {
    for (std::size_t i = 0; i < type.table_count; ++i) {
        if (table == type.tables[i].name) return i;
    }
    throw std::logic_error{std::string{type.name} + " has no table " + std::string{table}};
}

}  // namespace knockon
