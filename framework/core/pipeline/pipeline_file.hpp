// A parsed pipeline file: TOML tables with their source locations.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <optional>
#include <set>

#include "base/diagnostics.hpp"
#include "base/installation.hpp"

namespace knockon::host {

/// Whether `key` is a TOML bare key, as a stage name must be.
bool is_bare_key(std::string_view key);

/// An entry of `inputs`: "clean" or "clean.removed".
struct InputSpec {
    std::string stage;
    std::string output;  ///< Empty for the first output.
    Location location;

    std::string format_name() const { return output.empty() ? stage : stage + '.' + output; }
};

/// Move rather than copy: toml++ drops source locations on a copy.
struct StageSpec {
    std::string name;
    Location location;
    toml::table table;
    MessageRedactor redact_message = nullptr;

    /// Empty unless `type` is a string.
    std::string get_type() const;

    /// Returns the string entries of `inputs`.
    std::vector<InputSpec> get_inputs() const;
};

struct PipelineFile {
    std::filesystem::path path;
    std::string text;
    std::vector<StageSpec> stages;  ///< In file order.
    Diagnostics diagnostics;        ///< Errors found so far.
    /// The option values that are hidden from the stages' copy of the pipeline text.
    std::set<const toml::node*> secrets;

    StageSpec* find_stage(std::string_view stage);
    std::vector<std::string> get_stage_names() const;
};

/// Reads a .toml file, or a shipped pipeline by name.
PipelineFile read_pipeline(const std::string& file_or_name, const Installation& installation);
PipelineFile parse_pipeline(std::string text, const std::filesystem::path& path);

/// Serializes `pipeline` without comments, redacting the `hidden` values.
std::string to_toml(const PipelineFile& pipeline, const std::set<const toml::node*>& hidden = {});

/// Returns a table with the parsed `text` under "value", or std::nullopt unless `text` is one TOML
/// value. `source` becomes its source location.
std::optional<toml::table> parse_value(std::string_view text, std::string_view source = {});

/// Serializes `value` on one line.
std::string to_toml(const toml::node& value);

Location get_location(const toml::source_region& region);

/// Returns the location of `key` in `table`, or `default_location`.
Location get_location(const toml::table& table, std::string_view key,
                      const Location& default_location);

struct ShippedPipeline {
    std::string name;
    std::string summary;
};

std::vector<ShippedPipeline> list_shipped_pipelines(const Installation& installation);

}  // namespace knockon::host
