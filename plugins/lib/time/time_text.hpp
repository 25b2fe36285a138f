// Parses and formats ISO 8601 timestamps.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace knockon::time {

using Instant = std::chrono::sys_time<std::chrono::microseconds>;

/// A parsed timestamp. With an offset, `clock` is UTC; without one, it is a local time that a
/// TimeZone must convert.
struct LiteralTime {
    Instant clock;
    bool has_offset = false;
};

/// Parses any ISO 8601 form: extended or basic; calendar, week or ordinal dates; "T" or a space; a
/// date alone; any fraction, truncated to microseconds. Years range from 1 to 9999.
std::optional<LiteralTime> parse_iso_time(std::string_view text);

/// The buffer size that `write_iso_time` requires.
inline constexpr std::size_t max_iso_time_size = 32;

/// Writes "2021-01-07T12:35:00Z", with three or six decimals where the time has them, and returns
/// the end of the text.
char* write_iso_time(Instant time, char* out);

std::string format_iso_time(Instant time);

}  // namespace knockon::time
