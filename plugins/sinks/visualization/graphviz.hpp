// Graph layout with Graphviz. Layout time is superlinear in graph size, so callers pass excerpts.
#pragma once

#include <optional>

#include "graph/drawing.hpp"

namespace knockon::visualization {

/// In pixels, from the top left.
struct Point {
    double x;
    double y;
};

/// Nodes and edges have the same indices as in the drawing.
struct Layout {
    struct Box {
        Point centre;
        Point size;
    };

    struct Curve {
        std::vector<Point> points;  ///< The start, then three per cubic Bézier curve.
        Point tip;                  ///< The arrowhead runs from the last point to here.
        std::optional<Point> label;
    };

    Point size;
    std::vector<Box> nodes;
    std::vector<Curve> edges;
};

/// Sizes labels as `graph::wrap_label` wraps them, in a 12 px font on nodes and 11 px on edges.
Layout compute_layout(const graph::Drawing& drawing);

std::string render_svg(const std::string& dot);

}  // namespace knockon::visualization
