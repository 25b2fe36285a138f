#include "xlsx/cell_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "parsing/rows/limits.hpp"
#include "parsing/rows/text.hpp"
#include "time/time_text.hpp"

namespace knockon::log_readers::xlsx {
namespace {

constexpr std::int64_t milliseconds_per_day = 86'400'000;

// Day counts of the 1900 system.
constexpr double serial_of_1904 = 1'462;
constexpr std::int64_t serial_of_1970 = 25'569;
constexpr double serial_of_10000 = 2'958'466;
/// The system has a 29 February 1900, which the calendar does not have.
constexpr double serial_of_leap_day = 60;

std::string format_shortest(double value) {
    const bool is_moderate = value == 0 || (std::abs(value) >= 1e-9 && std::abs(value) < 1e21);
    std::array<char, 64> text{};
    const auto format = is_moderate ? std::chars_format::fixed : std::chars_format::scientific;
    return {text.data(), std::to_chars(text.begin(), text.end(), value, format).ptr};
}

std::string format_clock(double days) {
    const std::int64_t total = std::llround(days * milliseconds_per_day);
    std::string text =
        fmt::format("{:02}:{:02}:{:02}", total / 3'600'000, total / 60'000 % 60, total / 1000 % 60);
    return total % 1000 == 0 ? text : fmt::format("{}.{:03}", text, total % 1000);
}

std::string format_date(double serial, bool omits_midnight) {
    if (serial < serial_of_leap_day) ++serial;
    const std::int64_t total = std::llround(serial * milliseconds_per_day);
    const std::chrono::milliseconds since_1970{total - serial_of_1970 * milliseconds_per_day};
    std::string text = time::format_iso_time(time::Instant{since_1970});
    text.pop_back();  // The "Z": cells have no zone.
    if (omits_midnight && total % milliseconds_per_day == 0) text.resize(text.find('T'));
    return text;
}

}  // namespace

NumberKind classify_builtin_format(std::size_t id) {
    const auto is_between = [=](std::size_t min, std::size_t max) {
        return id >= min && id <= max;
    };
    if (id == 22 || id == 77) return NumberKind::date_time;
    if (id == 46 || id == 79) return NumberKind::duration;
    // The formats from 27 to 36 and from 50 on are East Asian and Thai.
    if (is_between(18, 21) || is_between(32, 33) || is_between(45, 47) || is_between(75, 80)) {
        return NumberKind::time;
    }
    const bool is_date =
        is_between(14, 17) || is_between(27, 36) || is_between(50, 58) || is_between(71, 81);
    return is_date ? NumberKind::date : NumberKind::number;
}

NumberKind classify_format_code(std::string_view code) {
    std::string letters;
    for (std::size_t offset = 0; offset < code.size() && code[offset] != ';'; ++offset) {
        const char c = code[offset];
        if (c == '\\' || c == '_' || c == '*') {
            ++offset;
        } else if (c == '"' || c == '[') {
            const std::size_t end =
                std::min(code.find(c == '"' ? c : ']', offset + 1), code.size());
            const std::string_view content = code.substr(offset + 1, end - offset - 1);
            if (c == '[' && !content.empty() &&
                content.find_first_not_of("hHmMsS") == std::string_view::npos) {
                return NumberKind::duration;
            }
            offset = end;
        } else {
            letters += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        }
    }
    const bool has_date = letters.contains('y') || letters.contains('d');
    if (letters.contains('h') || letters.contains('s')) {
        return has_date ? NumberKind::date_time : NumberKind::time;
    }
    // A unit without quotes, as in "0.0 m", follows a digit placeholder.
    const bool has_digits = letters.contains('0') || letters.contains('#');
    return (has_date || letters.contains('m')) && !has_digits ? NumberKind::date
                                                              : NumberKind::number;
}

std::string format_number_cell(std::string_view stored, NumberKind kind, DateSystem dates) {
    const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
    if (kind == NumberKind::number && std::ranges::all_of(stored, is_digit)) {
        return std::string{stored};
    }
    double value = 0;
    const char* const end = stored.data() + stored.size();
    const auto result = std::from_chars(stored.data(), end, value);
    if (result.ec != std::errc{} || result.ptr != end) {
        throw std::invalid_argument{parsing::quote_value(stored) + " is not a number"};
    }
    const double serial = value + (dates.starts_in_1904 ? serial_of_1904 : 0);
    const bool is_in_range = value >= 0 && serial < serial_of_10000;
    if (kind == NumberKind::number || !is_in_range) return format_shortest(value);

    // A time format may hide the date of a complete timestamp.
    constexpr double max_clock_days = 366;
    if (kind == NumberKind::duration || (kind == NumberKind::time && value < max_clock_days)) {
        return format_clock(value);
    }
    return dates.keeps_serials ? format_shortest(serial)
                               : format_date(serial, kind == NumberKind::date);
}

void decode_escapes(std::string& text) {
    constexpr std::size_t escape_size = std::string_view{"_x000D_"}.size();
    std::size_t size = text.find("_x00");
    if (size == std::string::npos) return;
    for (std::size_t offset = size; offset < text.size(); ++size) {
        const std::string_view escape = std::string_view{text}.substr(offset, escape_size);
        std::uint8_t code = 0;
        const bool is_escape =
            escape.size() == escape_size && escape.starts_with("_x00") && escape.ends_with('_') &&
            std::from_chars(&escape[4], &escape[6], code, 16).ptr == &escape[6] && code < 0x80;
        text[size] = is_escape ? static_cast<char>(code) : text[offset];
        offset += is_escape ? escape_size : 1;
    }
    text.resize(size);
}

void CellText::add_text(std::string_view text) {
    if (!in_text_) return;
    text_ += text;
    if (text_.size() > parsing::max_value_bytes) {
        throw std::invalid_argument{"a cell of over 1,000,000 bytes, the limit"};
    }
}

}  // namespace knockon::log_readers::xlsx
