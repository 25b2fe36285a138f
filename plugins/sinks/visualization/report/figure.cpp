#include "report/figure.hpp"

#include "graph/dot_format.hpp"
#include "graphviz.hpp"

namespace knockon::visualization {
namespace {

std::array<std::int64_t, 2> round_to_pixels(Point point) {
    return {std::llround(point.x), std::llround(point.y)};
}

Layout fit_layout(graph::Drawing drawing, double width) {
    Layout layout = compute_layout(drawing);
    if (drawing.top_down || layout.size.x <= width) return layout;
    drawing.top_down = true;
    Layout vertical = compute_layout(drawing);
    return vertical.size.x < layout.size.x ? vertical : layout;
}

}  // namespace

void write_figure(JsonWriter& json, const graph::Drawing& drawing, LayoutLimits limits) {
    constexpr double page_width = 1300;  // In pixels; allows for slight downscaling.
    const Excerpt excerpt = extract_excerpt(drawing, limits);
    const Layout layout = fit_layout(excerpt.drawing, page_width);
    json.write_member("figure", [&] {
        json.write_member("title", excerpt.drawing.title);
        json.write_member("size", round_to_pixels(layout.size));
        json.write_objects("nodes", std::views::iota(0UZ, layout.nodes.size()), [&](std::size_t i) {
            json.write_member("index", excerpt.node_indices[i]);
            json.write_member("label", graph::wrap_label(excerpt.drawing.nodes[i].label));
            json.write_member("shape", excerpt.drawing.nodes[i].shape);
            json.write_member("centre", round_to_pixels(layout.nodes[i].centre));
            json.write_member("size", round_to_pixels(layout.nodes[i].size));
        });
        json.write_objects("edges", std::views::iota(0UZ, layout.edges.size()), [&](std::size_t i) {
            const Layout::Curve& curve = layout.edges[i];
            json.write_member("index", excerpt.edge_indices[i]);
            json.write_member("label", graph::wrap_label(excerpt.drawing.edges[i].label));
            json.write_member("weight", round_to_thousandths(excerpt.drawing.edges[i].weight));
            json.write_array("points", [&] {
                for (const Point point : curve.points) json.write_value(round_to_pixels(point));
            });
            json.write_member("tip", round_to_pixels(curve.tip));
            if (curve.label) json.write_member("label_position", round_to_pixels(*curve.label));
        });
    });
}

}  // namespace knockon::visualization
