// Reads and parses a table of record batches in parallel.
#pragma once

#include <atomic>
#include <deque>

#include "parsing/rows/repeated_hour.hpp"
#include "parsing/rows/row_validator.hpp"
#include "record_batches/batch_parser.hpp"

namespace knockon::log_readers {

/// The counterpart of RowLoader. `validator` counts each row as a line.
class BatchLoader final {
public:
    using Consume = std::function<void(const parsing::EventBlock&)>;

    /// `plan` is the result of `plan_table_events`. Reads only the columns that it uses.
    BatchLoader(const RecordBatchTable& table, const parsing::EventPlan& plan,
                const parsing::ReaderOptions& options, parsing::RowValidator& validator,
                Context context);

    /// As `RowLoader::load_blocks`.
    bool load_blocks(const Consume& consume, const std::function<void()>& after_block);

private:
    struct SliceSlot {
        BatchParser parser;
        RecordBatchSlice slice;
        const parsing::EventBlock* block = nullptr;
    };

    bool advance_slice();
    void deliver_block(SliceSlot& slot, const Consume& consume);
    void accept_block(const parsing::EventBlock& block, const Consume& consume);

    parsing::RowValidator& validator_;
    RecordBatchStream stream_;
    std::size_t slice_rows_;
    std::string line_breaks_;  // Stands for the text of a slice in `validator_`.
    std::deque<SliceSlot> slots_;
    std::size_t slice_count_ = 0;
    RecordBatchSlice slice_;
    std::atomic<bool> month_first_ = false;
    /// Slices whose times are text such as 03/04/2021, while the day/month order is unresolved.
    std::vector<RecordBatchSlice> deferred_slices_;
    parsing::RepeatedHourResolver repeated_hours_;
};

}  // namespace knockon::log_readers
