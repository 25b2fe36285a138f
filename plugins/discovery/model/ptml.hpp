// Process trees in ProM's PTML, which pm4py also reads and writes.
#pragma once

#include <string_view>

#include "model/process_tree.hpp"

namespace knockon::discovery {

std::string to_ptml(const ProcessTree& tree);

/// Throws std::runtime_error, whose message begins with `path` and the line.
ProcessTree parse_ptml(std::string_view xml, const std::string& path);

}  // namespace knockon::discovery
