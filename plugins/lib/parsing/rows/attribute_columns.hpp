// Writes the attributes of records into the columns of a batch.
#pragma once

#include <knockon/builder.hpp>

#include "parsing/rows/event_block.hpp"
#include "parsing/rows/event_plan.hpp"

namespace knockon::parsing {

class AttributeColumns final {
public:
    /// `case:NAME` goes to `cases` and the rest to `events`, which may be the same table. Column
    /// types are selected from `kinds`.
    AttributeColumns(const EventPlan& plan, std::span<const ValueKinds> kinds, TableBuilder& cases,
                     TableBuilder& events);

    bool empty() const { return columns_.empty(); }
    std::size_t size() const { return columns_.size(); }

    /// The first value of a case attribute wins. Text is borrowed from `record`.
    void write(const EventRecord& record, std::size_t case_row, std::size_t event_row);

    /// Pads the columns. Call it before each emit, so that every batch has every column.
    void end_batch();

    /// The number of case attribute values that differed from the case's first value.
    std::int64_t get_conflict_count() const { return conflict_count_; }

private:
    struct Column {
        ColumnBuilder* builder = nullptr;
        TableBuilder* table = nullptr;
        bool is_case_attribute = false;
        std::size_t last_row = SIZE_MAX;
        std::string_view last_value;
    };

    RecordLayout layout_;
    std::vector<Column> columns_;
    std::int64_t conflict_count_ = 0;
};

}  // namespace knockon::parsing
