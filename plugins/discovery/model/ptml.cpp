#include "model/ptml.hpp"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "model/xml_text.hpp"

namespace knockon::discovery {
namespace {

struct Element {
    std::string_view name;
    Operator kind;
};

/// The writer uses the first entry for each operator. A deferred choice has the language of xor.
constexpr std::array<Element, 9> ptml_elements{{{"manualTask", Operator::activity},
                                                {"automaticTask", Operator::silent},
                                                {"sequence", Operator::sequence},
                                                {"xor", Operator::choice},
                                                {"and", Operator::parallel},
                                                {"or", Operator::inclusive},
                                                {"xorLoop", Operator::loop},
                                                {"def", Operator::choice},
                                                {"defLoop", Operator::loop}}};

class PtmlWriter final {
public:
    std::string write(const ProcessTree& tree) {
        const std::string tree_id = make_uuid(next_id_++);
        const std::string root_id = make_uuid(next_id_);
        add_node(tree, "");
        return fmt::format(
            "{}<ptml>\n  <processTree id=\"{}\" name=\"model\" root=\"{}\">\n{}{}"
            "  </processTree>\n</ptml>\n",
            xml_declaration, tree_id, root_id, nodes_, edges_);
    }

private:
    // pm4py distinguishes nodes from edges by `name`, and requires all nodes before the edges.
    void add_node(const ProcessTree& tree, const std::string& parent) {
        const std::string id = make_uuid(next_id_++);
        nodes_ += fmt::format("    <{} id=\"{}\" name=\"{}\"/>\n",
                              std::ranges::find(ptml_elements, tree.kind, &Element::kind)->name, id,
                              escape_xml(tree.label));
        if (!parent.empty()) {
            edges_ += fmt::format("    <parentsNode id=\"{}\" sourceId=\"{}\" targetId=\"{}\"/>\n",
                                  make_uuid(next_id_++), parent, id);
        }
        for (const ProcessTree& child : tree.children) add_node(child, id);
        // ProM's loops have a third child, which is executed on exit.
        if (tree.kind == Operator::loop) add_node({}, id);
    }

    std::size_t next_id_ = 0;
    std::string nodes_;
    std::string edges_;
};

class PtmlParser final {
public:
    PtmlParser(std::string_view xml, const std::string& path) : xml_{xml}, path_{path} {}

    ProcessTree parse() {
        const pugi::xml_parse_result parsed = document_.load_buffer(xml_.data(), xml_.size());
        if (!parsed) {
            throw_error(parsed.offset, fmt::format("this is not XML: {}", parsed.description()));
        }
        const pugi::xml_node tree = find_tree_element();
        for (const pugi::xml_node element : tree.children()) register_node(element);
        for (const pugi::xml_node edge : tree.children("parentsNode")) {
            resolve_reference(edge, "sourceId")
                .children.push_back(&resolve_reference(edge, "targetId"));
        }
        ProcessTree root = build_tree(resolve_reference(tree, "root"), 1);
        for (const pugi::xml_node element : tree.children()) {
            if (is_node(element) && !resolve_reference(element, "id").is_visited) {
                throw_error(element, "this node is not connected to the root");
            }
        }
        return root;
    }

private:
    struct Node {
        pugi::xml_node element;
        std::vector<Node*> children;
        bool is_visited = false;
    };

    [[noreturn]] void throw_error(std::ptrdiff_t offset, std::string_view message) const {
        const auto line = std::ranges::count(xml_.substr(0, offset), '\n') + 1;
        throw std::runtime_error{fmt::format("{}:{}: {}", path_, line, message)};
    }

    [[noreturn]] void throw_error(pugi::xml_node element, std::string_view message) const {
        throw_error(element.offset_debug(), message);
    }

    pugi::xml_node find_tree_element() const {
        const pugi::xml_node root = document_.document_element();
        const pugi::xml_node tree = root.child("processTree");
        if (!tree) {
            throw_error(root,
                        fmt::format("this is not PTML: <{}> holds no <processTree>", root.name()));
        }
        if (const pugi::xml_node second = tree.next_sibling("processTree")) {
            throw_error(second, "a second <processTree>; save each tree in a separate file");
        }
        return tree;
    }

    static bool is_node(pugi::xml_node element) {
        return std::ranges::contains(ptml_elements, element.name(), &Element::name);
    }

    void register_node(pugi::xml_node element) {
        const std::string_view id = element.attribute("id").value();
        if (id.empty() || std::string_view{element.name()} == "parentsNode") return;
        if (!nodes_.try_emplace(id, Node{element}).second) {
            throw_error(element, fmt::format("the id \"{}\" is used twice", id));
        }
    }

    Node& resolve_reference(pugi::xml_node element, const char* attribute) {
        const std::string_view id = element.attribute(attribute).value();
        const auto found = nodes_.find(id);
        if (found != nodes_.end()) return found->second;
        throw_error(element, fmt::format("{}=\"{}\" names no node", attribute, id));
    }

    ProcessTree build_tree(Node& node, int depth) {
        const std::string_view name = node.element.name();
        if (!is_node(node.element)) {
            throw_error(node.element, fmt::format("<{}> is not supported; a tree is made of tasks, "
                                                  "sequence, xor, and, or, and loops",
                                                  name));
        }
        if (std::exchange(node.is_visited, true)) {
            throw_error(node.element, "this node has two parents, or is its own ancestor");
        }
        if (depth > max_tree_depth) {
            throw_error(node.element,
                        fmt::format("the tree nests deeper than {} levels", max_tree_depth));
        }

        ProcessTree tree{std::ranges::find(ptml_elements, name, &Element::name)->kind};
        if (tree.kind == Operator::activity) tree.label = node.element.attribute("name").value();
        if (!simdjson::validate_utf8(tree.label)) {
            throw_error(node.element, "this name is not UTF-8; save the file as UTF-8");
        }
        const bool has_exit = tree.kind == Operator::loop && node.children.size() == 3;
        if (!is_valid_child_count(tree.kind, node.children.size() - (has_exit ? 1 : 0))) {
            throw_error(node.element,
                        fmt::format("<{}> cannot have {} children", name, node.children.size()));
        }
        for (Node* child : node.children) tree.children.push_back(build_tree(*child, depth + 1));
        if (has_exit) return move_exit_after_loop(std::move(tree));
        return tree;
    }

    static ProcessTree move_exit_after_loop(ProcessTree loop) {
        ProcessTree exit = std::move(loop.children.back());
        loop.children.pop_back();
        if (exit.kind == Operator::silent) return loop;
        return make_binary_tree(Operator::sequence, std::move(loop), std::move(exit));
    }

    std::string_view xml_;
    const std::string& path_;
    pugi::xml_document document_;
    std::unordered_map<std::string_view, Node> nodes_;
};

}  // namespace

std::string to_ptml(const ProcessTree& tree) {
    return PtmlWriter{}.write(tree);
}

ProcessTree parse_ptml(std::string_view xml, const std::string& path) {
    return PtmlParser{xml, path}.parse();
}

}  // namespace knockon::discovery
