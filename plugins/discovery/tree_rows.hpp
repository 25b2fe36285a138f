// The batch representation of process trees.
#pragma once

#include <knockon/context.hpp>

#include "model/process_tree.hpp"

namespace knockon::discovery {

/// A node follows its parent, and siblings are in order; `parent` is a 0-based index within the
/// tree. `operator` is activity, silent, sequence, choice, parallel, inclusive or loop.
const DataType& get_process_tree_type();

struct Model {
    ProcessTree tree;
    std::optional<std::int64_t> cases;  ///< Of the log that it was mined from.
    std::optional<std::int64_t> events;
};

void emit_model(Context context, const Model& model);

/// Validates `batch`, which any plugin may have produced. Throws std::runtime_error.
std::vector<Model> read_models(const Batch& batch);

}  // namespace knockon::discovery
