// Lets a file in any row order be streamed in time order.
#pragma once

#include "live/log_tail.hpp"
#include "parsing/rows/row_format.hpp"

namespace knockon::log_readers {

/// For each block of a file, the minimum event time in the rest of the file.
class TimeIndex final {
public:
    TimeIndex() = default;

    /// Reads the current file of the open `tail` to its end. Invalid rows are ignored.
    TimeIndex(LogTail& tail, const parsing::RowFormat& format);

    /// No indexed event at or after the byte `offset` is earlier than the result.
    Time find_min_time(std::uint64_t offset) const;

private:
    struct Block {
        std::uint64_t end_offset = 0;
        Time min_time;
    };

    std::vector<Block> blocks_;
};

}  // namespace knockon::log_readers
