// Presents the values of an Arrow column in the form that EventEncoder takes.
#pragma once

#include <span>

#include "io/arrow_stream.hpp"
#include "parsing/rows/value_kind.hpp"
#include "time/time_zone.hpp"

namespace knockon::log_readers {

/// How timestamps are presented.
enum class TimeEncoding {
    packed,  ///< `time::PackedTime`, which requires neither formatting nor parsing.
    iso_time,
    iso_date,
};

/// Not thread-safe.
class ColumnDecoder final {
public:
    /// Lists, structs, maps, unions and intervals are not supported.
    static bool is_supported(const ArrowSchema& column);

    /// Requires `is_supported(column)`. `zone` applies to timestamps that have none.
    ColumnDecoder(const ArrowSchema& column, TimeEncoding time_encoding, const std::string& zone);

    parsing::DeclaredType get_declared_type() const { return declared_type_; }

    /// Returns `row_count` values, empty where null. Each is followed by `text_padding`, and is
    /// valid until the next call, while `array` exists. Strings are not copied.
    std::span<const std::string_view> decode_rows(const ArrowArray& array, std::int64_t first_row,
                                                  std::size_t row_count);

private:
    template <class GetValue>
    void fill_values(GetValue get_value);
    template <class Offset>
    void decode_strings(const ArrowArray& array);
    void decode_string_views(const ArrowArray& array);
    void decode_temporal_values(const ArrowArray& array);
    void decode_timestamps(const ArrowArray& array);
    void decode_decimals(const ArrowArray& array);
    void decode_values(const ArrowArray& array);
    void encode_binary_values();
    void resolve_indices(const ArrowArray& array, std::int64_t first_row);

    std::string_view store_text(std::string_view text);
    template <class Number>
    std::string_view store_number(Number number);
    std::string_view store_time(time::LiteralTime time, TimeEncoding encoding);

    /// Format strings of the C data interface. `index_format_` is empty without a dictionary.
    std::string format_;
    std::string index_format_;
    parsing::DeclaredType declared_type_;
    TimeEncoding time_encoding_;
    time::TimeZone zone_;

    std::vector<std::int64_t> indices_;  // Into the buffers of values; negative where null.
    std::vector<std::string_view> values_;
    std::vector<std::vector<char>> chunks_;  // The storage of `store_text`.
    std::size_t chunk_index_ = 0;
    std::size_t chunk_size_ = 0;
};

}  // namespace knockon::log_readers
