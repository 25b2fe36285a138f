// Encodes row values as event records, independently of the file format.
#pragma once

#include <deque>

#include "parsing/rows/event_block.hpp"
#include "parsing/rows/event_plan.hpp"
#include "parsing/rows/symbol_cache.hpp"
#include "time/time_parser.hpp"

namespace knockon::parsing {

/// The symbol tables behind the encoders' caches. `activity` returns 0 above its limit.
struct Interners {
    Intern activity;
    Intern other;

    /// Limits `activity` to `max_activities` distinct values.
    static Interners make_with_activity_limit(const Intern& intern);
};

/// A row's value for each role, or empty. Each is followed by `text_padding`, and the case id is
/// valid for the lifetime of the block.
using RowValues = ByRole<std::string_view>;

/// Not thread-safe.
class EventEncoder final {
public:
    EventEncoder(const EventPlan& plan, const ReaderOptions& options, const Interners& interners);

    void begin_block(bool month_first);

    /// Adds an event, or rejects the row and returns false.
    bool add(std::size_t offset, const RowValues& values);

    /// Appends an attribute to the most recently added event.
    void add_attribute(AttributeUse use, std::string_view value,
                       DeclaredType declared = DeclaredType::none);

    /// Counts a bad row. Calls `make_reason()` only for the first one of the block.
    template <class MakeReason>
    bool reject_row(std::size_t offset, MakeReason make_reason) {
        if (block_.counters.bad_rows++ == 0)
            block_.first_bad_row = RowDiagnostic{offset, make_reason()};
        return false;
    }

    void fail(std::size_t offset, std::string reason);
    bool has_failed() const { return block_.failure.has_value(); }
    RowCounters& get_counters() { return block_.counters; }

    /// Whether `text` is empty, a null marker or a placeholder date.
    bool is_absent_time(std::string_view text);

    /// Valid until the next block begins.
    const EventBlock& end_block(std::size_t lines);

private:
    struct RowTime {
        std::int64_t value = no_time;
        /// As in RepeatedTimes.
        std::int32_t repeat_seconds = 0;
        bool is_date_only = false;
        /// Whether the date is from another column.
        bool is_joined = false;
    };

    struct RowTimes {
        RowTime end;
        RowTime start;
        bool is_running = false;
    };

    RowTime convert_time(time::ParsedTime parsed, std::string_view text);
    RowTime parse_time(std::string_view text);
    RowTime parse_time(std::string_view clock, std::string_view date, int added_days = 0);
    bool read_times(const RowValues& values, RowTimes& times);
    void read_split_times(const RowValues& values, RowTimes& times);
    bool read_missing_end(const RowValues& values, RowTimes& times);
    bool join_case_id(const RowValues& values, std::string_view& id);
    void record_time_format(time::TimeFormat form, std::string_view text);
    bool reject_value(Role role, std::string_view text);
    bool check_value_size(std::string_view value);
    bool reject_oversized_value(std::string_view value);
    void begin_record(EventRecord head, std::int64_t start, double sorting,
                      const RowValues& values);
    Word* reserve_record(std::size_t words);

    const EventPlan& plan_;
    const RecordLayout layout_;
    const bool has_times_;
    const bool has_local_times_;
    const bool has_date_;
    const bool has_start_date_;
    const std::size_t case_part_count_;
    std::string time_format_;
    time::TimeParser times_;
    time::TimeParser utc_times_;  ///< For tests that must not count as conversions.
    SymbolCache activities_;
    SymbolCache symbols_;

    std::string padded_clock_;
    /// The composite case ids of the block. No chunk is reallocated.
    std::deque<std::string> case_id_chunks_;
    EventBlock block_;
    std::vector<Word> words_;
    std::size_t used_words_ = 0;
    std::size_t row_offset_ = 0;
    std::size_t record_start_ = 0;
    std::size_t record_bytes_ = 0;
    unsigned formats_seen_ = 0;
    std::int64_t initial_ambiguous_count_ = 0;
};

}  // namespace knockon::parsing
