// Corrects and completes a selection of columns by name, using the values of the first rows.
#pragma once

#include "parsing/rows/column_sample.hpp"
#include "parsing/rows/column_selection.hpp"

namespace knockon::parsing {

struct InferredColumns {
    ColumnSelection selection;
    /// If a row is an entire case: the columns that each hold the time of one activity.
    std::vector<std::size_t> milestones;
    /// Whether times of day have the form HHMMSS, possibly without leading zeros.
    bool has_six_digit_clocks = false;
    /// Whether more rows could change the result. Implies `ColumnSample::can_grow`.
    bool needs_larger_sample = false;
    /// Set if the values fit more than one reading.
    std::optional<ValidationError> error;
};

/// Does not replace a column that `options` names.
InferredColumns infer_columns(const ColumnSelection& selection, std::span<const std::string> names,
                              const ColumnSample& sample, const ReaderOptions& options);

}  // namespace knockon::parsing
