// The output rows, metrics and summary of the conformance stage.
#pragma once

#include <knockon/context.hpp>

#include "alignment/quality.hpp"
#include "tree_rows.hpp"

namespace knockon::discovery {

struct Evaluation {
    std::string name;  ///< The name of the model's input.
    Model model;
    std::vector<std::string> activities;  ///< The log's, then those that only the model has.
    std::uint32_t min_run_length = 0;
    Quality quality;
};

/// Emits a row for each model, publishes its metrics, and prints the summary table.
void report_quality(Context context, std::size_t output, const Variants& log,
                    std::span<const Evaluation> evaluations);

/// Fills the row of a case that has `event_count` events and the deviating `moves`.
void fill_case_row(TableBuilder::Row row, std::int64_t event_count, std::span<const Move> moves,
                   const Evaluation& evaluation);

}  // namespace knockon::discovery
