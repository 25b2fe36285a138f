// Passes the timestamps of typed formats through interfaces that take text.
#pragma once

#include <array>
#include <cstring>

#include "time/time_text.hpp"

namespace knockon::time {

/// A marker byte that UTF-8 lacks, the clock's bytes, and a letter for `has_offset`.
class PackedTime final {
public:
    explicit PackedTime(LiteralTime time) {
        bytes_.front() = marker;
        std::memcpy(&bytes_[1], &time.clock, sizeof time.clock);
        bytes_.back() = time.has_offset ? 'Z' : 'L';
    }

    std::string_view get_view() const { return {bytes_.data(), bytes_.size()}; }

    static bool is_packed(std::string_view text) {
        return text.size() == byte_count && text.front() == marker;
    }

    /// Requires `is_packed(text)`.
    static LiteralTime unpack_time(std::string_view text) {
        std::int64_t microseconds = 0;
        std::memcpy(&microseconds, &text[1], sizeof microseconds);
        return {Instant{std::chrono::microseconds{microseconds}}, text.back() == 'Z'};
    }

private:
    static constexpr char marker = '\xFF';
    static constexpr std::size_t byte_count = sizeof(Instant) + 2;

    std::array<char, byte_count> bytes_{};
};

}  // namespace knockon::time
