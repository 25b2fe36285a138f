// The base class of dot_sink and svg_sink.
#pragma once

#include "graph/drawing.hpp"

namespace knockon::graph {

/// Implements the stage protocol except `finish`. Retains the drawings with the most nodes, in
/// descending order of node count; ties go to the earlier graph.
class GraphSink {
public:
    struct Options {
        std::string path;

        void declare(OptionList& list);
    };

    static void ports(Ports& ports);

    GraphSink(const Options& options, Context context);

    void start() { file_ = context_.open_file(path_); }
    void process(const Batch& batch);
    void state(Archive& archive) { archive(drawings_, graph_count_); }

protected:
    std::span<const Drawing> get_drawings() const { return drawings_; }
    bool has_diagram_input() const;

    /// Such as "The 20 largest of 52 cascades".
    std::string format_caption() const;

    void write_file(std::string_view content) const { file_.write(content); }

private:
    std::string path_;
    Context context_;
    File file_;
    std::vector<Drawing> drawings_;
    std::int64_t graph_count_ = 0;
};

}  // namespace knockon::graph
