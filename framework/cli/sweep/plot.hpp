#pragma once

#include "sweep/result_columns.hpp"

namespace knockon::host {

/// Returns an SVG with one panel per column. The option with the most values is the x axis, and
/// each combination of the others is a line. A ring marks a score's maximum.
std::string render_sweep_plot(const Grid& grid, const std::vector<ResultColumn>& result_columns);

}  // namespace knockon::host
