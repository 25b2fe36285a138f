// Turns each 64 bytes into bit masks, after Langdale and Lemire's "Parsing Gigabytes of JSON per
// Second". Highway includes this file once for each instruction set.
#include "parsing/csv/vector_splitter.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "parsing/csv/vector_splitter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knockon::parsing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t stride = 64;

/// Keeps the argument of `countr_zero` non-zero, which avoids a branch.
constexpr std::uint64_t last_bit = 1ULL << 63;

HWY_INLINE std::uint64_t match_bytes(const char* bytes, char byte) {
    const hn::CappedTag<std::uint8_t, stride> tag;
    const auto pattern = hn::Set(tag, static_cast<std::uint8_t>(byte));
    std::uint64_t mask = 0;
#pragma GCC unroll 4
    for (std::size_t offset = 0; offset < stride; offset += hn::Lanes(tag)) {
        const auto vector = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(bytes + offset));
        std::uint64_t part = 0;
        hn::StoreMaskBits(tag, hn::Eq(vector, pattern), reinterpret_cast<std::uint8_t*>(&part));
        mask |= part << offset;
    }
    return mask;
}

/// Sets each bit that has an odd number of set bits at or below it.
HWY_INLINE std::uint64_t compute_prefix_xor(std::uint64_t bits) {
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
    return bits;
}

/// Shifts a mask left by one bit, carrying the top bit into the next stride.
class CarryShifter final {
public:
    explicit CarryShifter(bool first = false) : carry_{first} {}

    HWY_INLINE std::uint64_t shift(std::uint64_t bits) {
        const std::uint64_t shifted = bits << 1 | carry_;
        carry_ = bits >> 63;
        return shifted;
    }

private:
    std::uint64_t carry_;
};

/// Writes groups of 8, possibly past the last set bit, to avoid a mispredicted loop exit.
HWY_INLINE void write_offsets(std::uint64_t bits, std::uint32_t base, std::uint32_t* out) {
    do {
#pragma GCC unroll 8
        for (int count = 0; count < 8; ++count) {
            *out++ = base + std::countr_zero(bits | last_bit);
            bits &= bits - 1;
        }
    } while (bits != 0);
}

HWY_INLINE void write_row_ends(std::uint64_t breaks, std::uint64_t ends, std::uint32_t fields,
                               std::uint32_t* out) {
    do {
#pragma GCC unroll 2
        for (int count = 0; count < 2; ++count) {
            *out++ = fields + std::popcount(ends & (breaks ^ (breaks - 1)));
            breaks &= breaks - 1;
        }
    } while (breaks != 0);
}

HWY_INLINE void record_inner_quotes(std::uint64_t bits, std::uint32_t base, CsvIndex& index) {
    for (; bits != 0; bits &= bits - 1) index.inner_quotes.push_back(base + std::countr_zero(bits));
}

bool split_strides(std::string_view text, char delimiter, CsvIndex& index) {
    CarryShifter after_end{true};
    CarryShifter after_closing;
    CarryShifter after_return;
    std::uint64_t still_quoted = 0;
    std::uint64_t misplaced = 0;
    std::size_t fields = 0;
    std::size_t rows = 0;
    std::size_t lines = 0;
    for (std::size_t offset = 0; offset < text.size(); offset += stride) {
        const char* bytes = text.data() + offset;
        const std::size_t remaining_bytes = text.size() - offset;
        const std::uint64_t valid_mask =
            remaining_bytes < stride ? (1ULL << remaining_bytes) - 1 : ~0ULL;
        const std::uint64_t quotes = match_bytes(bytes, '"') & valid_mask;
        const std::uint64_t returns = match_bytes(bytes, '\r') & valid_mask;
        const std::uint64_t feeds = match_bytes(bytes, '\n') & valid_mask;
        const std::uint64_t quoted = compute_prefix_xor(quotes) ^ still_quoted;
        const std::uint64_t breaks = (returns | feeds) & ~quoted;
        const std::uint64_t ends = (match_bytes(bytes, delimiter) & valid_mask & ~quoted) | breaks;
        still_quoted = 0 - (quoted >> 63);

        const std::uint64_t closed = after_closing.shift(quotes & ~quoted);
        misplaced |= quotes & quoted & ~(after_end.shift(ends) | closed);
        misplaced |= closed & ~(ends | quotes);
        if (const std::uint64_t doubled = closed & quotes; doubled != 0) [[unlikely]] {
            record_inner_quotes(doubled, offset, index);
        }
        lines += std::popcount(returns | (feeds & ~after_return.shift(returns)));

        if (offset % (stride * stride) == 0) {
            const std::size_t spare_capacity = stride * (stride + 1);
            if (index.field_ends.size() < fields + spare_capacity)
                index.field_ends.resize(fields + spare_capacity);
            if (index.row_ends.size() < rows + spare_capacity)
                index.row_ends.resize(rows + spare_capacity);
        }
        write_offsets(ends, offset, index.field_ends.data() + fields);
        write_row_ends(breaks, ends, fields, index.row_ends.data() + rows);
        fields += std::popcount(ends);
        rows += std::popcount(breaks);
    }
    index.rows = rows;
    index.lines = lines;
    return (misplaced | still_quoted) == 0;
}

}  // namespace knockon::parsing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knockon::parsing {

HWY_EXPORT(split_strides);

bool split_strict_csv(std::string_view text, char delimiter, CsvIndex& index) {
    return HWY_DYNAMIC_DISPATCH(split_strides)(text, delimiter, index);
}

}  // namespace knockon::parsing
#endif
