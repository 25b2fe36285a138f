// Serializes drawings in Graphviz's DOT language.
#pragma once

#include "graph/drawing.hpp"

namespace knockon::graph {

/// Wraps each line at 28 code points, at a space if possible, and truncates it after 5 lines.
std::string wrap_label(std::string_view label);

/// Quotes and escapes `text`, so that Graphviz renders it literally. Replaces the characters
/// that XML cannot hold.
std::string quote_dot_string(std::string_view text);

/// The DOT attributes of a node of this shape, excluding its label.
std::string_view get_dot_shape(std::string_view shape);

/// One graph with a cluster for each drawing.
std::string format_dot(std::span<const Drawing> drawings, std::string_view caption);

}  // namespace knockon::graph
