#include <knockon/stage.hpp>
#include <ranges>

#include "model/petri_net.hpp"
#include "tree_rows.hpp"

namespace knockon::discovery {
namespace {

std::string_view get_operator_label(Operator kind) {
    switch (kind) {
        case Operator::sequence: return "→";
        case Operator::choice: return "×";
        case Operator::parallel: return "∧";
        case Operator::inclusive: return "∨";
        case Operator::loop: return "↺";
        default: return "τ";
    }
}

/// Returns the node index of the root. Edges are labelled where the order of children matters.
std::size_t draw_subtree(const ProcessTree& tree, BatchBuilder& diagram) {
    const auto node = diagram.table("nodes").add_row();
    if (tree.kind == Operator::activity) {
        node.set("label", tree.label);
    } else {
        node.set("label", get_operator_label(tree.kind)).set("shape", "circle");
    }
    for (const auto& [index, subtree] : std::views::enumerate(tree.children)) {
        const std::size_t child = draw_subtree(subtree, diagram);
        const auto edge = diagram.table("edges").add_row();
        edge.set("source", node.index()).set("target", child);
        if (tree.kind == Operator::sequence) edge.set("label", std::to_string(index + 1));
        if (tree.kind == Operator::loop) edge.set("label", index == 0 ? "do" : "redo");
    }
    return node.index();
}

void draw_tree(const ProcessTree& tree, BatchBuilder& diagram) {
    diagram.root().add_row().set("title", "Process tree").set("top_down", true);
    draw_subtree(tree, diagram);
}

void draw_petri_net(const ProcessTree& tree, BatchBuilder& diagram) {
    const PetriNet net = to_petri_net(tree);
    diagram.root().add_row().set("title", "Petri net");
    TableBuilder& nodes = diagram.table("nodes");
    TableBuilder& edges = diagram.table("edges");
    // A place is emitted with its first transition, so that a truncated diagram keeps its arcs.
    std::vector<std::optional<std::size_t>> place_nodes(net.place_count);
    const auto intern_place_node = [&](PetriNet::Place place) {
        if (!place_nodes[place]) {
            place_nodes[place] =
                nodes.add_row()
                    .set("label", place == PetriNet::source ? "●" : "")
                    .set("shape", place == PetriNet::sink ? "double_circle" : "circle")
                    .index();
        }
        return *place_nodes[place];
    };
    intern_place_node(PetriNet::source);
    for (const PetriNet::Transition& transition : net.transitions) {
        const auto node = nodes.add_row();
        node.set("label", transition.label.value_or(""))
            .set("shape", transition.label ? "box" : "bar");
        for (const auto place : transition.inputs) {
            edges.add_row().set("source", intern_place_node(place)).set("target", node.index());
        }
        for (const auto place : transition.outputs) {
            edges.add_row().set("source", node.index()).set("target", intern_place_node(place));
        }
    }
}

template <void (*draw)(const ProcessTree&, BatchBuilder&)>
class ModelDiagram final {
public:
    static void ports(Ports& ports) {
        ports.input("model", get_process_tree_type(), "A process tree");
        ports.output("diagram", types::diagram(), "For dot_sink and svg_sink");
    }

    explicit ModelDiagram(Context context) : context_{context} {}

    void process(const Batch& batch) {
        BatchBuilder diagram{types::diagram()};
        for (const Model& model : read_models(batch)) {
            draw(model.tree, diagram);
            context_.emit(diagram);
        }
    }

private:
    Context context_;
};

}  // namespace

Component make_tree_diagram() {
    return stage<ModelDiagram<draw_tree>>("tree_diagram", "Converts a process tree to a diagram");
}

Component make_petri_net_diagram() {
    return stage<ModelDiagram<draw_petri_net>>("petri_net_diagram",
                                               "Converts a process tree's Petri net to a diagram");
}

}  // namespace knockon::discovery
