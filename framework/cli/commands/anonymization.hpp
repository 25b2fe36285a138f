// The pipeline transformation of --anonymize.
#pragma once

#include "loading/registry.hpp"
#include "pipeline/pipeline_file.hpp"

namespace knockon::host {

/// Adds the stage "anonymizer" without inputs, so that overrides can set its options.
void add_anonymizer(PipelineFile& pipeline);

/// Routes the rows of every source through that stage. A filter that compares values with literals
/// stays upstream of it. Call after all other changes to the graph.
void connect_anonymizer(PipelineFile& pipeline, Registry& registry);

/// Hides the original values in the messages and the options of the stages upstream of any stage of
/// type `anonymizer`.
void hide_original_values(PipelineFile& pipeline);

}  // namespace knockon::host
