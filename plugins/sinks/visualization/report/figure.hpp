#pragma once

#include "excerpt.hpp"
#include "report/json.hpp"

namespace knockon::visualization {

/// Lays out an excerpt of `drawing` and writes it as the member "figure". A left-to-right layout
/// that is wider than the page is replaced by a top-down layout, if that is narrower.
void write_figure(JsonWriter& json, const graph::Drawing& drawing, LayoutLimits limits);

}  // namespace knockon::visualization
