#include "time/time_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "time/time_scanner.hpp"

namespace knockon::time {
namespace {

struct ScannedDate {
    std::optional<std::chrono::sys_days> day;
    TimeFormat format = TimeFormat::unambiguous;
};

bool consume_year(TimeScanner& text, int& year) {
    if (!text.read_two_digits(year)) return false;
    int rest = 0;
    year =
        text.read_two_digits(rest) ? year * 100 + rest : TimeScanner::expand_two_digit_year(year);
    return !text.is_at_digit();
}

/// "7 Jan 2021", "07-JAN-21", "January 7, 2021", each with or without a weekday before it.
ScannedDate scan_date_with_month_name(TimeScanner& text) {
    const auto skip_separators = [&] {
        while (text.consume(',') || text.consume('.') || text.consume('-') || text.consume('/')) {
        }
        text.skip_spaces();
        return true;
    };
    int year = 0;
    int month = 0;
    int day = 0;
    if (!text.is_at_digit() && text.read_weekday_name()) skip_separators();
    const bool found = text.read_one_or_two_digits(day)
                           ? skip_separators() && text.read_month_name(month)
                           : text.read_month_name(month) && skip_separators() &&
                                 text.read_one_or_two_digits(day) && !text.is_at_digit();
    if (!found || !skip_separators() || !consume_year(text, year)) return {};
    return {TimeScanner::make_civil_date(year, month, day)};
}

/// "17/05/2021" or "5.17.21".
ScannedDate scan_numeric_date(TimeScanner& text, bool month_first) {
    int first = 0;
    int second = 0;
    int year = 0;
    if (!text.read_one_or_two_digits(first)) return {};
    const char separator = text.peek();
    if (!TimeScanner::is_date_separator(separator) || !text.consume(separator) ||
        !text.read_one_or_two_digits(second) || !text.consume(separator) ||
        !consume_year(text, year)) {
        return {};
    }

    // A lookup table avoids branches, which unsorted rows would mispredict.
    static constexpr TimeFormat formats[] = {TimeFormat::ambiguous, TimeFormat::day_first,
                                             TimeFormat::month_first, TimeFormat::invalid,
                                             TimeFormat::unambiguous};
    const TimeFormat format = formats[first == second ? 4 : (first > 12) + 2 * (second > 12)];
    const bool swap = (second > 12) | (month_first & (first <= 12));
    const int day = first + (second - first) * swap;
    return {TimeScanner::make_civil_date(year, first + second - day, day), format};
}

constexpr std::array<std::string_view, 12> month_abbreviations{
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
constexpr std::string_view decimal_digits = "0123456789";

bool is_letter(char c) {
    return (c & 0x80) != 0 || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/// The last word of three or more bytes that is followed by a number, before the time of day.
std::string_view find_month_word(std::string_view text) {
    const std::size_t clock = text.find(':');
    const std::string_view date =
        text.substr(0, clock == std::string_view::npos ? clock : text.rfind(' ', clock));
    std::size_t end = date.find_last_of(decimal_digits);
    while (end != std::string_view::npos && end > 0) {
        std::size_t start = end;
        while (start > 0 && is_letter(date[start - 1])) --start;
        if (end - start >= 3) return date.substr(start, end - start);
        end = start == end ? end - 1 : start;
    }
    return {};
}

/// Replaces `word`, a part of `text`, with `month`. Unless `is_verbatim`, "di. 14 de marzo de 2023"
/// becomes "14-Mar-2023".
std::string replace_month(std::string_view text, std::string_view word, std::string_view month,
                          bool is_verbatim) {
    const std::string_view before{text.data(), word.data()};
    const std::string_view after = text.substr(before.size() + word.size());
    if (is_verbatim)
        return fmt::format("{}{}{}", before, month, after.substr(after.starts_with('.')));
    std::string_view number =
        before.substr(std::min(before.find_first_of(decimal_digits), before.size()));
    number = number.substr(0, number.find_last_of(decimal_digits) + 1);
    return fmt::format("{}{}{}-{}", number, number.empty() ? "" : "-", month,
                       after.substr(after.find_first_of(decimal_digits)));
}

}  // namespace

TimeParser::TimeParser(std::string_view format, const std::string& zone, const std::string& locale)
    : zone_{zone}, month_names_{locale} {
    if (!format.empty()) pattern_.emplace(format);
}

[[gnu::flatten]] ParsedTime TimeParser::parse(std::string_view text, bool month_first) {
    // One return of scalars: a struct that is copied between branches stalls store forwarding.
    LiteralTime time;
    TimeFormat format = TimeFormat::invalid;
    bool is_date_only = false;
    if (pattern_) {
        if (const auto parsed = pattern_->parse(text)) {
            time.clock = parsed->clock;
            time.has_offset = parsed->has_offset;
            format = TimeFormat::unambiguous;
        }
    } else if (TimeScanner{text}.read_simple_iso_time(time)) {
        format = TimeFormat::unambiguous;
        is_date_only = text.size() == std::string_view{"2021-01-07"}.size();
    } else {
        TimeScanner scanner{text};
        if (const ScannedDate date = scan_numeric_date(scanner, month_first); date.day) {
            is_date_only = scanner.is_at_end();
            time.clock = *date.day;
            time.has_offset = false;
            if (scanner.read_simple_time_suffix(time)) format = date.format;
        }
    }
    Instant instant;
    if (format != TimeFormat::invalid) [[likely]] {
        instant = zone_.to_utc(time);
    } else {
        const ParsedTime parsed = parse_uncommon(text, month_first);
        instant = parsed.time;
        format = parsed.format;
        is_date_only = parsed.is_date_only;
    }
    return {instant, format, is_date_only};
}

[[gnu::noinline]] ParsedTime TimeParser::parse_uncommon(std::string_view text, bool month_first) {
    const auto [time, format, is_date_only] = scan(text, month_first);
    if (format == TimeFormat::invalid) return {};
    return {zone_.to_utc(time), format, is_date_only};
}

ParsedTime TimeParser::parse_date_and_clock(std::string_view date, std::string_view clock,
                                            bool month_first, std::chrono::days days) {
    ScannedTime scanned;
    const auto time_of_day = pattern_ ? pattern_->parse_clock(clock) : parse_clock(clock);
    if (time_of_day) scanned = scan(date, month_first);
    if (scanned.format == TimeFormat::invalid) {
        // A pattern, or a zone abbreviation, needs both parts.
        scanned = scan(joined_.assign(date).append(" ").append(clock), month_first);
        if (scanned.format == TimeFormat::invalid) return {};
    } else {
        LiteralTime& time = scanned.time;
        if (!time.has_offset) time.clock = std::chrono::floor<std::chrono::days>(time.clock);
        time.clock += time_of_day->clock.time_since_epoch();
        time.has_offset |= time_of_day->has_offset;
    }
    scanned.time.clock += days;
    return {zone_.to_utc(scanned.time), scanned.format};
}

TimeParser::ScannedTime TimeParser::scan(std::string_view text, bool month_first) {
    constexpr std::size_t max_time_size = 100;
    ScannedTime scanned = scan_english(text, month_first);
    if (scanned.format != TimeFormat::invalid || text.size() > max_time_size) return scanned;
    const std::string_view abbreviation = find_zone_abbreviation(text);
    if (abbreviation.empty()) return scan_localized(text, month_first);

    const std::string as_utc =
        std::string{text}.replace(abbreviation.data() - text.data(), abbreviation.size(), "UTC");
    scanned = scan_english(as_utc, month_first);
    if (scanned.format == TimeFormat::invalid) scanned = scan_localized(as_utc, month_first);
    if (scanned.format == TimeFormat::invalid) return {};
    const auto utc_offset = zone_.find_abbreviation_offset(abbreviation, scanned.time.clock);
    if (!utc_offset) return {};
    scanned.time.clock -= *utc_offset;
    return scanned;
}

TimeParser::ScannedTime TimeParser::scan_english(std::string_view text, bool month_first) const {
    if (pattern_) {
        const auto time = pattern_->parse(text);
        return time ? ScannedTime{*time, TimeFormat::unambiguous} : ScannedTime{};
    }
    TimeScanner scanner{text};
    ScannedDate date = scan_numeric_date(scanner, month_first);
    if (!date.day) date = scan_date_with_month_name(scanner = TimeScanner{text});
    if (!date.day) date = {(scanner = TimeScanner{text}).read_year_first_date()};
    if (!date.day) return {};
    const bool is_date_only = scanner.is_at_end();
    const auto rest = scanner.read_time_suffix();
    if (!rest) return {};
    return {
        {rest->clock + date.day->time_since_epoch(), rest->has_offset}, date.format, is_date_only};
}

TimeParser::ScannedTime TimeParser::scan_localized(std::string_view text, bool month_first) {
    const std::string_view word = find_month_word(text);
    if (word.empty()) return {};
    const auto scan_as = [&](int month) {
        return scan_english(
            replace_month(text, word, month_abbreviations[month - 1], pattern_.has_value()),
            month_first);
    };
    // Only text that is a date in all other respects loads ICU.
    if (scan_as(1).format == TimeFormat::invalid) return {};
    const int month = month_names_.find_month(word);
    return month != 0 ? scan_as(month) : ScannedTime{};
}

std::optional<LiteralTime> parse_clock(std::string_view text) {
    // The scanner inspects the separator before a time of day.
    std::array<char, 40> buffer{' '};
    if (text.size() >= buffer.size() || !TimeScanner{text}.is_at_digit()) return std::nullopt;
    return TimeScanner{{buffer.data(), 1 + text.copy(&buffer[1], text.size())}}.read_time_suffix();
}

std::string_view find_zone_abbreviation(std::string_view text) {
    constexpr std::string_view capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    for (std::size_t end = text.find(':'); end < text.size();) {
        const std::size_t start = text.find_first_of(capitals, end);
        if (start == std::string_view::npos) break;
        end = std::min(text.find_first_not_of(capitals, start), text.size());
        const std::string_view word = text.substr(start, end - start);
        if (word.size() >= 3 && word.size() <= 5 && word != "UTC" && word != "GMT") return word;
    }
    return {};
}

std::string infer_time_pattern(std::string_view text, bool month_first) {
    const std::size_t separator = text.find_first_of("-/.");
    const std::string date = fmt::format("%{1}{0}%{2}{0}", text.at(separator),
                                         month_first ? 'm' : 'd', month_first ? 'd' : 'm');
    for (const char* year : {"%Y", "%y"}) {
        for (const char* separator_text : {"", " ", ", ", "T"}) {
            for (const char* clock : {"", "%H:%M", "%H:%M:%S", "%H.%M", "%H.%M.%S", "%I:%M %p",
                                      "%I:%M:%S %p", "%H:%M %z", "%H:%M:%S %z"}) {
                if (*separator_text == '\0' && *clock != '\0') break;
                std::string format = fmt::format("{}{}{}{}", date, year, separator_text, clock);
                if (TimePattern{format}.parse(text)) return format;
            }
        }
    }
    return date + "%Y %H:%M:%S";
}

}  // namespace knockon::time
