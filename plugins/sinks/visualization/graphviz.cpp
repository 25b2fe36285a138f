#include "graphviz.hpp"

#include <fmt/core.h>
#include <gvc.h>

#include <memory>
#include <mutex>

#include "graph/dot_format.hpp"

namespace knockon::visualization {
namespace {

/// A graph and its layout. Graphviz has global state, so each instance holds a global lock.
class GraphvizLayout final {
public:
    explicit GraphvizLayout(const std::string& dot) : graph_{agmemread(dot.c_str()), agclose} {
        if (!graph_) throw_last_error();
        limit_iterations();
        if (gvLayout(context_, graph_.get(), "dot") != 0) throw_last_error();
    }
    ~GraphvizLayout() { gvFreeLayout(context_, graph_.get()); }
    GraphvizLayout(const GraphvizLayout&) = delete;
    GraphvizLayout& operator=(const GraphvizLayout&) = delete;

    Agraph_t* get_graph() const { return graph_.get(); }

    std::string render_svg() const {
        char* bytes = nullptr;
        unsigned size = 0;
        const int status = gvRenderData(context_, get_graph(), "svg", &bytes, &size);
        const std::unique_ptr<char, void (*)(char*)> owner{bytes, gvFreeRenderData};
        if (status != 0) throw_last_error();
        return {bytes, size};
    }

private:
    static GVC_t* get_shared_context() {
        static GVC_t* const context = gvContext();
        agseterr(AGMAX);  // Suppresses warnings on standard error.
        return context;
    }

    [[noreturn]] static void throw_last_error() {
        const std::unique_ptr<char, void (*)(void*)> reason{aglasterr(), std::free};
        throw std::runtime_error{fmt::format("Graphviz failed: {}", reason ? reason.get() : "")};
    }

    void set_attribute(std::string name, std::string value) const {
        agattr(get_graph(), AGRAPH, name.data(), value.data());
    }

    void limit_iterations() const {
        if (agnedges(get_graph()) <= 100) return;
        set_attribute("nslimit", "2");
        set_attribute("mclimit", "0.3");
    }

    static inline std::mutex mutex_;
    std::scoped_lock<std::mutex> lock_{mutex_};
    GVC_t* context_ = get_shared_context();
    std::unique_ptr<Agraph_t, int (*)(Agraph_t*)> graph_;
};

/// Each edge's key is its index, which identifies it in the layout.
std::string format_layout_dot(const graph::Drawing& drawing) {
    std::string dot = fmt::format(R"(digraph {{
  graph [rankdir={}, nodesep=0.3, ranksep=0.3];
  node [fontname="DejaVu Sans", fontsize=12, margin="0.16,0.17", height=0.3];
  edge [fontname="DejaVu Sans", fontsize=11, arrowsize=1.1];
)",
                                  drawing.top_down ? "TB" : "LR");
    for (std::size_t i = 0; const graph::Drawing::Node& node : drawing.nodes) {
        dot += fmt::format("{} [label={}, {}];\n", i++,
                           graph::quote_dot_string(graph::wrap_label(node.label)),
                           graph::get_dot_shape(node.shape));
    }
    for (std::size_t i = 0; const graph::Drawing::Edge& edge : drawing.edges) {
        const int dot_weight =
            edge.weight > 0 ? 1 + static_cast<int>(20 * std::min(edge.weight, 1.0)) : 1;
        dot += fmt::format("{} -> {} [key={}, label={}, weight={}];\n", edge.source, edge.target,
                           i++, graph::quote_dot_string(graph::wrap_label(edge.label)), dot_weight);
    }
    return dot + "}\n";
}

Point to_page_coordinates(pointf point, const boxf& bounds) {
    return {point.x - bounds.LL.x, bounds.UR.y - point.y};
}

Layout::Curve extract_curve(Agedge_t* edge, const boxf& bounds) {
    Layout::Curve curve{{}, to_page_coordinates(ND_coord(aghead(edge)), bounds)};
    if (const textlabel_t* label = ED_label(edge)) {
        curve.label = to_page_coordinates(label->pos, bounds);
    }
    if (ED_spl(edge) == nullptr) {  // Graphviz could not route the edge.
        curve.points.push_back(to_page_coordinates(ND_coord(agtail(edge)), bounds));
        return curve;
    }
    const bezier& route = ED_spl(edge)->list[0];
    for (const pointf point : std::span(route.list, route.size)) {
        curve.points.push_back(to_page_coordinates(point, bounds));
    }
    curve.tip = route.eflag != 0 ? to_page_coordinates(route.ep, bounds) : curve.points.back();
    return curve;
}

/// The <title> elements contain Graphviz's internal ids, which depend on earlier graphs.
std::string strip_titles(std::string_view document) {
    std::string stripped;
    for (std::size_t offset = 0; (offset = document.find("<title>")) != std::string_view::npos;) {
        constexpr std::string_view end = "</title>";
        stripped += document.substr(0, offset);
        document.remove_prefix(document.find(end, offset) + end.size());
    }
    return stripped.append(document);
}

}  // namespace

Layout compute_layout(const graph::Drawing& drawing) {
    constexpr double points_per_inch = 72;
    const GraphvizLayout graphviz_layout{format_layout_dot(drawing)};
    Agraph_t* const graph = graphviz_layout.get_graph();
    const boxf bounds = GD_bb(graph);
    Layout layout{{bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y}};
    layout.edges.resize(drawing.edges.size());
    for (Agnode_t* node = agfstnode(graph); node != nullptr; node = agnxtnode(graph, node)) {
        layout.nodes.push_back(
            {to_page_coordinates(ND_coord(node), bounds),
             {ND_width(node) * points_per_inch, ND_height(node) * points_per_inch}});
        for (Agedge_t* edge = agfstout(graph, node); edge != nullptr;
             edge = agnxtout(graph, edge)) {
            layout.edges.at(std::stoul(agnameof(edge))) = extract_curve(edge, bounds);
        }
    }
    return layout;
}

std::string render_svg(const std::string& dot) {
    return strip_titles(GraphvizLayout{dot}.render_svg());
}

}  // namespace knockon::visualization
