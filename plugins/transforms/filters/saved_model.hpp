// Serialises the dependency matrix to the output `dependencies`, and parses its JSON.
#pragma once

#include <knockon/context.hpp>

#include "dependencies.hpp"
#include "event_log/control_flow.hpp"

namespace knockon::filters {

/// Rows are sorted by activity names.
void emit_dependencies(Context context, std::size_t output, std::vector<Dependency> cells,
                       const event_log::ActivityIndex& activities);

/// `json` is an array of rows, or JSON Lines. `path` is used only in error messages.
std::vector<Dependency> parse_dependencies(const std::string& json, const std::string& path,
                                           event_log::ActivityIndex& activities);

}  // namespace knockon::filters
