// Converts a worksheet to CSV.
#pragma once

#include "io/generated_input.hpp"
#include "xlsx/cell_values.hpp"

namespace knockon::log_readers::xlsx {

/// Row N of `sheet` is record N of the CSV. An empty sheet gives no text. `tables` outlives the
/// result.
io::Chunks convert_to_csv(std::unique_ptr<io::Input> sheet, const CellTables& tables,
                          char delimiter);

}  // namespace knockon::log_readers::xlsx
