// Input limits of the CSV and JSONL readers. docs/reading.md states the same values.
#pragma once

#include <cstddef>

namespace knockon::parsing {

inline constexpr std::size_t max_row_bytes = 4 << 20;
inline constexpr const char* long_row_message =
    "this row is longer than 4 MiB, the limit; is a quote left open?";

inline constexpr std::size_t max_value_bytes = 1'000'000;
inline constexpr std::size_t max_columns = 4'000;
inline constexpr std::size_t max_activities = 100'000;

/// The number of readable bytes that must follow a parser's input, for SIMD loads.
inline constexpr std::size_t text_padding = 64;

}  // namespace knockon::parsing
