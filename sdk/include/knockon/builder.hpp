// Building batches.
//
//     knockon::BatchBuilder out{knockon::types::table()};
//     out.root().add_row().set("activity", activity).set("events", count);
//     context.emit(out);
//
// That looks each column up by name. Bulk paths keep the `ColumnBuilder`, or `borrow` an array.
#pragma once

#include <concepts>
#include <knockon/column_builder.hpp>
#include <numeric>

namespace knockon {

namespace detail {

/// Converts a C++ value to its column representation. A duration becomes seconds.
template <class T>
auto as_column_value(const T& value) {
    if constexpr (ColumnValue<T>) {
        return value;
    } else if constexpr (std::integral<T>) {
        return static_cast<std::int64_t>(value);
    } else if constexpr (std::convertible_to<T, std::string_view>) {
        return Text{std::string_view{value}};
    } else {
        return Seconds{value}.count();
    }
}

}  // namespace detail

class TableBuilder final {
public:
    class Row final {
    public:
        Row(TableBuilder& table, std::size_t index) : table_{&table}, index_{index} {}

        std::size_t index() const { return index_; }

        template <class T>
        Row set(std::string_view name, const T& value) const {
            const auto stored = detail::as_column_value(value);
            table_->column(name, type_of<std::decay_t<decltype(stored)>>).set(index_, stored);
            return *this;
        }

        template <class T>
        Row set(std::string_view name, const std::optional<T>& value) const {
            if (value) return set(name, *value);
            table_->column(name, type_of<decltype(detail::as_column_value(*value))>)
                .pad(index_ + 1);
            return *this;
        }

    private:
        TableBuilder* table_;
        std::size_t index_;
    };

    explicit TableBuilder(const TableBuilder* parent) : parent_{parent} {}

    std::size_t size() const { return rows_; }

    /// In a child table, the row belongs to the parent's latest row.
    Row add_row() { return {*this, add_rows(1)}; }

    /// Returns the index of the first new row.
    std::size_t add_rows(std::size_t count) {
        if (parent_ != nullptr) starts_.resize(parent_->size(), static_cast<std::uint32_t>(rows_));
        return std::exchange(rows_, rows_ + count);
    }

    /// In a child table, adds rows for the parent's latest rows: `counts` has how many each owns.
    std::size_t add_rows_for_each(std::span<const std::uint32_t> counts) {
        const std::size_t first = rows_;
        starts_.resize(parent_->size() - counts.size(), static_cast<std::uint32_t>(rows_));
        for (const std::uint32_t count : counts) {
            starts_.push_back(static_cast<std::uint32_t>(std::exchange(rows_, rows_ + count)));
        }
        return first;
    }

    /// Finds or adds a column. The reference stays valid, also after `clear()`.
    ColumnBuilder& column(std::string_view name, Type type, std::uint32_t flags = 0) {
        // Callers usually request columns in a fixed order, so the search resumes after the last
        // match.
        for (std::size_t attempt = 0; attempt < columns_.size(); ++attempt) {
            if (next_column_ >= columns_.size()) next_column_ = 0;
            ColumnBuilder& column = *columns_[next_column_++];
            if (column.type() == type && column.flags() == flags && column.name() == name)
                return column;
        }
        return *columns_.emplace_back(std::make_unique<ColumnBuilder>(name, type, flags));
    }

    ColumnBuilder& attribute(std::string_view name, Type type) {
        return column(name, type, KNOCKON_ATTRIBUTE);
    }

    /// Fills the rows from `first` on with every column of the given rows of `source`.
    void gather(std::size_t first, Table source, std::span<const std::uint32_t> rows,
                TextIs text = TextIs::copied) {
        if (rows.empty()) return;
        for (const AnyColumn from : source.columns()) {
            column(from.name(), from.type(), from.abi().flags).gather(first, from, rows, text);
        }
    }

    /// Adds a column without copying it. It covers all rows, and outlives the next `clear()`.
    void borrow(const KnockonColumn& column) { borrowed_.push_back(column); }

    template <ColumnValue T>
    void borrow(const char* name, const T* values, const std::uint8_t* valid = nullptr,
                std::uint32_t flags = 0) {
        borrow({name, static_cast<std::uint32_t>(type_of<T>), flags, values, valid});
    }

    /// Makes this empty table the same as `source` without copying it. Columns may be added.
    void borrow_all(Table source) {
        rows_ = source.size();
        borrowed_.assign(source.columns().begin(), source.columns().end());
        if (const std::uint32_t* offsets = source.abi().offsets) {
            starts_.assign(offsets, offsets + parent_->size());
        }
    }

    void clear() {
        rows_ = 0;
        starts_.clear();
        borrowed_.clear();
        for (const auto& column : columns_) column->clear();
    }

