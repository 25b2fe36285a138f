// How the report's inputs were computed: the pipeline, its notes, and what its filters removed.
#pragma once

#include "report/json.hpp"
#include "report/pipeline_description.hpp"
#include "report/report_inputs.hpp"

namespace knockon::visualization {

class Provenance final {
public:
    explicit Provenance(ReportInputs& inputs);

    /// Writes the members `pipeline`, `notes`, `filters` and `filter_columns`.
    void write_members(JsonWriter& json) const;

    /// Subtracts what was removed between the report's log input and the analysis.
    LogSummary subtract_removals(LogSummary log) const;

    /// Whether `input` was computed from the log before a filter that the analysis follows.
    bool is_unfiltered(std::string_view input) const;

private:
    struct Filter {
        std::string stage;
        std::int64_t removed_case_count = 0;
        std::int64_t removed_event_count = 0;
    };

    void add_filter_counter(const Note& note);

    PipelineDescription pipeline_;
    std::vector<Note> notes_;
    std::vector<Filter> filters_;
    std::set<std::string> log_lineage_;
    std::set<std::string> analysis_lineage_;
};

}  // namespace knockon::visualization
