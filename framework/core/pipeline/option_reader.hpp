// Instantiates a stage's component and strategies from its TOML table.
#pragma once

#include "engine/stage.hpp"
#include "pipeline/pipeline_file.hpp"

namespace knockon::host {

/// Validates the options of `spec`, and creates the component if they are valid and `create` is
/// set. Adds the values of secret options to `pipeline.secrets`.
void configure_stage(Stage& stage, const StageSpec& spec, bool create, PipelineFile& pipeline);

}  // namespace knockon::host
