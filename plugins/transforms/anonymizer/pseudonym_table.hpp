#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <knockon/arena.hpp>

namespace knockon::anonymizer {

/// Numbers the distinct values of one column from 1, in order of insertion.
class PseudonymTable final {
public:
    struct Entry {
        std::string_view value;
        std::int64_t number;
        Text pseudonym;  ///< "COLUMN#NUMBER".
        Symbol symbol;   ///< Of `pseudonym`; interned on first use.
    };

    /// Numbers are padded with zeros to `digit_count`, so that pseudonyms sort as numbers do.
    PseudonymTable(std::string_view column, std::size_t digit_count)
        : column_{column}, digit_count_{digit_count} {}

    const std::string& get_column() const { return column_; }
    std::size_t size() const { return entries_.size(); }
    std::size_t estimate_memory_usage() const;

    /// The reference is valid until the next call; the texts live as long as the table.
    Entry& find_or_insert(std::string_view value);

    /// Returns the values in order of their numbers.
    std::vector<std::string_view> list_values() const;

private:
    std::string column_;
    std::size_t digit_count_;
    TextArena texts_;
    std::vector<Entry> entries_;
    boost::unordered_flat_map<std::string_view, std::size_t, std::hash<std::string_view>> indices_;
};

}  // namespace knockon::anonymizer
