#include "time/time_pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "time/time_parser.hpp"
#include "time/time_scanner.hpp"

namespace knockon::time {
namespace {

constexpr std::string_view directives = "YymdejbBhaAHIMSfpzZsQ";

/// The fields parsed so far.
struct TimeFields {
    int year = 1970;
    int month = 1;
    int day = 1;
    int day_of_year = 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    std::optional<int> meridiem_hours;  ///< 0 for AM, 12 for PM
    std::chrono::microseconds extra{};
    bool has_offset = false;

    std::optional<LiteralTime> to_parsed_time() const {
        const auto date = TimeScanner::make_civil_date(year, month, day);
        const int days_in_year = std::chrono::year{year}.is_leap() ? 366 : 365;
        if (!date || day_of_year < 1 || day_of_year > days_in_year) return std::nullopt;
        if (hour > (meridiem_hours ? 12 : TimeScanner::max_hour) || minute > 59 || second > 60)
            return std::nullopt;
        const int full_hour = meridiem_hours ? hour % 12 + *meridiem_hours : hour;
        const std::chrono::seconds clock{full_hour * 3600 + minute * 60 + second};
        return LiteralTime{*date + std::chrono::days{day_of_year - 1} + clock + extra, has_offset};
    }
};

bool read_unix_time(TimeScanner& text, std::int64_t per_second, TimeFields& fields) {
    constexpr std::int64_t seconds_to_year_1 = 62'135'596'800;
    constexpr std::int64_t seconds_to_year_10000 = 253'402'300'800;
    const bool negative = text.consume('-');
    std::int64_t count = 0;
    if (text.read_digits(16, count) == 0) return false;
    if (count / per_second >= (negative ? seconds_to_year_1 : seconds_to_year_10000)) return false;
    std::chrono::microseconds length{count * (1'000'000 / per_second)};
    if (text.consume_decimal_mark()) length += text.read_fraction() / per_second;
    fields.extra += negative ? -length : length;
    fields.has_offset = true;
    return true;
}

/// "45000.5". Rounds to the second if the decimals are too few to tell, and else to the
/// millisecond.
std::optional<std::chrono::microseconds> parse_day_count(std::string_view text) {
    constexpr int days_to_year_10000 = 2'958'466;
    constexpr double seconds_per_day = 86'400;
    TimeScanner scanner{text};
    int days = 0;
    std::int64_t decimals = 0;
    if (scanner.read_digits(7, days) == 0 || days >= days_to_year_10000) return std::nullopt;
    const int decimal_count =
        scanner.consume_decimal_mark() ? scanner.read_digits(15, decimals) : 0;
    while (decimal_count > 0 && scanner.is_at_digit()) scanner.consume(scanner.peek());
    if (!scanner.is_at_end()) return std::nullopt;
    const double resolution = seconds_per_day / std::pow(10.0, decimal_count);
    double seconds = static_cast<double>(decimals) * resolution;
    if (std::abs(seconds - std::round(seconds)) <= resolution) seconds = std::round(seconds);
    return std::chrono::days{days} + std::chrono::milliseconds{std::llround(seconds * 1000)};
}

bool read_offset(TimeScanner& text, TimeFields& fields) {
    std::chrono::seconds utc_offset{};
    fields.has_offset = text.read_utc_offset(utc_offset);
    fields.extra -= utc_offset;
    return fields.has_offset;
}

bool read_directive(char code, TimeScanner& text, TimeFields& fields) {
    switch (code) {
        case 'Y': return text.read_digits(4, fields.year) == 4;
        case 'y':
            if (text.read_digits(2, fields.year) != 2) return false;
            fields.year = TimeScanner::expand_two_digit_year(fields.year);
            return true;
        case 'm': return text.read_one_or_two_digits(fields.month);
        case 'e': text.skip_spaces(); return text.read_one_or_two_digits(fields.day);
        case 'd': return text.read_one_or_two_digits(fields.day);
        case 'j': return text.read_digits(3, fields.day_of_year) > 0;
        case 'a':
        case 'A': return text.read_weekday_name();
        case 'H':
        case 'I': return text.read_one_or_two_digits(fields.hour);
        case 'M': return text.read_one_or_two_digits(fields.minute);
        case 'S': return text.read_one_or_two_digits(fields.second);
        case 'f':
            if (!text.is_at_digit()) return false;
            fields.extra += text.read_fraction();
            return true;
        case 'p': return text.read_meridiem(fields.meridiem_hours.emplace(12));
        case 'z':
        case 'Z': return read_offset(text, fields);
        case 's': return read_unix_time(text, 1, fields);
        case 'Q': return read_unix_time(text, 1000, fields);
        default: return text.read_month_name(fields.month);
    }
}

}  // namespace

TimePattern::TimePattern(std::string_view pattern) : is_serial_date_{pattern == "excel"} {
    if (is_serial_date_) return;
    add_tokens(pattern);
    has_fraction_ = has_any_directive("f");
    const bool has_date =
        has_any_directive("Yy") &&
        (has_any_directive("j") || (has_any_directive("mbBh") && has_any_directive("de")));
    if (!has_date && !has_any_directive("sQ")) {
        throw std::invalid_argument{fmt::format(
            R"(the time format "{}" needs a year, a month and a day, as in "%d/%m/%Y %H:%M:%S")",
            pattern)};
    }
    if (has_any_directive("I") && !has_any_directive("p")) {
        throw std::invalid_argument{fmt::format(
            R"(the time format "{}" has %I but no %p for AM and PM; use %H for 0 to 23)", pattern)};
    }
}

void TimePattern::add_tokens(std::string_view pattern) {
    for (std::size_t index = 0; index < pattern.size(); ++index) {
        if (pattern[index] != '%') {
            tokens_.push_back({pattern[index], true});
            continue;
        }
        // The padding and colon flags affect only formatting.
        index = std::min(pattern.find_first_not_of("-_:#", index + 1), pattern.size());
        const char code = index < pattern.size() ? pattern[index] : ' ';
        switch (code) {
            case '%': tokens_.push_back({'%', true}); break;
            case 'F': add_tokens("%Y-%m-%d"); break;
            case 'D': add_tokens("%m/%d/%y"); break;
            case 'T': add_tokens("%H:%M:%S"); break;
            case 'R': add_tokens("%H:%M"); break;
            default:
                if (!directives.contains(code) || has_any_directive({&code, 1})) {
                    throw std::invalid_argument{fmt::format(
                        "the time format \"{}\" has an unknown or repeated %{}; use each of %{} "
                        "at most once",
                        pattern, code, fmt::join(directives, " %"))};
                }
                tokens_.push_back({code, false});
        }
    }
}

bool TimePattern::has_any_directive(std::string_view codes) const {
    return std::ranges::any_of(
        tokens_, [&](Token token) { return !token.literal && codes.contains(token.code); });
}

[[gnu::flatten]] std::optional<LiteralTime> TimePattern::parse(std::string_view text) const {
    if (is_serial_date_) {
        constexpr std::chrono::sys_days origin = std::chrono::year{1899} / 12 / 30;
        const auto day_count = parse_day_count(text);
        return day_count ? std::optional{LiteralTime{origin + *day_count}} : std::nullopt;
    }
    TimeScanner scanner{text};
    TimeFields fields;
    for (const Token token : tokens_) {
        if (!token.literal) {
            if (!read_directive(token.code, scanner, fields)) return std::nullopt;
            if (token.code == 'S' && !has_fraction_ && scanner.peek() == '.' &&
                scanner.consume_decimal_mark()) {
                fields.extra += scanner.read_fraction();
            }
        } else if (token.code == ' ') {
            scanner.skip_spaces();
        } else if (!scanner.consume(token.code)) {
            return std::nullopt;
        }
    }
    if (!scanner.is_at_end()) return std::nullopt;
    return fields.to_parsed_time();
}

std::optional<LiteralTime> TimePattern::parse_clock(std::string_view text) const {
    const auto day_count = is_serial_date_ ? parse_day_count(text) : std::nullopt;
    if (day_count && *day_count <= std::chrono::hours{TimeScanner::max_hour})
        return LiteralTime{Instant{*day_count}};
    return time::parse_clock(text);
}

}  // namespace knockon::time
