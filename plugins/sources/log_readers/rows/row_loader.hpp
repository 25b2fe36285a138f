// Reads and parses an entire CSV or JSONL input in parallel.
#pragma once

#include <atomic>
#include <mutex>

#include "io/input.hpp"
#include "parsing/rows/repeated_hour.hpp"
#include "parsing/rows/row_parser.hpp"
#include "parsing/rows/row_validator.hpp"
#include "storage/word_spool.hpp"

namespace knockon::log_readers {

/// Splits the input into blocks of complete rows, parses them in parallel, and delivers them in
/// order. While the day/month order is unresolved, blocks are deferred to a spool.
class RowLoader final {
public:
    using Consume = std::function<void(const parsing::EventBlock&)>;

    RowLoader(io::Input& input, parsing::RowValidator& validator,
              const parsing::RowParserFactory& make_parser, storage::WordSpoolFactory make_spool,
              std::size_t threads);

    /// Loads up to 256 blocks. Returns false at end of input. `consume` is called serially;
    /// `after_block` is called after each block, concurrently with anything else.
    bool load_blocks(const Consume& consume, const std::function<void()>& after_block);

private:
    /// The parser and buffers of one block in flight.
    struct BlockSlot {
        std::unique_ptr<parsing::RowParser> parser;
        std::string buffer;
        std::string_view rows;
        const parsing::EventBlock* block = nullptr;
        /// The order with which `block` was parsed.
        parsing::ColumnOrder column_order;
    };

    BlockSlot& acquire_slot();
    void read_block(BlockSlot& slot);
    void parse_block(BlockSlot& slot);
    void accept_block(const parsing::EventBlock& block, const Consume& consume);
    void deliver_block(BlockSlot& slot, const Consume& consume);
    void defer_block(std::string_view rows);
    void replay_deferred_blocks(parsing::RowParser& parser, const Consume& consume);

    io::Input& input_;
    parsing::RowValidator& validator_;
    storage::WordSpoolFactory make_spool_;
    std::vector<BlockSlot> slots_;
    std::mutex free_slots_mutex_;
    std::vector<BlockSlot*> free_slots_;
    std::size_t blocks_read_ = 0;
    std::string partial_row_;
    bool ended_ = false;
    std::atomic<bool> month_first_ = false;
    std::unique_ptr<storage::WordSpool> deferred_blocks_;
    /// The order after the last delivered block, and before the first deferred one.
    std::atomic<parsing::ColumnOrder> column_order_;
    parsing::ColumnOrder deferred_column_order_;
    parsing::RepeatedHourResolver repeated_hours_;
};

}  // namespace knockon::log_readers
