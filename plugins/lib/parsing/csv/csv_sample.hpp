// Samples the values of a CSV file's first rows.
#pragma once

#include "parsing/csv/header.hpp"
#include "parsing/rows/column_sample.hpp"

namespace knockon::parsing {

/// `rows` is the text after `header`. Omits rows with too few fields, and stops at another header.
ColumnSample sample_csv_columns(std::string_view rows, const CsvHeader& header);

}  // namespace knockon::parsing
