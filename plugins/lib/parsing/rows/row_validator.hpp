// Validates parsed blocks in file order: counts lines, reports errors, resolves day/month order.
#pragma once

#include "parsing/reader_options.hpp"
#include "parsing/rows/event_block.hpp"

namespace knockon {
class Context;
}

namespace knockon::parsing {

void report_counters(const RowCounters& counters, const Context& context);

class RowValidator final {
public:
    /// `first_line` is the line, counted from 1, at which the first block starts.
    RowValidator(std::string file_name, std::size_t first_line, OnBadRow on_bad_row);

    /// Continues with another file of the same log, which shares the counters and the date order.
    void start_file(std::string file_name, std::size_t first_line);

    /// Call once per block, in file order. Throws for an error, with its line number.
    void validate_block(const EventBlock& block, std::string_view rows);

    /// Returns nullopt until an unambiguous date has been seen.
    std::optional<bool> is_month_first() const;

    /// Whether the block has no ambiguous dates, or they were parsed in the resolved order. If not,
    /// it must be parsed again once the order is resolved.
    bool has_resolved_dates(const EventBlock& block) const;

    /// Accumulates the counters of a block whose events are used.
    void accept_block(const EventBlock& block) { counters_.add(block.counters); }

    /// Throws, suggesting `timestamp_format`, if there are ambiguous dates and no unambiguous one.
    void require_resolved_date_order() const;

    /// Adds the skipped-row counters and the inferred date order to the run summary.
    void report_summary(const Context& context) const;

    const RowCounters& get_counters() const { return counters_; }
    std::size_t get_next_line() const { return next_line_; }

    /// Throws an error located at `get_next_line()`.
    [[noreturn]] void fail_at_next_line(std::string_view reason) const;

private:
    struct LineDiagnostic {
        std::size_t line;
        std::string text;
        std::string file_name;
    };

    /// "line 7", or "line 7 of FILE" if the log has several files.
    std::string format_line(const LineDiagnostic& diagnostic) const;
    [[noreturn]] void fail(const LineDiagnostic& diagnostic) const;

    std::string file_name_;
    bool has_several_files_ = false;
    std::size_t next_line_;
    OnBadRow on_bad_row_;
    RowCounters counters_;
    std::optional<LineDiagnostic> first_bad_row_;
    std::optional<LineDiagnostic> day_first_;
    std::optional<LineDiagnostic> month_first_;
    std::optional<LineDiagnostic> ambiguous_;
};

}  // namespace knockon::parsing
