// https://arrow.apache.org/docs/format/CDataInterface.html defines the format strings and buffers.
#include "record_batches/column_decoder.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "io/utf8.hpp"
#include "parsing/rows/limits.hpp"
#include "time/floor_divide.hpp"
#include "time/packed_time.hpp"

namespace knockon::log_readers {
namespace {

/// Buffers need not be aligned.
template <class Value>
Value load_value(const void* buffer, std::int64_t index) {
    Value value;
    std::memcpy(&value, static_cast<const char*>(buffer) + index * sizeof value, sizeof value);
    return value;
}

bool load_bit(const void* bitmap, std::int64_t index) {
    return ((load_value<std::uint8_t>(bitmap, index / 8) >> (index % 8)) & 1) != 0;
}

/// Calls `visit` with a zero of the integer type that `format` names.
void visit_integer_type(char format, auto visit) {
    switch (format) {
        case 'c': return visit(std::int8_t{});
        case 'C': return visit(std::uint8_t{});
        case 's': return visit(std::int16_t{});
        case 'S': return visit(std::uint16_t{});
        case 'i': return visit(std::int32_t{});
        case 'I': return visit(std::uint32_t{});
        case 'l': return visit(std::int64_t{});
        default: return visit(std::uint64_t{});
    }
}

/// Saturates on overflow.
std::int64_t convert_to_microseconds(std::int64_t count, char unit) {
    if (unit == 'u') return count;
    if (unit == 'n') return time::floor_divide(count, 1000).quotient;
    const std::int64_t factor = unit == 's' ? 1'000'000 : 1000;
    return std::clamp(count, INT64_MIN / factor, INT64_MAX / factor) * factor;
}

struct DecimalFormat {
    int precision = 0;
    int scale = 0;
    int bit_width = 128;
};

DecimalFormat parse_decimal_format(std::string_view text) {
    DecimalFormat format;
    const char* cursor = text.data() + 1;
    const char* const end = text.data() + text.size();
    for (int* field : {&format.precision, &format.scale, &format.bit_width}) {
        if (cursor != end) cursor = std::from_chars(cursor + 1, end, *field).ptr;
    }
    return format;
}

/// Omits trailing zeros of the fraction.
std::string format_decimal(__int128 unscaled, int scale) {
    std::string text = fmt::format("{:0{}}", unscaled, scale + (unscaled < 0 ? 2 : 1));
    text.insert(text.size() - scale, 1, '.');
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

parsing::DeclaredType find_declared_type(std::string_view format) {
    if (std::string_view{"uUzZvw"}.contains(format[0])) return parsing::DeclaredType::text;
    const bool is_number = std::string_view{"fgd"}.contains(format[0]) || format.starts_with("tD");
    return is_number ? parsing::DeclaredType::number : parsing::DeclaredType::none;
}

const char* get_value_format(const ArrowSchema& column) {
    return column.dictionary != nullptr ? column.dictionary->format : column.format;
}

}  // namespace

bool ColumnDecoder::is_supported(const ArrowSchema& column) {
    const std::string_view format = get_value_format(column);
    if (column.dictionary != nullptr && column.dictionary->dictionary != nullptr) return false;
    if (format.starts_with("d:")) {
        const DecimalFormat decimal = parse_decimal_format(format);
        return decimal.bit_width <= 128 && decimal.scale >= 0 && decimal.scale <= 38;
    }
    return !format.starts_with('+') && !format.starts_with("ti") && format != "e";
}

ColumnDecoder::ColumnDecoder(const ArrowSchema& column, TimeEncoding time_encoding,
                             const std::string& zone)
    : format_{get_value_format(column)},
      index_format_{column.dictionary != nullptr ? column.format : ""},
      declared_type_{find_declared_type(format_)},
      time_encoding_{time_encoding},
      zone_{format_.starts_with("ts") ? zone : "UTC"} {}

inline std::string_view ColumnDecoder::store_text(std::string_view text) {
    constexpr std::size_t min_chunk_bytes = 64 << 10;
    const std::size_t required_bytes = text.size() + parsing::text_padding;
    if (chunk_size_ + required_bytes > chunks_[chunk_index_].size()) {
        if (chunk_size_ > 0) ++chunk_index_;
        chunk_size_ = 0;
        if (chunk_index_ == chunks_.size()) chunks_.emplace_back();
        chunks_[chunk_index_].resize(std::max(required_bytes, min_chunk_bytes));
    }
    char* const copy = chunks_[chunk_index_].data() + chunk_size_;
    std::copy(text.begin(), text.end(), copy);
    chunk_size_ += text.size();
    return {copy, text.size()};
}

/// NaN is the null of pandas and NumPy.
template <class Number>
std::string_view ColumnDecoder::store_number(Number number) {
    if constexpr (std::is_floating_point_v<Number>) {
        if (std::isnan(number)) return {};
    }
    std::array<char, 32> text;
    return store_text({text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), number)});
}

