#include "time/time_text.hpp"

#include <fmt/format.h>

#include <array>

#include "time/time_scanner.hpp"

namespace knockon::time {
namespace {

constexpr auto digit_pairs = [] {
    std::array<char, 200> pairs{};
    for (std::size_t number = 0; number < 100; ++number) {
        pairs[2 * number] = static_cast<char>('0' + number / 10);
        pairs[2 * number + 1] = static_cast<char>('0' + number % 10);
    }
    return pairs;
}();

char* write_pair(char* out, unsigned number) {
    std::memcpy(out, &digit_pairs[2 * number], 2);
    return out + 2;
}

char* write_pair_after(char separator, char* out, unsigned number) {
    *out = separator;
    return write_pair(out + 1, number);
}

}  // namespace

[[gnu::flatten]] std::optional<LiteralTime> parse_iso_time(std::string_view text) {
    if (LiteralTime time; TimeScanner{text}.read_simple_iso_time(time)) return time;
    TimeScanner scanner{text};
    const auto date = scanner.read_year_first_date();
    if (!date) return std::nullopt;
    const auto time = scanner.read_time_suffix();
    if (!time) return std::nullopt;
    return LiteralTime{time->clock + date->time_since_epoch(), time->has_offset};
}

char* write_iso_time(Instant time, char* out) {
    const auto midnight = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date{midnight};
    const auto micros = static_cast<std::uint64_t>((time - midnight).count());
    const auto seconds = static_cast<unsigned>(micros / 1'000'000);
    const auto part = static_cast<unsigned>(micros % 1'000'000);

    const int year = static_cast<int>(date.year());
    if (year >= 0 && year <= 9999) {
        out = write_pair(write_pair(out, year / 100), year % 100);
    } else {
        out = fmt::format_to(out, "{:+06}", year);
    }
    out = write_pair_after('-', out, static_cast<unsigned>(date.month()));
    out = write_pair_after('-', out, static_cast<unsigned>(date.day()));
    out = write_pair_after('T', out, seconds / 3600);
    out = write_pair_after(':', out, seconds / 60 % 60);
    out = write_pair_after(':', out, seconds % 60);
    if (part != 0) {
        out = write_pair_after('.', out, part / 10'000);
        out = write_pair(write_pair(out, part / 100 % 100), part % 100);
        if (part % 1000 == 0) out -= 3;
    }
    *out = 'Z';
    return out + 1;
}

std::string format_iso_time(Instant time) {
    std::array<char, max_iso_time_size> text{};
    return {text.data(), write_iso_time(time, text.data())};
}

}  // namespace knockon::time
