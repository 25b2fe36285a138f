#include "graph/graph_sink.hpp"

#include <fmt/core.h>

#include "text/number_text.hpp"

namespace knockon::graph {
namespace {

constexpr std::size_t max_drawings = 20;

}  // namespace

void GraphSink::Options::declare(OptionList& list) {
    list.add("path", path, "The file to write; \"-\" is standard output").output_file().required();
}

void GraphSink::ports(Ports& ports) {
    ports.input("graphs", types::cascades(), "The graphs to draw")
        .or_type(types::patterns())
        .or_type(types::diagram());
}

GraphSink::GraphSink(const Options& options, Context context)
    : path_{options.path}, context_{context} {}

void GraphSink::process(const Batch& batch) {
    const Table nodes = batch.table("nodes");
    const auto get_node_count = [](const Drawing& drawing) { return drawing.nodes.size(); };
    for (const std::uint32_t row : batch.root().rows()) {
        ++graph_count_;
        const std::size_t size = nodes.rows_of(row).size();
        const auto position =
            std::ranges::upper_bound(drawings_, size, std::greater{}, get_node_count);
        if (position - drawings_.begin() == max_drawings) continue;
        drawings_.insert(position, build_drawing(batch, row));
        if (drawings_.size() > max_drawings) drawings_.pop_back();
    }
}

bool GraphSink::has_diagram_input() const {
    return context_.inputs()[0].type->name == types::diagram().name();
}

std::string GraphSink::format_caption() const {
    std::string_view noun = context_.inputs()[0].type->name;
    if (noun.ends_with('s')) noun.remove_suffix(1);
    if (graph_count_ == 0) return fmt::format("No {}s were found", noun);
    if (graph_count_ == std::ssize(drawings_)) {
        return has_diagram_input() ? "" : text::format_count(graph_count_, noun);
    }
    return fmt::format("The {} largest of {}", max_drawings,
                       text::format_count(graph_count_, noun));
}

}  // namespace knockon::graph
