// Converts the stored values of cells to text (ECMA-376 part 1, sections 18.4, 18.8 and 18.17.4).
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace knockon::log_readers::xlsx {

/// What a number format displays.
enum class NumberKind : std::uint8_t { number, date, date_time, time, duration };

NumberKind classify_builtin_format(std::size_t id);
NumberKind classify_format_code(std::string_view code);

struct DateSystem {
    bool starts_in_1904 = false;
    /// Dates stay day counts of the 1900 system, for `timestamp_format = "excel"`.
    bool keeps_serials = false;
};

/// A number in its shortest form, or a local time in ISO 8601, rounded to the millisecond.
/// Throws std::invalid_argument.
std::string format_number_cell(std::string_view stored, NumberKind kind, DateSystem dates);

/// Replaces each escape `_xHHHH_` of an ASCII character.
void decode_escapes(std::string& text);

/// Collects the text of the elements `v` and `t`, except for phonetic guides.
class CellText final {
public:
    void start_element(std::string_view name) {
        in_phonetic_run_ |= name == "rPh";
        in_text_ = !in_phonetic_run_ && (name == "v" || name == "t");
    }

    void end_element(std::string_view name) {
        in_phonetic_run_ &= name != "rPh";
        in_text_ = false;
    }

    /// Throws std::invalid_argument beyond `parsing::max_value_bytes`.
    void add_text(std::string_view text);

    std::string& get_text() { return text_; }

private:
    std::string text_;
    bool in_text_ = false;
    bool in_phonetic_run_ = false;
};

/// The parts of a workbook that its cells refer to.
struct CellTables {
    /// The shared strings, concatenated. String `i` starts at `string_offsets[i]`.
    std::string strings;
    std::vector<std::size_t> string_offsets{0};
    std::vector<NumberKind> kinds_by_style;
    DateSystem dates;
};

}  // namespace knockon::log_readers::xlsx
