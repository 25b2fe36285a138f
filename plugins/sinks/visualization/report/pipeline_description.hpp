// The run's pipeline, as far as the report may show it.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace knockon::visualization {

class PipelineDescription final {
public:
    /// `toml_text` is `Context::pipeline()`.
    explicit PipelineDescription(std::string_view toml_text);

    /// The pipeline as TOML, with file names in place of paths.
    const std::string& get_redacted_text() const { return text_; }

    /// Removes the directories of the pipeline's files, and the quoted text of an input line.
    std::string redact_note(std::string note) const;

    /// Returns the stage of `input`, which may name an output, and all stages upstream of it.
    std::set<std::string> collect_lineage(std::string_view input) const;

    /// The columns whose values the options of a `case_filter` list.
    const std::set<std::string>& get_filter_columns() const { return filter_columns_; }

private:
    void redact_path(const std::string& path);

    std::string text_;
    std::vector<std::string> paths_;
    std::map<std::string, std::vector<std::string>> inputs_by_stage_;
    std::set<std::string> filter_columns_;
};

}  // namespace knockon::visualization
