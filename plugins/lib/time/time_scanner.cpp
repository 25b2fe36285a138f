#include "time/time_scanner.hpp"

#include <array>
#include <span>

namespace knockon::time {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 12> month_names{
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> weekday_names{
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

/// Consumes one of `names`, in full or as three letters. Returns its 1-based index, or 0.
int consume_name(TimeScanner& text, std::span<const std::string_view> names) {
    const std::array<char, 3> start{static_cast<char>(text.peek(0) | 0x20),
                                    static_cast<char>(text.peek(1) | 0x20),
                                    static_cast<char>(text.peek(2) | 0x20)};
    for (std::size_t index = 0; index < names.size(); ++index) {
        const std::string_view name = names[index];
        if (std::memcmp(name.data(), start.data(), start.size()) != 0) continue;
        if (text.consume_word(name) || text.consume_word("sept") ||
            text.consume_word(name.substr(0, 3))) {
            return static_cast<int>(index) + 1;
        }
    }
    return 0;
}

std::optional<chrono::sys_days> make_week_date(int year, int week, int weekday) {
    const auto fourth_of_january = TimeScanner::make_civil_date(year, 1, 4);
    if (!fourth_of_january || weekday < 1 || weekday > 7) return std::nullopt;
    const auto first_monday =
        *fourth_of_january - (chrono::weekday{*fourth_of_january} - chrono::Monday);
    const chrono::sys_days monday = first_monday + chrono::weeks{week - 1};
    const chrono::year_month_day thursday{monday + chrono::days{3}};
    if (thursday.year() != chrono::year{year}) return std::nullopt;
    return monday + chrono::days{weekday - 1};
}

}  // namespace

bool TimeScanner::consume_word(std::string_view lower_case) {
    if (get_remaining_size() < lower_case.size()) return false;
    for (std::size_t index = 0; index < lower_case.size(); ++index) {
        const char c = cursor_[index];
        if ((c >= 'A' && c <= 'Z' ? c | 0x20 : c) != lower_case[index]) return false;
    }
    cursor_ += lower_case.size();
    return true;
}

bool TimeScanner::consume_no_break_space() {
    return consume_word("\u00A0") || consume_word("\u202F");
}

bool TimeScanner::read_month_name(int& month) {
    month = consume_name(*this, month_names);
    return month != 0;
}

bool TimeScanner::read_weekday_name() {
    return consume_name(*this, weekday_names) != 0;
}

bool TimeScanner::read_utc_offset(chrono::seconds& utc_offset) {
    utc_offset = {};
    if (consume('Z') || consume('z')) return true;
    const bool has_sign = peek() == '+' || peek() == '-';
    const bool has_utc_name = !has_sign && (consume_word("utc") || consume_word("gmt"));
    const bool is_negative = consume('-') || (peek() & 0x80 && consume_word("\u2212"));
    if (!is_negative && !consume('+')) return has_utc_name;
    int hours = 0;
    int minutes = 0;
    int seconds = 0;
    if (!read_one_or_two_digits(hours)) return false;
    if ((consume(':') || is_at_digit()) && !read_two_digits(minutes)) return false;
    if (consume(':') && !read_two_digits(seconds)) return false;
    utc_offset = chrono::seconds{(hours * 3600 + minutes * 60 + seconds) * (is_negative ? -1 : 1)};
    return hours < 24 && minutes < 60 && seconds < 60;
}

std::optional<chrono::sys_days> TimeScanner::read_year_first_date() {
    int year = 0;
    int month = 0;
    int day = 0;
    if (read_digits(4, year) != 4) return std::nullopt;
    const char separator = peek();
    const bool extended = is_date_separator(separator) && consume(separator);
    if (consume('W')) {
        int week = 0;
        if (!read_two_digits(week) || consume('-') != extended || read_digits(1, day) != 1)
            return {};
        return make_week_date(year, week, day);
    }
    if (is_at_digit() && is_at_digit(1) && is_at_digit(2) && !is_at_digit(3)) {
        // Seven bare digits and "2021.125" are far more often numbers than ordinal dates.
        read_digits(3, day);
        const auto new_year = make_civil_date(year, 1, 1);
        const int days_in_year = chrono::year{year}.is_leap() ? 366 : 365;
        const bool is_ordinal_date = separator == '-' || peek() == 'T';
        if (!new_year || !is_ordinal_date || day < 1 || day > days_in_year) return std::nullopt;
        return *new_year + chrono::days{day - 1};
    }
    const bool complete = extended ? (read_one_or_two_digits(month) || read_month_name(month)) &&
                                         consume(separator) && read_one_or_two_digits(day)
                                   : read_two_digits(month) && read_two_digits(day);
    if (!complete) return std::nullopt;
    // 20210107123500 has no separator between date and time. Shorter numbers are Unix times.
    if (is_at_digit() && (extended || get_remaining_size() != 6)) return std::nullopt;
    return make_civil_date(year, month, day);
}

std::optional<chrono::microseconds> TimeScanner::read_time_of_day() {
    int hour = 0;
    int minute = 0;
    int second = 0;
    chrono::seconds last_unit{1};
    const bool is_timetable_form = cursor_[-1] != 'T' && peek(2) == ':';
    if (!read_three_digit_pairs(':', hour, minute, second) &&
        !read_three_digit_pairs('.', hour, minute, second)) {
        const bool iso = cursor_[-1] == 'T';
        if (!read_one_or_two_digits(hour)) return std::nullopt;
        // "T09.30" is a decimal hour in ISO 8601; after a space it is half past nine.
        const bool extended = consume(':') || (!iso && (consume('.') || consume('h')));
        if (extended || is_at_digit()) {
            if (!read_two_digits(minute)) return std::nullopt;
            const bool has_second = extended ? consume(':') : is_at_digit();
            if (has_second && !read_two_digits(second)) return std::nullopt;
            if (!has_second) last_unit = chrono::minutes{1};
        } else {
            last_unit = chrono::hours{1};
            if (!iso && is_at_end()) return std::nullopt;
        }
        if (!iso && last_unit.count() > 1 && consume_decimal_mark()) return std::nullopt;
    }
    const chrono::microseconds part =
        consume_decimal_mark() ? read_fraction() * last_unit.count() : chrono::microseconds{};
    skip_spaces();
    const int letter = peek() | 0x20;
    if (((letter == 'a') | (letter == 'p')) && !read_meridiem(hour)) return std::nullopt;
    const auto total = chrono::seconds{hour * 3600 + minute * 60 + second} + part;
    if (minute > 59 || second > 60) return std::nullopt;
    if (hour > (is_timetable_form ? max_hour : 23) && total != chrono::days{1}) return std::nullopt;
    return total;
}

std::optional<LiteralTime> TimeScanner::read_time_suffix() {
    LiteralTime time;
    if (!consume('T') && !consume('t')) {
        consume(',');
        skip_spaces();
        if (is_at_end()) return time;
    }
    if (peek() != 'Z') {
        const auto since_midnight = read_time_of_day();
        if (!since_midnight) return std::nullopt;
        time.clock += *since_midnight;
        skip_spaces();
        if (is_at_end()) return time;
    }
    chrono::seconds utc_offset{};
    if (!read_utc_offset(utc_offset)) return std::nullopt;
    // Java adds the zone's name, "+01:00[Europe/Berlin]", which the offset makes redundant.
    if (!is_at_end() && !(peek() == '[' && end_[-1] == ']')) return std::nullopt;
    return LiteralTime{time.clock - utc_offset, true};
}

}  // namespace knockon::time
