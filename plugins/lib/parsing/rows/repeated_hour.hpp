// Decides by file order whether a local time in a repeated hour is in its first or second pass.
#pragma once

#include "parsing/rows/event_block.hpp"

namespace knockon::parsing {

/// Times stay in the first pass unless the rows are sorted by time, in either direction, across
/// the file or within their case.
class RepeatedHourResolver final {
public:
    /// Call once per block, in file order. Changes the times in `block.records`.
    void resolve_block(const EventBlock& block);

    /// Continues a stream, whose previous row had the time `time`.
    void resume_after(std::int64_t time) { previous_time_ = time; }

private:
    /// Counts how the time changes between consecutive rows.
    struct StepCounts {
        std::int64_t ascending = 0;
        std::int64_t descending = 0;
    };

    bool is_second_pass(std::int64_t time, std::int64_t repeat_length, bool is_same_case) const;

    std::int64_t previous_time_ = no_time;
    std::uint64_t previous_case_hash_ = 0;
    StepCounts file_steps_;
    StepCounts case_steps_;
};

}  // namespace knockon::parsing
