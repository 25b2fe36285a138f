#include "model/process_tree.hpp"

#include <algorithm>
#include <string_view>

namespace knockon::discovery {
namespace {

std::string_view get_operator_symbol(Operator kind) {
    switch (kind) {
        case Operator::sequence: return "->";
        case Operator::choice: return "X";
        case Operator::parallel: return "+";
        case Operator::inclusive: return "O";
        case Operator::loop: return "*";
        default: return "tau";
    }
}

}  // namespace

void ProcessTree::add_child(ProcessTree child) {
    if (child.kind != kind || kind == Operator::loop) {
        children.push_back(std::move(child));
        return;
    }
    std::ranges::move(child.children, std::back_inserter(children));
}

ProcessTree make_binary_tree(Operator kind, ProcessTree first, ProcessTree second) {
    ProcessTree tree{kind};
    tree.add_child(std::move(first));
    tree.add_child(std::move(second));
    return tree;
}

bool is_valid_child_count(Operator kind, std::size_t count) {
    if (kind == Operator::activity || kind == Operator::silent) return count == 0;
    return kind == Operator::loop ? count == 2 : count > 0;
}

std::string to_text(const ProcessTree& tree) {
    if (tree.kind == Operator::activity) return "'" + tree.label + "'";
    std::string text{get_operator_symbol(tree.kind)};
    for (const ProcessTree& child : tree.children) {
        text += &child == tree.children.data() ? "( " : ", ";
        text += to_text(child);
    }
    return tree.children.empty() ? text : text + " )";
}

}  // namespace knockon::discovery