[[gnu::always_inline]] inline std::string_view ColumnDecoder::store_time(time::LiteralTime time,
                                                                         TimeEncoding encoding) {
    using namespace std::chrono;
    // Clamping maps the infinities of databases to placeholder dates.
    constexpr time::Instant min_time = sys_days{1y / January / 1};
    constexpr time::Instant max_time = sys_days{9999y / December / 31} + 86'399s;
    time.clock = std::clamp(time.clock, min_time, max_time);
    if (encoding == TimeEncoding::packed) return store_text(time::PackedTime{time}.get_view());
    const bool is_date = encoding == TimeEncoding::iso_date;
    std::array<char, time::max_iso_time_size> text;
    const char* const end =
        time::write_iso_time(is_date ? time.clock : zone_.to_utc(time), text.data());
    return store_text({text.data(), is_date ? text.data() + 10 : end});
}

template <class GetValue>
void ColumnDecoder::fill_values(GetValue get_value) {
    std::string_view* value = values_.data();
    for (const std::int64_t index : indices_) {
        *value++ = index < 0 ? std::string_view{} : get_value(index);
    }
}

template <class Offset>
void ColumnDecoder::decode_strings(const ArrowArray& array) {
    const void* const offsets = array.buffers[1];
    const auto* const bytes = static_cast<const char*>(array.buffers[2]);
    const std::int64_t padded_size = load_value<Offset>(offsets, array.offset + array.length) -
                                     static_cast<std::int64_t>(parsing::text_padding);
    fill_values([&](std::int64_t index) {
        const auto end = load_value<Offset>(offsets, index + 1);
        const std::string_view text{bytes + load_value<Offset>(offsets, index), bytes + end};
        return end <= padded_size ? text : store_text(text);
    });
}

void ColumnDecoder::decode_string_views(const ArrowArray& array) {
    constexpr std::size_t max_inline_size = 12;
    const auto* const views = static_cast<const char*>(array.buffers[1]);
    fill_values([&](std::int64_t index) {
        const char* const view = views + 16 * index;
        const std::size_t size = load_value<std::int32_t>(view, 0);
        if (size <= max_inline_size) return store_text({view + 4, size});
        const void* const buffer = array.buffers[2 + load_value<std::int32_t>(view, 2)];
        return store_text(
            {static_cast<const char*>(buffer) + load_value<std::int32_t>(view, 3), size});
    });
}

void ColumnDecoder::decode_timestamps(const ArrowArray& array) {
    const char unit = format_[2];
    const bool has_zone = format_.size() > std::string_view{"tsu:"}.size();
    fill_values([&](std::int64_t index) {
        const Duration since_epoch{
            convert_to_microseconds(load_value<std::int64_t>(array.buffers[1], index), unit)};
        return store_time({Time{since_epoch}, has_zone}, time_encoding_);
    });
}

