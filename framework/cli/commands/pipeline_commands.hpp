#pragma once

#include "commands/arguments.hpp"

namespace knockon::host {

/// Loads the operands PIPELINE [LOG...], then applies the flags and `extra_overrides`.
PipelineFile load_selected_pipeline(const Arguments& arguments, Registry& registry,
                                    const std::vector<Override>& extra_overrides = {});

}  // namespace knockon::host
