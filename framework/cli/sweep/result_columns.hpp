// The results of a sweep and their text formats.
#pragma once

#include "sweep/merged_run.hpp"

namespace knockon::host {

/// "STAGE.rows", "STAGE.OUTPUT.rows", or "STAGE.ID" for a metric or counter.
struct ResultColumn {
    std::string name;
    /// One per combination; NaN if missing.
    std::vector<double> values;
    /// Higher is better. Set for a metric whose name ends in "f1" or "score".
    bool is_score = false;

    bool is_varying() const;
    /// Returns the first combination with the highest finite value.
    std::optional<std::size_t> find_best_combination() const;
};

/// The stages must have finished.
std::vector<ResultColumn> collect_result_columns(const AffectedStages& affected);

/// Returns the scores and the varying columns, or all columns if there are none. A metric replaces
/// a row count with identical values.
std::vector<ResultColumn> select_informative_columns(
    const std::vector<ResultColumn>& result_columns);

std::string format_sweep_csv(const Grid& grid, const std::vector<ResultColumn>& result_columns);
std::string format_sweep_table(const Grid& grid, const std::vector<ResultColumn>& result_columns);

/// Returns one line per score, with the flags of the best combination.
std::string format_best_settings(const Grid& grid, const std::vector<ResultColumn>& result_columns);

/// Prints integers and values from 1000 without decimals, others with four significant digits.
std::string format_rounded(double value);

}  // namespace knockon::host
