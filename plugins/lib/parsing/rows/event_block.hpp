// The result of parsing a block of complete rows: events, counters and diagnostics.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parsing/rows/event_record.hpp"
#include "parsing/rows/value_kind.hpp"

namespace knockon::parsing {

struct CaseId {
    explicit CaseId(std::string_view id) : text{id}, hash{compute_hash(id)} {}

    static std::uint64_t compute_hash(std::string_view id);

    std::string_view text;
    std::uint64_t hash;
};

/// A diagnostic for the row at byte `offset` of the block.
struct RowDiagnostic {
    std::size_t offset = 0;
    std::string text;
};

/// Counters and flags that are accumulated over blocks.
struct RowCounters {
    std::int64_t bad_rows = 0;
    std::int64_t repeated_headers = 0;
    std::int64_t ignored_columns = 0;
    std::int64_t rows_without_event = 0;
    std::int64_t running_activities = 0;
    std::int64_t ambiguous_local_times = 0;
    std::int64_t unreadable_attributes = 0;
    bool has_starts = false;
    bool has_date_only_times = false;
    EventSymbols symbols_seen{};  ///< Non-zero if any event has the symbol.
    std::vector<ValueKinds> attribute_kinds;

    void add(const RowCounters& other);
};

/// A record with a local time that a clock change repeats. It has the earlier of the two instants.
struct RepeatedTimes {
    std::size_t record_word = 0;
    std::size_t start_word = 0;  ///< `RecordLayout::start`
    // Microseconds to the later instant, or 0.
    std::int64_t end_repeat_length = 0;
    std::int64_t start_repeat_length = 0;
};

struct EventBlock {
    /// One for each record. Views into the rows' text or the parser.
    std::vector<CaseId> cases;
    /// In file order. Walk them with `for_each_record`.
    std::span<Word> records;
    /// Whether times without an offset are in a zone other than UTC.
    bool has_local_times = false;
    std::vector<RepeatedTimes> repeated_times;

    std::size_t lines = 0;
    RowCounters counters;
    std::optional<RowDiagnostic> first_bad_row;
    /// An error that `on_bad_row = "skip"` cannot recover from. The block is incomplete.
    std::optional<RowDiagnostic> failure;

    // The first timestamp of each format, as source text.
    std::optional<RowDiagnostic> day_first;
    std::optional<RowDiagnostic> month_first;
    std::optional<RowDiagnostic> ambiguous;
    /// Whether ambiguous dates were parsed as month first.
    bool read_month_first = false;
};

}  // namespace knockon::parsing
