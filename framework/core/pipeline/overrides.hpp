// Command-line modifications of a pipeline.
#pragma once

#include "pipeline/pipeline_file.hpp"

namespace knockon::host {

class Registry;

struct Override {
    std::string key;    ///< "stage.option", or deeper: "cascades.rule.type".
    std::string value;  ///< TOML, or else a literal string.
    std::string flag;   ///< For messages. Starts with "--".

    /// Parses the argument of `--set`.
    static Override parse(const std::string& assignment);

    /// Treats `value` as a string even if it is valid TOML.
    static Override from_string(std::string key, const std::string& value, std::string flag);
};

/// Overrides of `type` apply first, and discard their table's other options except `inputs`.
/// Setting both `type` and `inputs` of an unknown stage adds it.
void apply_overrides(PipelineFile& pipeline, std::vector<Override> overrides);

/// Removes the KNOCKON_PICTURE stages, and the stages that only they consume.
void remove_pictures(PipelineFile& pipeline, const Registry& registry);

}  // namespace knockon::host
