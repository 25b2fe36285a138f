// Finds a CSV file's header row and delimiter.
#pragma once

#include <vector>

#include "parsing/rows/column_selection.hpp"

namespace knockon::parsing {

struct CsvHeader {
    char delimiter = ',';
    /// Empty for a column to ignore: an index, or one with neither a name nor values.
    std::vector<std::string> columns;
    /// Fields per row. Exceeds `columns.size()` if all data rows have trailing delimiters.
    std::size_t width = 0;
    /// The byte offset of the first data row.
    std::size_t bytes = 0;
    /// The number of non-empty rows before the header.
    std::size_t title_rows = 0;
    /// Whether the header is that of `csv_sink`, which puts an apostrophe before a formula.
    bool has_formula_guards = false;
};

/// The name of a column that has values but an empty header.
std::string format_unnamed_column(std::size_t column);

/// Returns the first row that names the case and activity columns, or else the best-scoring row,
/// for use in an error message. `start` is a prefix of the file that ends at a line break.
std::optional<CsvHeader> find_csv_header(std::string_view start, std::optional<char> delimiter,
                                         const ByRole<std::string>& configured_names);

}  // namespace knockon::parsing
