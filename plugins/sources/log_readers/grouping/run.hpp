// Spilled events, keyed by case.
#pragma once

#include <vector>

#include "parsing/rows/event_record.hpp"
#include "storage/word_spool.hpp"

namespace knockon::log_readers {

/// Consecutive events of one case. The sort key `row` is the row index of the event, or of the
/// case's first event.
struct TraceChunk {
    std::uint64_t row = 0;
    std::string_view id;
    std::span<const parsing::Word> records;
};

/// Written once, then read once.
class Run final {
public:
    explicit Run(std::unique_ptr<storage::WordSpool> spool) : spool_{std::move(spool)} {}

    void add(std::uint64_t row, std::string_view id, const parsing::EventRecord& record);

    /// Flushes the write buffer. Call it before `advance`.
    void close();

    /// Moves to the next chunk; returns false at the end. Invalidates the previous chunk's views.
    bool advance();
    const TraceChunk& get_chunk() const { return chunk_; }
    std::uint64_t get_key() const { return chunk_.row; }

private:
    std::unique_ptr<storage::WordSpool> spool_;
    std::vector<parsing::Word> write_buffer_;
    std::size_t open_chunk_offset_ = 0;
    std::span<const parsing::Word> read_buffer_;
    std::size_t next_block_index_ = 0;
    TraceChunk chunk_;
};

}  // namespace knockon::log_readers
