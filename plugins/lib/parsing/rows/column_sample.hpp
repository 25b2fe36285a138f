// The values of a file's first rows, and the statistics by which columns are selected.
#pragma once

#include <deque>
#include <vector>

#include "parsing/reader_options.hpp"
#include "time/time_parser.hpp"

namespace knockon::parsing {

struct ColumnSample {
    /// Bounds the memory of a sample.
    static constexpr std::size_t max_values = 4 << 20;

    /// By column, then by row. Empty if the format provides no sample.
    std::vector<std::vector<std::string_view>> values;
    /// Owns the values that are not substrings of the input.
    std::deque<std::string> storage;
    /// Whether the reader can detect the format again from a longer prefix.
    bool can_grow = false;
};

/// What most of a column's values are, not counting null markers and placeholder dates.
enum class ColumnContent {
    empty,
    date,  ///< no time of day, or always midnight
    date_time,
    clock,        ///< 9:30 or 09:30:00
    digit_clock,  ///< 0930 or 093000, which could also be a number
    other,
};

/// Compares the consecutive values of each case in one column.
struct CaseVariation {
    std::size_t pair_count = 0;
    std::size_t change_count = 0;

    bool is_constant() const { return pair_count > 0 && change_count == 0; }
    bool varies() const { return change_count > 0; }
};

/// Computes each statistic on demand, so that a file with conventional columns needs few.
class SampleStatistics final {
public:
    SampleStatistics(const ColumnSample& sample, std::span<const std::size_t> case_columns,
                     const ReaderOptions& options);

    ColumnContent get_content(std::size_t column);
    CaseVariation compute_variation(std::size_t column) const;
    bool has_repeated_case() const;

    /// Whether the values are all integers, or all distinct and with a digit.
    bool holds_identifiers(std::size_t column) const;
    bool has_distinct_values(std::size_t column) const;

    /// Whether the values are times of day such as 93000, whose leading zeros may be missing.
    bool has_six_digit_clocks(std::size_t column) const;

    /// Whether the date in `end` is at or after that in `start`, in nine of ten rows.
    bool follows(std::size_t end, std::size_t start);

    /// Whether, of two consecutive rows of a case, the one that starts first has mostly ended when
    /// the other starts.
    bool are_mostly_sequential(std::size_t start, std::size_t end);

    /// Whether every value is AM or PM.
    bool holds_meridiems(std::size_t column) const;

    /// Whether time decreases within a case, whether the day or the month comes first.
    bool has_decreasing_times(std::size_t column);

    /// How well dates such as 23-03-14 fit a reading with the year first, compared with the year
    /// last: `greater` if they then cover a shorter period, and `less` if longer or not at all.
    std::strong_ordering compare_year_first_fit(std::size_t column);

    /// Empty if the column has no value.
    std::string_view get_first_value(std::size_t column) const;

private:
    static constexpr std::size_t no_row = SIZE_MAX;

    ColumnContent classify_text(std::string_view text);
    std::optional<Time> parse_time(std::string_view text, bool month_first);

    const ColumnSample& sample_;
    time::TimeParser times_;
    bool has_pattern_;
    /// For each row, the previous one of its case.
    std::vector<std::size_t> previous_rows_;
    std::vector<std::optional<ColumnContent>> contents_;
};

}  // namespace knockon::parsing
