#include <knockon/stage.hpp>

#include "excerpt.hpp"
#include "graph/dot_format.hpp"
#include "graph/graph_sink.hpp"
#include "graphviz.hpp"
#include "io/output_path.hpp"

namespace knockon::visualization {
namespace {

class SvgSink final : public graph::GraphSink {
public:
    SvgSink(const Options& options, Context context) : GraphSink{options, context} {
        io::validate_output_path(context, "svg_sink", options.path);
    }

    void finish() {
        // Larger cascades and patterns are not legible.
        LayoutLimits limits{30, 60, 200};
        if (has_diagram_input() && !get_drawings().empty()) {
            limits = diagram_limits;
            limits.max_rank_span /= get_drawings().size();
        }
        std::vector<graph::Drawing> excerpts;
        for (const graph::Drawing& graph : get_drawings()) {
            excerpts.push_back(extract_excerpt(graph, limits).drawing);
        }
        write_file(render_svg(graph::format_dot(excerpts, format_caption())));
    }
};

}  // namespace

Component make_svg_sink() {
    return stage<SvgSink>("svg_sink", "Draws the 20 largest graphs as one SVG image").picture();
}

}  // namespace knockon::visualization