    std::size_t bytes() const {
        std::size_t total = 2 * starts_.capacity() * sizeof(std::uint32_t);
        for (const auto& column : columns_) total += column->bytes();
        return total;
    }

    /// Valid until the table is modified. Unwritten columns are omitted.
    KnockonTable abi() {
        view_ = borrowed_;
        for (const auto& column : columns_) {
            if (!column->used()) continue;
            column->pad(rows_);
            view_.push_back(column->abi());
        }
        if (parent_ == nullptr) return {rows_, view_.data(), view_.size(), nullptr};
        offsets_ = starts_;
        offsets_.resize(parent_->size() + 1, static_cast<std::uint32_t>(rows_));
        return {rows_, view_.data(), view_.size(), offsets_.data()};
    }

private:
    const TableBuilder* parent_;
    std::size_t rows_ = 0;
    std::vector<std::uint32_t> starts_;
    std::vector<std::unique_ptr<ColumnBuilder>> columns_;
    std::size_t next_column_ = 0;
    std::vector<KnockonColumn> borrowed_;
    std::vector<KnockonColumn> view_;
    std::vector<std::uint32_t> offsets_;
};

/// Returns the indices of `range`, for `gather` and `append`.
inline std::vector<std::uint32_t> row_list(RowRange range) {
    std::vector<std::uint32_t> rows(range.size());
    std::iota(rows.begin(), rows.end(), range.first);
    return rows;
}

class BatchBuilder final {
public:
    explicit BatchBuilder(const KnockonType& type) : type_{&type} {
        tables_.reserve(type.table_count);
        for (const KnockonTableSpec& table : tables_of(type)) {
            tables_.emplace_back(table.parent >= 0 ? &tables_[table.parent] : nullptr);
        }
    }
    BatchBuilder(BatchBuilder&&) = default;
    BatchBuilder& operator=(BatchBuilder&&) = default;

    const KnockonType& type() const { return *type_; }
    std::size_t size() const { return tables_[0].size(); }
    TableBuilder& root() { return tables_[0]; }
    TableBuilder& table(std::size_t index) { return tables_[index]; }
    TableBuilder& table(std::string_view name) { return tables_[table_index(*type_, name)]; }

    /// Copies the given root rows of a batch of the same type, with their descendants.
    void append(const Batch& source, std::span<const std::uint32_t> rows,
                TextIs text = TextIs::copied) {
        append_tree(source, 0, root().add_rows(rows.size()), rows, text);
    }

    /// Copies the rows of the header tables, which a filtering stage must forward.
    void append_headers(const Batch& source) {
        for (std::size_t i = 0; i < tables_.size(); ++i) {
            if (type_->tables[i].parent != KNOCKON_HEADER) continue;
            const std::vector<std::uint32_t> rows = row_list(source.table(i).rows());
            append_tree(source, i, tables_[i].add_rows(rows.size()), rows, TextIs::copied);
        }
    }

    /// Copies all rows, including the headers.
    void append(const Batch& source) {
        append_headers(source);
        append(source, row_list(source.root().rows()));
    }

    /// Makes this empty batch the same as `source` without copying it. Columns may be added.
    void borrow_all(const Batch& source) {
        for (std::size_t i = 0; i < tables_.size(); ++i) tables_[i].borrow_all(source.table(i));
    }

    void clear() {
        for (TableBuilder& table : tables_) table.clear();
    }

    std::size_t bytes() const {
        std::size_t total = 0;
        for (const TableBuilder& table : tables_) total += table.bytes();
        return total;
    }

    /// Valid until the builder is changed or moved.
    Batch view() {
        view_.clear();
        for (TableBuilder& table : tables_) view_.push_back(table.abi());
        abi_ = {sizeof(abi_), type_, view_.data(), view_.size()};
        return Batch{abi_};
    }

private:
    void append_tree(const Batch& source, std::size_t table, std::size_t first,
                     std::span<const std::uint32_t> rows, TextIs text) {
        tables_[table].gather(first, source.table(table), rows, text);
        for (std::size_t child = table + 1; child < tables_.size(); ++child) {
            if (type_->tables[child].parent != static_cast<std::int32_t>(table)) continue;
            std::vector<std::uint32_t> counts;
            std::vector<std::uint32_t> child_rows;
            for (const std::uint32_t row : rows) {
                const RowRange child_range = source.table(child).rows_of(row);
                counts.push_back(child_range.size());
                for (const std::uint32_t child_row : child_range) child_rows.push_back(child_row);
            }
            append_tree(source, child, tables_[child].add_rows_for_each(counts), child_rows, text);
        }
    }

    const KnockonType* type_;
    std::vector<TableBuilder> tables_;
    std::vector<KnockonTable> view_;
    KnockonBatch abi_{};
};

}  // namespace knockon
