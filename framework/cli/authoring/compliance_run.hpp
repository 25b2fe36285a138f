// One run of a component between sample sources and recorders.
#pragma once

#include "authoring/recorded_outputs.hpp"
#include "engine/run.hpp"
#include "pipeline/overrides.hpp"

namespace knockon::host {

/// A component and its configuration.
struct ComponentUnderTest {
    Registry& registry;
    const ComponentInfo& component;
    std::vector<Override> overrides;            ///< Keys start with the component's name.
    std::filesystem::path temporary_directory;  ///< Receives its output files.

    bool is_set(std::string_view option) const;
};

/// Whether a file option defaults to standard input or output.
bool is_default_standard_stream(const OptionInfo& option);

struct ComplianceInput {
    std::string type;
    bool comes_first = false;
};

struct CompliancePlan {
    std::vector<ComplianceInput> inputs;
    bool empty = false;
    bool live = false;
    std::size_t batch_rows = 4096;
    std::size_t threads = 1;
    /// For a strategy: one of `contract_names`.
    const char* contract = nullptr;
};

/// The component's stage has the component's name. Errors are rethrown without location or stage
/// name; a UsageError becomes `CheckSkipped`.
class ComplianceRun final {
public:
    ComplianceRun(const ComponentUnderTest& subject, const CompliancePlan& plan);

    Stage& get_tested_stage();

    /// Executes the run and commits its files.
    void run_to_completion();

    /// Pulls each source `pull_count` times and saves the stages' states. Returns false if a source
    /// has ended by then.
    bool run_until_checkpoint(std::size_t pull_count);

    /// Restores the states that `interrupted` saved. Call before `run_to_completion`.
    void restore_state(const ComplianceRun& interrupted);

    RecordedOutputs collect_outputs() const;

private:
    void run_and_translate_errors(const std::function<void()>& function) const;

    std::string name_;
    Run run_;
};

}  // namespace knockon::host
