// Finds the rows and fields of CSV text.
//
// The grammar is RFC 4180 with three extensions: CR, LF and CRLF all end a row, blanks around a
// field are ignored, and a quote inside an unquoted field is a literal character.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace knockon::parsing {

/// Field boundaries of a block of complete rows. CRLF appears as a row end plus an empty row.
struct CsvIndex {
    /// Offsets of delimiters and row ends. Like `row_ends`, it may have unused trailing elements.
    std::vector<std::uint32_t> field_ends;
    /// The cumulative field count at the end of each row.
    std::vector<std::uint32_t> row_ends;
    std::size_t rows = 0;
    std::size_t lines = 0;
    /// At least one offset inside each quoted field that needs more than its outer quotes removed.
    std::vector<std::uint32_t> inner_quotes;
    /// Offsets of the opening quotes of fields that are unterminated or have text after the closing
    /// quote.
    std::vector<std::uint32_t> malformed_quotes;
};

/// `text` starts at a row, ends with a line break and is followed by `text_padding`.
void split_csv(std::string_view text, char delimiter, CsvIndex& index);

/// The length of the longest prefix of `text` that consists of complete rows. A trailing CR does
/// not end a row, because an LF may follow.
std::size_t find_complete_csv_rows_end(std::string_view text, char delimiter);

/// Strips surrounding blanks and quotes. If the result is not a substring of `field`, it is
/// appended to `scratch` and the view points there.
std::string_view decode_csv_field(std::string_view field, std::string& scratch);

}  // namespace knockon::parsing
