#include "commands/pipeline_commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/anonymization.hpp"
#include "commands/commands.hpp"
#include "commands/summary.hpp"
#include "engine/checkpoint.hpp"
#include "engine/engine.hpp"
#include "pipeline/graph_builder.hpp"
#include "process/client.hpp"
#include "process/console.hpp"

namespace knockon::host {
namespace {

bool has_path_option(const StageSpec& stage, Registry& registry) {
    try {
        return std::ranges::count(get_names(registry.get_component(stage.get_type()).options),
                                  "path") > 0;
    } catch (const std::runtime_error&) {
        return false;  // `build_graph` reports the unknown type.
    }
}

/// For commands that do not execute the pipeline, `log.path` may be unset.
void build_graph_without_log(Run& run, const Arguments& arguments) {
    PipelineFile pipeline = load_selected_pipeline(arguments, run.registry);
    const StageSpec* log = pipeline.find_stage("log");
    if (log != nullptr && !log->table.contains("path") && has_path_option(*log, run.registry)) {
        apply_overrides(pipeline, {Override::from_string("log.path", "-", "--set log.path")});
    }
    build_graph(run, pipeline);
}

/// A single path is a string, which every reader accepts; several are a list.
Override make_log_override(std::span<const std::string> paths) {
    if (paths.size() == 1) {
        return Override::from_string("log.path", paths[0], "--set log.path=" + paths[0]);
    }
    toml::array list;
    list.insert(list.cend(), paths.begin(), paths.end());
    return {"log.path", to_toml(list), "--set log.path"};
}

}  // namespace

PipelineFile load_selected_pipeline(const Arguments& arguments, Registry& registry,
                                    const std::vector<Override>& extra_overrides) {
    PipelineFile pipeline = read_pipeline(arguments.operands[0], locate_installation());
    std::vector<Override> overrides = arguments.overrides;
    if (arguments.operands.size() > 1) {
        const std::string& log = arguments.operands[1];
        if (pipeline.find_stage("log") == nullptr && pipeline.diagnostics.size() == 0) {
            throw UsageError{{pipeline.path},
                             fmt::format("no stage is called \"log\" to read {}", log)};
        }
        overrides.push_back(make_log_override(std::span{arguments.operands}.subspan(1)));
    }
    overrides.insert(overrides.end(), extra_overrides.begin(), extra_overrides.end());
    if (arguments.anonymize) add_anonymizer(pipeline);
    apply_overrides(pipeline, std::move(overrides));
    if (arguments.no_pictures) remove_pictures(pipeline, registry);
    if (arguments.anonymize) connect_anonymizer(pipeline, registry);
    hide_original_values(pipeline);
    return pipeline;
}

void execute_run(const Arguments& arguments) {
    const auto start_time = std::chrono::steady_clock::now();
    Registry registry = make_registry(arguments.plugin_directories);
    PipelineFile pipeline = load_selected_pipeline(arguments, registry);
    Run run = make_run(registry, arguments.settings);
    build_graph(run, pipeline);
    std::optional<Checkpoint> checkpoint;
    if (arguments.checkpoint) {
        checkpoint.emplace(run, *arguments.checkpoint, arguments.checkpoint_interval);
    }
    const bool is_complete = execute_stages(run, checkpoint ? &*checkpoint : nullptr);
    if (is_complete) run.files.commit();
    console::log_info(format_summary(run, std::chrono::steady_clock::now() - start_time));
    if (!is_complete) console::log_info("stopped; the same command goes on from the checkpoint");
    print_results(run);
}

void execute_analyze(const Arguments& arguments) {
    Arguments run_arguments = arguments;
    run_arguments.operands.insert(run_arguments.operands.begin(), "analyze");
    execute_run(run_arguments);
}

void execute_validate(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    Run run = make_run(registry, arguments.settings);
    build_graph_without_log(run, arguments);
    console::log_info(fmt::format("{} is valid", arguments.operands[0]));
}

void execute_show(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    const PipelineFile pipeline = load_selected_pipeline(arguments, registry);
    pipeline.diagnostics.throw_if_any();
    const bool changed =
        !arguments.overrides.empty() || arguments.no_pictures || arguments.anonymize;
    fmt::print("{}", changed ? to_toml(pipeline) : pipeline.text);
}

void execute_graph(const Arguments& arguments) {
    Registry registry = make_registry(arguments.plugin_directories);
    Run run = make_run(registry, arguments.settings);
    build_graph_without_log(run, arguments);
    // Stage, component and port names contain no characters that DOT must escape.
    fmt::print("digraph pipeline {{\n    rankdir=LR;\n    node [shape=box, style=rounded];\n");
    for (const Stage& stage : run.stages) {
        fmt::print("    \"{0}\" [label=\"{0}\\n{1}\"];\n", stage.name, stage.component->get_name());
        for (const Input& input : stage.inputs) {
            fmt::print("    \"{}\" -> \"{}\" [label=\"{}\"];\n", input.source->stage->name,
                       stage.name, input.source->port->name);
        }
    }
    fmt::print("}}\n");
}

}  // namespace knockon::host
