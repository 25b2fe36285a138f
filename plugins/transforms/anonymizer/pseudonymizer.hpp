#pragma once

#include <knockon/archive.hpp>
#include <list>
#include <map>

#include "io/text_buffer.hpp"
#include "pseudonym_table.hpp"

namespace knockon::anonymizer {

/// Replaces case ids, resources and attribute values, and records the mapping as JSON Lines.
///
/// Values are equal exactly if their pseudonyms are. Analyses treat numbers and times as continuous
/// and all other types as categorical, so the former keep their type and the latter become text.
class Pseudonymizer final {
public:
    /// The values of `retained_columns` are not replaced.
    explicit Pseudonymizer(std::span<const std::string> retained_columns)
        : retained_columns_{retained_columns} {}

    bool is_replaced(AnyColumn column) const;

    /// Stages break ties by comparing case ids. If every batch is passed here, and then
    /// `number_collected_cases` is called, pseudonyms compare as the ids do. Otherwise cases are
    /// numbered in order of first appearance, as the values of all other columns are.
    void collect_cases(const Batch& batch);
    void number_collected_cases();

    /// The result borrows from `batch`, and is valid until the next call. It omits the attributes
    /// of header tables, which describe the whole log.
    Batch replace_values(const Batch& batch);

    /// Returns the mapping lines since the last call, by table. The lines of one table do not
    /// depend on batch boundaries.
    std::vector<io::TextBuffer> take_mapping_lines() { return std::exchange(mapping_lines_, {}); }

    std::size_t estimate_memory_usage() const;
    void state(Archive& archive);

private:
    struct ColumnBinding {
        AnyColumn source;
        ColumnBuilder* target;
        PseudonymTable* pseudonyms;
    };

    /// The buffers of the batch that `replace_values` returns.
    struct BatchStorage {
        std::list<ColumnBuilder> builders;
        std::list<std::vector<KnockonColumn>> columns;
        std::vector<KnockonTable> tables;
        KnockonBatch batch;
    };

    bool is_retained(std::string_view column) const;
    PseudonymTable& find_or_create_table(std::string_view column);
    KnockonTable replace_table(Table table, bool is_header, io::TextBuffer& mapping_lines);
    template <class T>
    void replace_cell(const ColumnBinding& binding, std::size_t row, T value,
                      io::TextBuffer& mapping_lines);

    std::span<const std::string> retained_columns_;
    std::optional<PseudonymTable> collected_cases_;
    std::map<std::string, PseudonymTable, std::less<>> tables_;
    std::vector<io::TextBuffer> mapping_lines_;
    io::TextBuffer formatted_value_;
    BatchStorage storage_{};
};

}  // namespace knockon::anonymizer
