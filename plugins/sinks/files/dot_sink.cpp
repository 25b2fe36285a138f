#include <knockon/stage.hpp>

#include "graph/dot_format.hpp"
#include "graph/graph_sink.hpp"
#include "io/output_path.hpp"

namespace knockon::files {
namespace {

class DotSink final : public graph::GraphSink {
public:
    DotSink(const Options& options, Context context) : GraphSink{options, context} {
        io::validate_output_path(context, "dot_sink", options.path);
    }

    void finish() { write_file(graph::format_dot(get_drawings(), format_caption())); }
};

}  // namespace

Component make_dot_sink() {
    return stage<DotSink>("dot_sink", "Writes the 20 largest graphs in Graphviz's DOT language");
}

}  // namespace knockon::files
