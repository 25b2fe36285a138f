// Puts XES attributes into the columns of one table.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <functional>
#include <knockon/builder.hpp>
#include <utility>

#include "xes/fragment.hpp"

namespace knockon::log_readers::xes {

class AttributeColumns final {
public:
    /// Returns the column name for an attribute, or nullopt if it is not retained.
    using ColumnNamer =
        std::function<std::optional<std::string>(std::string_view key, bool nested)>;

    AttributeColumns(TableBuilder& table, ColumnNamer namer)
        : table_{table}, namer_{std::move(namer)} {}

    /// Adds a row to the table, for the attributes that follow.
    std::size_t add_row() {
        ++total_row_count_;
        return row_ = table_.add_rows(1);
    }

    /// `item` provides the location for error messages.
    void add(const Value& value, const Item& item);

    /// Appends the names of the columns so far.
    void append_column_names(std::vector<std::string>& names) const;

    void count_unreadable() { ++unreadable_count_; }
    std::int64_t get_unreadable_count() const { return unreadable_count_; }
    std::int64_t get_duplicate_count() const { return duplicate_count_; }

private:
    /// An attribute's own value, or what is nested in it.
    struct Part {
        std::optional<std::string> column;
        std::int64_t last_row = 0;
    };

    struct Key {
        std::string name;
        Part own;
        Part nested;
        std::array<ColumnBuilder*, std::to_underlying(Tag::declarations)> columns{};
        Key* next = nullptr;  ///< Predicts the next key: the most recent successor.
    };

    Key& find_or_add_key(std::string_view name, const Item& item);

    TableBuilder& table_;
    ColumnNamer namer_;
    std::deque<Key> keys_;
    boost::unordered_flat_map<std::string_view, Key*> by_name_;
    Key* previous_key_ = nullptr;
    std::size_t row_ = 0;
    std::int64_t total_row_count_ = 0;
    std::int64_t unreadable_count_ = 0;
    std::int64_t duplicate_count_ = 0;
};

}  // namespace knockon::log_readers::xes
