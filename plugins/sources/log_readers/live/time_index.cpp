#include "live/time_index.hpp"

#include <ranges>

#include "parsing/rows/limits.hpp"
#include "parsing/stream/stream_clock.hpp"

namespace knockon::log_readers {

TimeIndex::TimeIndex(LogTail& tail, const parsing::RowFormat& format) {
    const std::unique_ptr<parsing::RowParser> parser = format.make_parser();
    parsing::StreamClock clock;
    bool is_month_first = false;
    for (bool has_more = true;
         has_more && tail.get_unread_text().size() <= parsing::max_row_bytes;) {
        has_more = tail.read() == LogTail::ReadStatus::text;
        if (!has_more) tail.terminate_line();
        if (tail.is_at_start_of_file()) {
            if (tail.get_unread_text().size() < format.header_bytes) continue;
            tail.consume(format.header_bytes);
        }
        const std::string_view text = tail.get_unread_text();
        const std::string_view rows =
            has_more ? text.substr(0, parser->find_complete_rows_end(text)) : text;
        if (rows.empty()) continue;
        const parsing::EventBlock* block = &parser->parse(rows, is_month_first);
        if (block->month_first && !std::exchange(is_month_first, true)) {
            block = &parser->parse(rows, true);
        }
        Time min_time = Time::max();
        parsing::for_each_record(block->records, [&](const parsing::EventRecord& record) {
            const Time time{Duration{record.time}};
            if (clock.is_stray(time)) return;
            clock.add_event(time);
            min_time = std::min(min_time, time);
        });
        tail.consume(rows.size());
        blocks_.push_back({tail.get_offset(), min_time});
    }
    for (auto [later, earlier] : blocks_ | std::views::reverse | std::views::pairwise) {
        earlier.min_time = std::min(earlier.min_time, later.min_time);
    }
}

Time TimeIndex::find_min_time(std::uint64_t offset) const {
    const auto block = std::ranges::upper_bound(blocks_, offset, {}, &Block::end_offset);
    return block != blocks_.end() ? block->min_time : Time::max();
}

}  // namespace knockon::log_readers
