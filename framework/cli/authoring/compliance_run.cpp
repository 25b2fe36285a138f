#include "authoring/compliance_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "authoring/check_runner.hpp"
#include "authoring/probes.hpp"
#include "engine/engine.hpp"
#include "pipeline/graph_builder.hpp"
#include "process/client.hpp"

namespace knockon::host {
namespace {

constexpr const char* generated_pipeline_name = "(trial)";

/// Sets the output file options that are required or default to standard output.
std::string format_output_options(const ComponentInfo& component) {
    std::string text;
    for (const OptionInfo& option : component.options) {
        if (option.kind != KNOCKON_OPTION_OUTPUT_FILE) continue;
        if (is_default_standard_stream(option) || option.has_flag(KNOCKON_REQUIRED))
            text += fmt::format("{0} = '{0}'\n", option.name);
    }
    return text;
}

std::string generate_pipeline(const ComponentInfo& component, const CompliancePlan& plan) {
    std::string text;
    std::vector<std::string> inputs;
    for (const ComplianceInput& input : plan.inputs) {
        inputs.push_back(fmt::format("'sample-{}'", inputs.size() + 1));
        text += fmt::format("[stages.{}]\ntype = '(sample)'\ndata_type = '{}'\n", inputs.back(),
                            input.type);
        text += fmt::format("empty = {}\nlive = {}\n", plan.empty, plan.live && !input.comes_first);
    }
    text += fmt::format("[stages.{}]\ninputs = [{}]\n", component.get_name(), join_strings(inputs));
    if (!component.is_stage()) {
        return text + fmt::format("type = '({})'\ncontract = '{}'\nsubject.type = '{}'\n",
                                  component.get_kind(), plan.contract, component.get_name());
    }
    text += fmt::format("type = '{}'\n{}", component.get_name(), format_output_options(component));
    for (const PortInfo& port : component.outputs) {
        text += fmt::format("[stages.output-{0}]\ntype = '(recorder)'\ninputs = ['{1}.{0}']\n",
                            port.name, component.get_name());
    }
    return text;
}

RunSettings make_run_settings(const ComponentUnderTest& subject, const CompliancePlan& plan) {
    static std::size_t run_count = 0;
    return {subject.temporary_directory / std::to_string(++run_count), plan.threads,
            plan.batch_rows};
}

/// Removes the location in the generated pipeline and the stage name from `message`.
std::string strip_error_prefix(std::string message, const std::string& stage) {
    if (message.starts_with(generated_pipeline_name)) {
        message = message.substr(0, message.find('\n')).substr(message.find(": ") + 2);
    }
    const std::string label = fmt::format("stage \"{}\": ", stage);
    return message.starts_with(label) ? message.substr(label.size()) : message;
}

}  // namespace

bool is_default_standard_stream(const OptionInfo& option) {
    return option.default_value != nullptr && option.default_value == std::string_view{"\"-\""};
}

bool ComponentUnderTest::is_set(std::string_view option) const {
    const std::string key = fmt::format("{}.{}.", component.get_name(), option);
    return std::ranges::any_of(
        overrides, [&](const Override& entry) { return (entry.key + '.').starts_with(key); });
}

ComplianceRun::ComplianceRun(const ComponentUnderTest& subject, const CompliancePlan& plan)
    : name_{subject.component.get_name()},
      run_{make_run(subject.registry, make_run_settings(subject, plan))} {
    std::vector<Override> overrides = subject.overrides;
    for (Override& override_entry : overrides) {
        if (!subject.component.is_stage()) override_entry.key.insert(name_.size(), ".subject");
    }
    run_and_translate_errors([&] {
        PipelineFile pipeline =
            parse_pipeline(generate_pipeline(subject.component, plan), generated_pipeline_name);
        apply_overrides(pipeline, overrides);
        build_graph(run_, pipeline);
    });
}

Stage& ComplianceRun::get_tested_stage() {
    return *std::ranges::find(run_.stages, name_, &Stage::name);
}

void ComplianceRun::run_to_completion() {
    run_and_translate_errors([&] {
        execute_stages(run_);
        run_.files.commit();
    });
}

bool ComplianceRun::run_until_checkpoint(std::size_t pull_count) {
    bool has_more = true;
    run_and_translate_errors([&] {
        start_stages(run_);
        run_.files.begin_appending();
        // As in the engine, priority inputs are read to completion first.
        for (const Input& input : get_tested_stage().inputs) {
            if (!input.has_priority()) continue;
            while (input.source->stage->pull()) continue;
            input.source->stage->finished = true;
        }
        for (std::size_t pull = 0; has_more && pull < pull_count; ++pull) {
            for (Stage& entry : run_.stages) {
                if (entry.is_source() && !entry.finished) has_more &= entry.pull();
            }
        }
        if (!has_more) return;
        for (Stage& entry : run_.stages) entry.call(&KnockonStageMethods::save);
    });
    return has_more;
}

void ComplianceRun::restore_state(const ComplianceRun& interrupted) {
    run_and_translate_errors([&] {
        auto saved = interrupted.run_.stages.begin();
        for (Stage& entry : run_.stages) {
            entry.call(&KnockonStageMethods::restore, detail::to_abi((saved++)->saved_state));
        }
    });
}

RecordedOutputs ComplianceRun::collect_outputs() const {
    RecordedOutputs outputs;
    for (const Stage& entry : run_.stages) {
        for (const std::string& line : entry.results) {
            const char* part = line.starts_with(header_prefix) ? "the header of " : "";
            const std::string output_name =
                entry.name == name_
                    ? "the printed text"
                    : fmt::format("{}output \"{}\"", part, entry.inputs[0].source->port->name);
            outputs[output_name] += line + '\n';
        }
    }
    for (const std::string& file : run_.files.get_written_paths()) {
        std::ostringstream content;
        content << std::ifstream{file}.rdbuf();
        const auto name = std::filesystem::path{file}.filename();
        outputs[fmt::format("the file \"{}\"", name.string())] = content.str();
    }
    return outputs;
}

void ComplianceRun::run_and_translate_errors(const std::function<void()>& function) const {
    try {
        function();
    } catch (const UsageError& error) {
        throw CheckSkipped{strip_error_prefix(error.what(), name_)};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{strip_error_prefix(error.what(), name_)};
    }
}

}  // namespace knockon::host
