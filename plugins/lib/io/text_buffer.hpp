// Buffers for high-throughput text output.
#pragma once

#include <algorithm>
#include <knockon/values.hpp>
#include <string>
#include <vector>

#include "time/time_text.hpp"

namespace knockon::io {

/// An append-only string whose appends are inlined and format values in place.
class TextBuffer final {
public:
    std::string_view get_view() const { return {bytes_.data(), size_}; }
    std::size_t size() const { return size_; }
    void clear() { size_ = 0; }
    void truncate(std::size_t size) { size_ = size; }

    void append(char c) {
        *reserve_tail(1) = c;
        ++size_;
    }

    // std::copy compiles to memmove; std::ranges::copy may compile to a much slower loop.
    [[gnu::always_inline]] void append(std::string_view text) {
        set_end(std::copy(text.begin(), text.end(), reserve_tail(text.size())));
    }
    void append_time(Time time) {
        set_end(time::write_iso_time(time, reserve_tail(time::max_iso_time_size)));
    }
    void append_boolean(bool value) { append(value ? "true" : "false"); }
    void append_integer(std::int64_t number);

    /// Appends the shortest representation that round-trips.
    void append_number(double number);

private:
    char* reserve_tail(std::size_t byte_count) {
        if (byte_count > bytes_.size() - size_) grow_capacity(byte_count);
        return bytes_.data() + size_;
    }

    void set_end(const char* end) { size_ = end - bytes_.data(); }
    [[gnu::cold]] void grow_capacity(std::size_t byte_count);

    std::string bytes_;
    std::size_t size_ = 0;
};

/// Caches the encoding of each symbol in an output format.
class EncodedSymbolCache final {
public:
    /// Must append at least one byte: an empty entry marks a cache miss.
    using Encoder = void (*)(TextBuffer& out, std::string_view text);

    explicit EncodedSymbolCache(Encoder encoder) : encode_{encoder} {}

    std::string_view operator[](Symbol symbol) {
        if (symbol.id() >= encoded_.size() || encoded_[symbol.id()].empty()) encode_symbol(symbol);
        return encoded_[symbol.id()];
    }

private:
    void encode_symbol(Symbol symbol);

    Encoder encode_;
    std::vector<std::string> encoded_;
};

}  // namespace knockon::io
