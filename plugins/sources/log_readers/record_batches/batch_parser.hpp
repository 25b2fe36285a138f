// Selects the columns of a table of record batches, and encodes its rows as events.
#pragma once

#include "parsing/rows/event_encoder.hpp"
#include "record_batches/column_decoder.hpp"
#include "record_batches/record_batch_stream.hpp"

namespace knockon::log_readers {

/// The indices of the columns that `plan_table_events` passes to the plan, in the plan's order.
std::vector<int> find_supported_columns(const RecordBatchStream& stream);

/// Throws OptionError if a required column is missing or ambiguous.
std::shared_ptr<parsing::EventPlan> plan_table_events(const RecordBatchTable& table,
                                                      const parsing::ReaderOptions& options,
                                                      Wanted wanted);

/// The indices of the plan's columns that have to be read.
std::vector<std::size_t> find_required_columns(const parsing::EventPlan& plan);

struct RecordBatchSlice {
    RecordBatch batch;
    std::int64_t first_row = 0;
    std::size_t row_count = 0;
};

/// Not thread-safe.
class BatchParser final {
public:
    /// `schema` has the columns of `find_required_columns(plan)`.
    BatchParser(std::span<const ArrowSchema* const> schema, const parsing::EventPlan& plan,
                const parsing::ReaderOptions& options, const parsing::Interners& interners);

    /// The offsets of diagnostics are row indices. The result is valid until the next call, while
    /// the batch exists.
    const parsing::EventBlock& parse_slice(const RecordBatchSlice& slice, bool month_first);

private:
    /// One use of a column, with its values in the current slice.
    template <class Use>
    struct BoundColumn {
        Use use;
        std::size_t column;
        ColumnDecoder decoder;
        std::span<const std::string_view> values;
    };

    void encode_event(std::size_t row, const parsing::RowValues& values);
    void encode_milestones(std::size_t row, parsing::RowValues values);

    parsing::EventEncoder encoder_;
    std::vector<BoundColumn<parsing::Role>> roles_;
    std::vector<BoundColumn<parsing::AttributeUse>> attributes_;
    std::vector<BoundColumn<std::string>> milestones_;  // With the activity and `text_padding`.
};

}  // namespace knockon::log_readers
