// Creates, connects and plans the stages of a pipeline file.
#pragma once

#include "engine/run.hpp"
#include "pipeline/pipeline_file.hpp"

namespace knockon::host {

/// Fills `run.stages` in topological order. Throws a UsageError with all errors in `pipeline`.
/// Accesses no data file.
void build_graph(Run& run, PipelineFile& pipeline);

/// Deduplicates the stages of several pipelines by name, table and inputs.
using SharedStages = std::map<std::pair<std::string, std::vector<const Output*>>, Stage*>;

/// Adds the stages of `pipeline` that are not in `shared`, and returns all its stages. Errors go to
/// `pipeline.diagnostics`. Call `plan_needs` after the last pipeline.
std::vector<Stage*> add_stages(Run& run, PipelineFile& pipeline, SharedStages& shared);

}  // namespace knockon::host