/// Dates, times of day, and durations, which become seconds.
void ColumnDecoder::decode_temporal_values(const ArrowArray& array) {
    const char kind = format_[1];
    const char unit = format_[2];
    const bool is_narrow = format_ == "tdD" || format_ == "tts" || format_ == "ttm";
    fill_values([&](std::int64_t index) {
        const std::int64_t count = is_narrow ? load_value<std::int32_t>(array.buffers[1], index)
                                             : load_value<std::int64_t>(array.buffers[1], index);
        const Duration duration{unit == 'D' ? convert_to_microseconds(count * 86'400, 's')
                                            : convert_to_microseconds(count, unit)};
        if (kind == 'D') return store_number(Seconds{duration}.count());
        if (kind == 'd') return store_time({Time{duration}}, TimeEncoding::iso_date);
        const std::string_view text = store_time({Time{duration}, true}, TimeEncoding::iso_time);
        return text.substr(11, text.size() - 12);
    });
}

void ColumnDecoder::decode_decimals(const ArrowArray& array) {
    const DecimalFormat format = parse_decimal_format(format_);
    const void* const buffer = array.buffers[1];
    fill_values([&](std::int64_t index) {
        const __int128 unscaled = format.bit_width == 32   ? load_value<std::int32_t>(buffer, index)
                                  : format.bit_width == 64 ? load_value<std::int64_t>(buffer, index)
                                                           : load_value<__int128>(buffer, index);
        return store_text(format_decimal(unscaled, format.scale));
    });
}

void ColumnDecoder::decode_values(const ArrowArray& array) {
    const auto decode_numbers = [&]<class Number>(Number) {
        fill_values([&](std::int64_t index) {
            return store_number(load_value<Number>(array.buffers[1], index));
        });
    };
    switch (format_[0]) {
        case 'u':
        case 'z': return decode_strings<std::int32_t>(array);
        case 'U':
        case 'Z': return decode_strings<std::int64_t>(array);
        case 'v': return decode_string_views(array);
        case 'd': return decode_decimals(array);
        case 'f': return decode_numbers(float{});
        case 'g': return decode_numbers(double{});
        case 't':
            return format_[1] == 's' ? decode_timestamps(array) : decode_temporal_values(array);
        case 'b':
            return fill_values([&](std::int64_t index) {
                return store_text(load_bit(array.buffers[1], index) ? "true" : "false");
            });
        case 'w':
            return fill_values([&, size = std::stoul(format_.substr(2))](std::int64_t index) {
                return std::string_view{static_cast<const char*>(array.buffers[1]) + index * size,
                                        size};
            });
        default: return visit_integer_type(format_[0], decode_numbers);
    }
}

/// Some writers store strings as binary. Other values become hexadecimal, 16 bytes as a UUID.
void ColumnDecoder::encode_binary_values() {
    for (std::string_view& value : values_) {
        if (value.empty() || (format_[0] != 'w' && !io::find_invalid_utf8(value))) continue;
        const std::span bytes{reinterpret_cast<const unsigned char*>(value.data()), value.size()};
        std::string text = fmt::format("{:02x}", fmt::join(bytes, ""));
        if (format_ == "w:16") {
            for (const std::size_t position : {20, 16, 12, 8}) text.insert(position, 1, '-');
        }
        value = store_text(text);
    }
}

void ColumnDecoder::resolve_indices(const ArrowArray& array, std::int64_t first_row) {
    const auto mark_nulls = [&](const ArrowArray& nullable) {
        if (nullable.null_count == 0 || nullable.buffers[0] == nullptr) return;
        for (std::int64_t& index : indices_) {
            if (index >= 0 && !load_bit(nullable.buffers[0], index)) index = -1;
        }
    };
    std::iota(indices_.begin(), indices_.end(), array.offset + first_row);
    mark_nulls(array);
    if (index_format_.empty()) return;
    const std::int64_t dictionary_offset = array.dictionary->offset;
    visit_integer_type(index_format_[0], [&, keys = array.buffers[1]]<class Key>(Key) {
        for (std::int64_t& index : indices_) {
            if (index >= 0) index = dictionary_offset + load_value<Key>(keys, index);
        }
    });
    mark_nulls(*array.dictionary);
}

std::span<const std::string_view> ColumnDecoder::decode_rows(const ArrowArray& array,
                                                             std::int64_t first_row,
                                                             std::size_t row_count) {
    const ArrowArray& values = index_format_.empty() ? array : *array.dictionary;
    if (format_ == "n" || values.length == 0) {
        values_.assign(row_count, {});
        return values_;
    }
    if (chunks_.empty()) chunks_.emplace_back();
    chunk_index_ = chunk_size_ = 0;
    indices_.resize(row_count);
    values_.resize(row_count);
    resolve_indices(array, first_row);
    decode_values(values);
    if (format_ == "z" || format_ == "Z" || format_ == "vz" || format_[0] == 'w') {
        encode_binary_values();
    }
    return values_;
}

}  // namespace knockon::log_readers
