// The lexer shared by the time parsers.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "time/time_text.hpp"

namespace knockon::time {

/// A cursor over one timestamp. A method that returns false may have consumed part of the input.
class TimeScanner final {
public:
    /// Timetables count hours from the day of service: 25:10 is 01:10 on the next day.
    static constexpr int max_hour = 71;

    explicit TimeScanner(std::string_view text)
        : cursor_{text.data()}, end_{cursor_ + text.size()} {}

    bool is_at_end() const { return cursor_ == end_; }
    char peek(std::size_t lookahead = 0) const {
        return lookahead < get_remaining_size() ? cursor_[lookahead] : '\0';
    }
    bool is_at_digit(std::size_t lookahead = 0) const {
        return get_digit_value(peek(lookahead)) < 10;
    }

    bool consume(char expected) {
        if (is_at_end() || *cursor_ != expected) return false;
        ++cursor_;
        return true;
    }

    /// Consumes `lower_case`, ignoring case. Does not move the cursor on failure.
    bool consume_word(std::string_view lower_case);

    /// Consumes spaces, including the no-break spaces that some locales put before AM and PM.
    void skip_spaces() {
        while (consume(' ') || (peek() & 0x80 && consume_no_break_space())) {
        }
    }

    /// Consumes up to `max_digits` digits and returns their count.
    template <class Integer>
    int read_digits(int max_digits, Integer& value) {
        int count = 0;
        value = 0;
        for (; count < max_digits && is_at_digit(); ++count)
            value = value * 10 + (*cursor_++ - '0');
        return count;
    }

    bool read_two_digits(int& value) {
        if (get_remaining_size() < 2 || get_digit_value(cursor_[0]) > 9 ||
            get_digit_value(cursor_[1]) > 9)
            return false;
        value = (cursor_[0] - '0') * 10 + (cursor_[1] - '0');
        cursor_ += 2;
        return true;
    }

    /// Does not branch on the digit count.
    bool read_one_or_two_digits(int& value) {
        const unsigned first = get_digit_value(peek());
        const unsigned second = get_digit_value(peek(1));
        if (first > 9) return false;
        const bool has_two_digits = second < 10;
        value = static_cast<int>(first + (first * 9 + second) * has_two_digits);
        cursor_ += 1 + has_two_digits;
        return true;
    }

