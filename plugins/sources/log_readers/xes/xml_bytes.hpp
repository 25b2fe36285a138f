// SIMD byte searches in XML text.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace knockon::log_readers::xml {

/// The text must end in a NUL, which XML forbids and which terminates every search. This many bytes
/// from the NUL on must be readable.
inline constexpr std::size_t padding = 64;

constexpr bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

constexpr bool is_control(char byte) {
    return static_cast<unsigned char>(byte) < ' ';
}

/// Advances `cursor` past `literal` if it matches.
template <std::size_t size>
[[gnu::always_inline]] inline bool skip_literal(const char*& cursor, const char (&literal)[size]) {
    if (std::memcmp(cursor, literal, size - 1) != 0) return false;
    cursor += size - 1;
    return true;
}

#ifdef __SSE2__

/// The first byte for which `matches`, given sixteen bytes, sets a bit.
template <typename Matches>
[[gnu::always_inline]] inline const char* find_first(const char* cursor, Matches matches) {
    for (;; cursor += sizeof(__m128i)) {
        const unsigned found = matches(_mm_loadu_si128(reinterpret_cast<const __m128i*>(cursor)));
        if (found != 0) return cursor + std::countr_zero(found);
    }
}

template <typename... Bytes>
unsigned match_any_byte(__m128i block, Bytes... bytes) {
    return _mm_movemask_epi8((_mm_cmpeq_epi8(block, _mm_set1_epi8(bytes)) | ...));
}

[[gnu::always_inline]] inline const char* skip_spaces(const char* cursor) {
    return find_first(cursor, [](__m128i block) {
        return match_any_byte(block, ' ', '\t', '\n', '\r') ^ 0xFFFFU;
    });
}

[[gnu::always_inline]] inline const char* skip_lowercase_letters(const char* cursor) {
    return find_first(cursor, [](__m128i block) {
        return _mm_movemask_epi8(_mm_cmplt_epi8(block, _mm_set1_epi8('a')) |
                                 _mm_cmpgt_epi8(block, _mm_set1_epi8('z')));
    });
}

/// The closing `quote`, or the first earlier byte that needs decoding or is invalid.
[[gnu::always_inline]] inline const char* skip_plain_value(const char* cursor, char quote) {
    return find_first(cursor, [quote](__m128i block) {
        const auto controls = _mm_cmpeq_epi8(block, _mm_min_epu8(block, _mm_set1_epi8(' ' - 1)));
        return match_any_byte(block, quote, '<', '&') | _mm_movemask_epi8(controls);
    });
}

#else

inline const char* skip_spaces(const char* cursor) {
    while (is_space(*cursor)) ++cursor;
    return cursor;
}

inline const char* skip_lowercase_letters(const char* cursor) {
    while (*cursor >= 'a' && *cursor <= 'z') ++cursor;
    return cursor;
}

inline const char* skip_plain_value(const char* cursor, char quote) {
    while (*cursor != quote && *cursor != '<' && *cursor != '&' && !is_control(*cursor)) ++cursor;
    return cursor;
}

#endif

}  // namespace knockon::log_readers::xml
