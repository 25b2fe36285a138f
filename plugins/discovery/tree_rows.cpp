#include "tree_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace knockon::discovery {
namespace {

constexpr std::array<std::string_view, 7> operator_names{
    "activity", "silent", "sequence", "choice", "parallel", "inclusive", "loop"};

void add_nodes(TableBuilder& nodes, const ProcessTree& tree, std::optional<std::int64_t> parent) {
    const auto row = nodes.add_row();
    row.set("operator", operator_names[std::to_underlying(tree.kind)]).set("parent", parent);
    if (tree.kind == Operator::activity) row.set("activity", tree.label);
    for (const ProcessTree& child : tree.children) add_nodes(nodes, child, row.index());
}

ProcessTree read_tree(Table nodes, RowRange rows) {
    const auto operators = nodes.column<Text>("operator");
    const auto activities = nodes.optional<Text>("activity");
    const auto parents = nodes.optional<std::int64_t>("parent");
    const auto require = [](bool condition, std::string_view reason) {
        if (!condition) {
            throw std::runtime_error{
                fmt::format("the input is not a valid process tree: {}", reason)};
        }
    };
    require(!rows.empty(), "it has no node");

    // In reverse order, so that each subtree is complete before it is moved into its parent.
    std::vector<ProcessTree> trees(rows.size());
    std::vector<int> heights(rows.size(), 1);
    for (std::int64_t index = rows.size() - 1; index >= 0; --index) {
        const std::size_t row = rows.first + index;
        const auto name = std::ranges::find(operator_names, operators[row].view());
        require(name != operator_names.end(), "an operator is unknown");
        ProcessTree& tree = trees[index];
        tree.kind = static_cast<Operator>(name - operator_names.begin());
        tree.label = activities[row].view();
        std::ranges::reverse(tree.children);
        require(is_valid_child_count(tree.kind, tree.children.size()),
                "a node has too few or too many children");
        require(heights[index] <= max_tree_depth, "it exceeds the maximum depth");
        if (index == 0) break;

        const std::int64_t parent = parents.get(row).value_or(-1);
        require(parent >= 0 && parent < index, "a node does not follow its parent");
        heights[parent] = std::max(heights[parent], heights[index] + 1);
        trees[parent].children.push_back(std::move(tree));
    }
    return std::move(trees.front());
}

}  // namespace

const DataType& get_process_tree_type() {
    static const DataType type{"process_tree",
                               1,
                               "A block-structured process model",
                               {{"trees",
                                 {{"text", Type::text, may_be_absent},
                                  {"cases", Type::integer, may_be_absent},
                                  {"events", Type::integer, may_be_absent}}},
                                {"nodes",
                                 {{"operator", Type::text},
                                  {"activity", Type::text, may_be_absent},
                                  {"parent", Type::integer, may_be_absent}},
                                 "trees"}}};
    return type;
}

void emit_model(Context context, const Model& model) {
    BatchBuilder rows{get_process_tree_type()};
    rows.root()
        .add_row()
        .set("text", to_text(model.tree))
        .set("cases", model.cases)
        .set("events", model.events);
    add_nodes(rows.table("nodes"), model.tree, std::nullopt);
    context.emit(rows);
}

std::vector<Model> read_models(const Batch& batch) {
    const Table trees = batch.root();
    const Table nodes = batch.table("nodes");
    std::vector<Model> models;
    for (const std::uint32_t row : trees.rows()) {
        models.push_back({read_tree(nodes, nodes.rows_of(row)),
                          trees.optional<std::int64_t>("cases").get(row),
                          trees.optional<std::int64_t>("events").get(row)});
    }
    return models;
}

}  // namespace knockon::discovery