    /// Consumes "12:34:56", with `separator`, as one word. Does not move the cursor on failure.
    bool read_three_digit_pairs(char separator, int& first, int& second, int& third) {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t word = 0;
        if (get_remaining_size() < sizeof word) return false;
        std::memcpy(&word, cursor_, sizeof word);
        word ^= 0x3030'0030'3000'3030 | static_cast<unsigned char>(separator) * 0x0100'0001'0000ULL;
        const std::uint64_t digit_overflow = word + 0x0606'0006'0600'0606;
        if ((word | digit_overflow) & 0xF0F0'FFF0'F0FF'F0F0) return false;
        word = word * 10 + (word >> 8);
        first = static_cast<int>(word & 0xFF);
        second = static_cast<int>(word >> 24 & 0xFF);
        third = static_cast<int>(word >> 48 & 0xFF);
        cursor_ += sizeof word;
        return true;
    }

    /// Parses the digits after a decimal mark as a fraction of a second.
    std::chrono::microseconds read_fraction() {
        static constexpr int scale[] = {0, 100'000, 10'000, 1'000, 100, 10, 1};
        int value = 0;
        const int count = read_digits(6, value);
        while (is_at_digit()) ++cursor_;
        return std::chrono::microseconds{value * scale[count]};
    }

    /// Consumes a decimal mark if a digit follows it.
    bool consume_decimal_mark() { return is_at_digit(1) && (consume('.') || consume(',')); }

    /// An English month's name or its abbreviation.
    bool read_month_name(int& month);
    bool read_weekday_name();

    /// Consumes AM or PM and converts `hour` to the 24-hour clock.
    bool read_meridiem(int& hour) {
        const int letter = peek() | 0x20;
        const bool is_pm = letter == 'p';
        if (letter != 'a' + ('p' - 'a') * is_pm || hour > 12) return false;
        ++cursor_;
        hour = hour % 12 + 12 * is_pm;
        return consume('M') || consume('m') || (consume('.') && consume('m') && consume('.'));
    }

    /// Z, UTC, GMT, +01, +0100, +01:00 or UTC+1.
    bool read_utc_offset(std::chrono::seconds& utc_offset);

    /// "2021-01-07", also with slashes or dots, followed by a simple time suffix.
    [[gnu::always_inline]] bool read_simple_iso_time(LiteralTime& time) {
        int century = 0;
        int year = 0;
        int month = 0;
        int day = 0;
        const char separator = peek(4);
        if (!is_date_separator(separator) || !read_two_digits(century) ||
            !read_three_digit_pairs(separator, year, month, day)) {
            return false;
        }
        const auto date = make_civil_date(century * 100 + year, month, day);
        if (!date) return false;
        time.clock = *date;
        return read_simple_time_suffix(time);
    }

    /// The fast path of `read_time_suffix`; adds the result to `time`. It makes no calls, so that
    /// the scanner stays in registers.
    [[gnu::always_inline]] bool read_simple_time_suffix(LiteralTime& time) {
        int hour = 0;
        int minute = 0;
        int second = 0;
        if (is_at_end()) return true;
        if (!consume('T') && !consume(' ')) return false;
        if (read_three_digit_pairs(':', hour, minute, second)) {
            if (consume('.')) {
                if (!is_at_digit()) return false;
                time.clock += read_fraction();
            }
        } else if (!read_one_or_two_digits(hour) || !consume(':') || !read_two_digits(minute) ||
                   (consume(':') && !read_two_digits(second))) {
            return false;
        }
        if (consume(' ') && !read_meridiem(hour)) return false;
        if (hour > 23 || minute > 59 || second > 59) return false;
        time.clock += std::chrono::seconds{hour * 3600 + minute * 60 + second};
        time.has_offset = !is_at_end();
        if (is_at_end() || consume('Z')) return is_at_end();

        const char sign = *cursor_++;
        if (!read_two_digits(hour) || !consume(':') || !read_two_digits(minute) || hour > 23 ||
            minute > 59)
            return false;
        time.clock -= std::chrono::minutes{(hour * 60 + minute) * (sign == '-' ? -1 : 1)};
        return is_at_end() && (sign == '+' || sign == '-');
    }

    /// An ISO 8601 date, or one with the year first and slashes or dots.
    std::optional<std::chrono::sys_days> read_year_first_date();

    /// Parses the text after a date: nothing, or a time of day with an optional offset. The result
    /// is relative to midnight, which is represented as the epoch.
    std::optional<LiteralTime> read_time_suffix();

    static bool is_date_separator(char c) { return c == '-' || c == '/' || c == '.'; }

    static std::optional<std::chrono::sys_days> make_civil_date(int year, int month, int day) {
        const std::chrono::year_month_day date{std::chrono::year{year},
                                               std::chrono::month{static_cast<unsigned>(month)},
                                               std::chrono::day{static_cast<unsigned>(day)}};
        if (year < 1 || !date.ok()) return std::nullopt;
        return date;
    }

    /// The POSIX rule: 69 is 1969 and 68 is 2068.
    static int expand_two_digit_year(int two_digits) {
        return two_digits + (two_digits < 69 ? 2000 : 1900);
    }

private:
    static unsigned get_digit_value(char c) {
        return static_cast<unsigned char>(c) - unsigned{'0'};
    }
    std::size_t get_remaining_size() const { return static_cast<std::size_t>(end_ - cursor_); }
    bool consume_no_break_space();
    std::optional<std::chrono::microseconds> read_time_of_day();

    const char* cursor_;
    const char* end_;
};

}  // namespace knockon::time
