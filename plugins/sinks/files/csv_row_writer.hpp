// Serializes flattened rows as CSV lines.
#pragma once

#include "io/text_buffer.hpp"
#include "tabular/flat_table.hpp"

namespace knockon::files {

/// Appends an RFC 4180 field. Prefixes an apostrophe if a spreadsheet would evaluate it as a
/// formula.
void append_csv_field(io::TextBuffer& out, std::string_view text);

/// The times of a column have equally many decimals, and either all of its numbers have a decimal
/// point or none has, because pandas and Polars infer a column's format from its first rows.
class CsvRowWriter final {
public:
    CsvRowWriter(std::vector<tabular::FlatColumn> columns, char delimiter)
        : columns_{std::move(columns)}, delimiter_{delimiter} {}

    void write_header(io::TextBuffer& out) const;
    void write_row(io::TextBuffer& out, const tabular::FlatRow& row);

private:
    std::vector<tabular::FlatColumn> columns_;
    char delimiter_;
    io::EncodedSymbolCache symbols_{append_csv_field};
};

}  // namespace knockon::files
