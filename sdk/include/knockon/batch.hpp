// Reading a batch. These are views, valid until the call that delivered the batch returns.
#pragma once

#include <knockon/schema.hpp>
#include <optional>
#include <span>

namespace knockon {

/// The half-open range of row indices [first, last): `for (std::uint32_t row : range)`.
struct RowRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    struct Iterator {
        std::uint32_t row;
        std::uint32_t operator*() const { return row; }
        void operator++() { ++row; }
        bool operator==(const Iterator&) const = default;
    };

    Iterator begin() const { return {first}; }
    Iterator end() const { return {last}; }
    std::uint32_t size() const { return last - first; }
    bool empty() const { return first == last; }
};

/// A typed column that may be absent from single rows or from the table.
template <ColumnValue T>
class Values final {
public:
    Values() = default;
    Values(const T* values, const std::uint8_t* valid) : values_{values}, valid_{valid} {}

    /// Whether the table has the column.
    explicit operator bool() const { return values_ != nullptr; }

    bool has(std::size_t row) const {
        if (values_ == nullptr || (valid_ != nullptr && valid_[row] == 0)) return false;
        if constexpr (std::is_same_v<T, Symbol>) return static_cast<bool>(values_[row]);
        return true;
    }

    /// Zero where the row has no value.
    T operator[](std::size_t row) const { return values_ != nullptr ? values_[row] : T{}; }

    std::optional<T> get(std::size_t row) const {
        return has(row) ? std::optional{values_[row]} : std::nullopt;
    }

private:
    const T* values_ = nullptr;
    const std::uint8_t* valid_ = nullptr;
};

/// A column of any type.
class AnyColumn final {
public:
    AnyColumn(const KnockonColumn& column) : abi_{&column} {}

    std::string_view name() const { return abi_->name; }
    Type type() const { return static_cast<Type>(abi_->type); }
    bool is_attribute() const { return (abi_->flags & KNOCKON_ATTRIBUTE) != 0; }
    const KnockonColumn& abi() const { return *abi_; }

    /// Empty unless T is the column's type.
    template <ColumnValue T>
    Values<T> as() const {
        if (type() != type_of<T>) return {};
        return {static_cast<const T*>(abi_->values), abi_->valid};
    }

    /// Calls `function` with the value of `row` and returns true, unless the value is absent.
    template <class Function>
    bool visit(std::size_t row, Function&& function) const {
        return with_type(type(), [&]<class T>(T) {
            const Values<T> values = as<T>();
            if (!values.has(row)) return false;
            function(values[row]);
            return true;
        });
    }

private:
    const KnockonColumn* abi_;
};

class Table final {
public:
    Table(const KnockonTable& table) : abi_{&table} {}

    std::size_t size() const { return abi_->rows; }
    RowRange rows() const { return {0, static_cast<std::uint32_t>(abi_->rows)}; }
    const KnockonTable& abi() const { return *abi_; }

    /// `for (AnyColumn column : table.columns())`.
    std::span<const KnockonColumn> columns() const { return {abi_->columns, abi_->column_count}; }

    /// In a child table, the rows that a row of its parent owns.
    RowRange rows_of(std::size_t parent_row) const {
        if (abi_->offsets == nullptr) return {};
        return {abi_->offsets[parent_row], abi_->offsets[parent_row + 1]};
    }

    const KnockonColumn* find(std::string_view name, Type type = Type::any) const {
        for (const AnyColumn column : columns()) {
            if (column.name() == name && (type == Type::any || column.type() == type)) {
                return &column.abi();
            }
        }
        return nullptr;
    }

    /// A required column of the data type. Look it up once per batch, not per row.
    template <ColumnValue T>
    std::span<const T> column(std::string_view name) const {
        if (size() == 0) return {};
        const KnockonColumn* found = find(name, type_of<T>);
        if (found == nullptr) {
            throw std::runtime_error{"its input has no " + std::string{name_of(type_of<T>)} +
                                     " column \"" + std::string{name} +
                                     "\"; a column outside the data type needs require_column()"};
        }
        return {static_cast<const T*>(found->values), size()};
    }

    /// A column that may be missing.
    template <ColumnValue T>
    Values<T> optional(std::string_view name) const {
        const KnockonColumn* found = find(name, type_of<T>);
        return found != nullptr ? AnyColumn{*found}.as<T>() : Values<T>{};
    }

private:
    const KnockonTable* abi_;
};

class Batch final {
public:
    explicit Batch(const KnockonBatch& batch, std::size_t input = 0)
        : abi_{&batch}, input_{input} {}

    const KnockonType& type() const { return *abi_->type; }
    bool is(const DataType& other) const { return other.name() == type().name; }

    /// The index of its input in `Context::inputs()`.
    std::size_t input() const { return input_; }

    /// The number of rows in the root table.
    std::size_t size() const { return root().size(); }
    Table root() const { return table(0); }
    Table table(std::size_t index) const { return abi_->tables[index]; }
    Table table(std::string_view name) const { return table(table_index(type(), name)); }
    const KnockonBatch& abi() const { return *abi_; }

private:
    const KnockonBatch* abi_;
    std::size_t input_;
};

}  // namespace knockon
