#include "parsing/rows/row_validator.hpp"

#include <fmt/format.h>

#include <knockon/context.hpp>

#include "parsing/rows/text.hpp"
#include "time/time_parser.hpp"

namespace knockon::parsing {

RowValidator::RowValidator(std::string file_name, std::size_t first_line, OnBadRow on_bad_row)
    : file_name_{std::move(file_name)}, next_line_{first_line}, on_bad_row_{on_bad_row} {}

void RowValidator::validate_block(const EventBlock& block, std::string_view rows) {
    const auto record_first = [&](std::optional<LineDiagnostic>& first,
                                  const std::optional<RowDiagnostic>& diagnostic) {
        if (first || !diagnostic) return;
        first = LineDiagnostic{next_line_ + count_lines(rows.substr(0, diagnostic->offset)),
                               diagnostic->text};
    };
    std::optional<LineDiagnostic> failure;
    record_first(failure, block.failure);
    record_first(first_bad_row_, block.first_bad_row);
    record_first(day_first_, block.day_first);
    record_first(month_first_, block.month_first);
    record_first(ambiguous_, block.ambiguous);

    if (first_bad_row_ && on_bad_row_ == OnBadRow::fail) {
        fail({first_bad_row_->line,
              first_bad_row_->text + "; to skip such rows, add --set log.on_bad_row=skip"});
    }
    if (failure) fail(*failure);
    if (day_first_ && month_first_) {
        fail({std::max(day_first_->line, month_first_->line),
              fmt::format("the dates disagree: {} in line {} has the day first, and {} in line {} "
                          "the month; correct the file, or specify the order with "
                          "--timestamp-format",
                          quote_value(day_first_->text), day_first_->line,
                          quote_value(month_first_->text), month_first_->line)});
    }
    next_line_ += block.lines;
}

std::optional<bool> RowValidator::is_month_first() const {
    if (!day_first_ && !month_first_) return std::nullopt;
    return month_first_.has_value();
}

bool RowValidator::has_resolved_dates(const EventBlock& block) const {
    return !block.ambiguous || is_month_first() == block.read_month_first;
}

void RowValidator::require_resolved_date_order() const {
    if (!ambiguous_ || is_month_first()) return;
    const std::string& date = ambiguous_->text;
    fail({ambiguous_->line,
          fmt::format("{} and all other dates fit both day first and month first; add "
                      "--timestamp-format '{}' or --timestamp-format '{}'",
                      quote_value(date), time::infer_time_pattern(date, false),
                      time::infer_time_pattern(date, true))});
}

void RowValidator::report_summary(const Context& context) const {
    if (const auto& unambiguous_date = day_first_ ? day_first_ : month_first_) {
        context.note(fmt::format("dates have the {} first, as {} in line {} shows",
                                 day_first_ ? "day" : "month", quote_value(unambiguous_date->text),
                                 unambiguous_date->line));
    }
    if (first_bad_row_) {
        context.note(fmt::format("the first bad row is in line {}: {}", first_bad_row_->line,
                                 first_bad_row_->text));
    }
    report_counters(counters_, context);
}

void report_counters(const RowCounters& counters, const Context& context) {
    context.count("bad rows skipped", counters.bad_rows);
    context.count("repeated header rows skipped", counters.repeated_headers);
    context.count("columns left out that only a later header has", counters.ignored_columns);
    context.count("rows without an event skipped, such as totals", counters.rows_without_event);
    context.count("activities with no end yet, placed at their start", counters.running_activities);
    context.count("unreadable attribute times left out", counters.unreadable_attributes);
    context.count("times in an hour that a clock change skips or repeats",
                  counters.ambiguous_local_times);
}

void RowValidator::fail_at_next_line(std::string_view reason) const {
    fail({next_line_, std::string{reason}});
}

void RowValidator::fail(const LineDiagnostic& diagnostic) const {
    throw std::runtime_error{
        fmt::format("{}:{}: {}", file_name_, diagnostic.line, diagnostic.text)};
}

}  // namespace knockon::parsing
