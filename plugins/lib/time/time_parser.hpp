// Parses timestamps according to the options `timestamp_format`, `timezone` and `locale`.
#pragma once

#include "time/month_names.hpp"
#include "time/time_pattern.hpp"
#include "time/time_zone.hpp"

namespace knockon::time {

/// The detected format of a timestamp, as evidence for its column's day/month order.
enum class TimeFormat : std::uint8_t {
    invalid,
    unambiguous,  ///< 2021-04-03, 3 Apr 2021, 04/04/2021, or anything read with a format
    day_first,    ///< 17/05/2021
    month_first,  ///< 05/17/2021
    ambiguous,    ///< 03/04/2021
};

struct ParsedTime {
    Instant time;
    TimeFormat format = TimeFormat::invalid;
    /// Whether the text is a date without a time of day.
    bool is_date_only = false;
};

/// Not thread-safe: each thread needs its own copy.
class TimeParser final {
public:
    /// An empty `format` enables detection. `locale` is as for MonthNames. Throws
    /// std::invalid_argument for an invalid argument.
    explicit TimeParser(std::string_view format = "", const std::string& zone = "UTC",
                        const std::string& locale = "");

    /// `month_first` selects how a TimeFormat::ambiguous text is parsed.
    ParsedTime parse(std::string_view text, bool month_first = false);

    /// Parses a `date` and a time of day from separate columns, and adds `days` in local time.
    ParsedTime parse_date_and_clock(std::string_view date, std::string_view clock, bool month_first,
                                    std::chrono::days days = {});

    const TimeZone& get_zone() const { return zone_; }
    TimeZone& get_zone() { return zone_; }

private:
    /// A result before its conversion to UTC.
    struct ScannedTime {
        LiteralTime time;
        TimeFormat format = TimeFormat::invalid;
        bool is_date_only = false;
    };

    ParsedTime parse_uncommon(std::string_view text, bool month_first);
    ScannedTime scan(std::string_view text, bool month_first);
    ScannedTime scan_english(std::string_view text, bool month_first) const;
    ScannedTime scan_localized(std::string_view text, bool month_first);

    std::optional<TimePattern> pattern_;
    TimeZone zone_;
    MonthNames month_names_;
    std::string joined_;
};

/// Parses a time of day with an optional offset. The result is relative to the epoch.
std::optional<LiteralTime> parse_clock(std::string_view text);

/// The first word of three to five capitals after the time of day, such as "CEST", or empty.
std::string_view find_zone_abbreviation(std::string_view text);

/// A `timestamp_format` that parses the ambiguous `text` in the order given by `month_first`.
std::string infer_time_pattern(std::string_view text, bool month_first);

}  // namespace knockon::time
