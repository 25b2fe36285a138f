// The SIMD path of `split_csv`, with the instruction set selected at run time.
#pragma once

#include "parsing/csv/splitter.hpp"

namespace knockon::parsing {

/// Returns false, leaving `index` undefined, if a quote violates RFC 4180.
bool split_strict_csv(std::string_view text, char delimiter, CsvIndex& index);

}  // namespace knockon::parsing
