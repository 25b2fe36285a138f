// Merges all combinations of a sweep into one run, sharing equal stages with equal inputs.
#pragma once

#include "commands/arguments.hpp"
#include "sweep/grid.hpp"

namespace knockon::host {

/// Per combination, the varied stages and those downstream of them.
using AffectedStages = std::vector<std::vector<Stage*>>;

/// Builds `run` from the affected stages and their inputs, without sinks. Throws a UsageError with
/// `diagnostics` and the errors of every combination.
AffectedStages build_sweep_graph(Run& run, const Arguments& arguments, const Grid& grid,
                                 Diagnostics diagnostics);

}  // namespace knockon::host
