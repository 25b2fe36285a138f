#include "sweep/merged_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/pipeline_commands.hpp"
#include "engine/needs.hpp"
#include "loading/registry.hpp"
#include "pipeline/graph_builder.hpp"

namespace knockon::host {
namespace {

using StageNames = std::set<std::string>;

bool is_sink(const StageSpec& spec, Registry& registry) {
    if (registry.is_picture_component(spec.get_type())) return true;
    try {
        return registry.get_component(spec.get_type(), "stage").outputs.empty();
    } catch (const std::runtime_error&) {
        return false;  // `add_stages` reports the unknown type.
    }
}

void remove_sinks(PipelineFile& pipeline, const Grid& grid, Registry& registry) {
    for (const Axis& axis : grid.get_axes()) {
        const StageSpec* spec = pipeline.find_stage(axis.get_stage_name());
        if (spec == nullptr || !is_sink(*spec, registry)) continue;
        pipeline.diagnostics.add({axis.flag},
                                 fmt::format("stage \"{}\" is a sink, and a sweep runs "
                                             "none; vary a stage before it",
                                             spec->name));
    }
    std::erase_if(pipeline.stages, [&](const StageSpec& spec) { return is_sink(spec, registry); });
}

/// Omits the stages that only picture stages consume, unless one of them is varied.
PipelineFile load_combination(std::size_t combination, const Grid& grid, Arguments arguments,
                              Registry& registry) {
    if (arguments.anonymize) {
        // The results of a sweep contain no pseudonyms to look up.
        arguments.overrides.push_back(
            Override::from_string("anonymizer.mapping", "/dev/null", "--anonymize"));
    }
    arguments.no_pictures = true;
    PipelineFile pruned =
        load_selected_pipeline(arguments, registry, grid.make_overrides(combination));
    const auto has_axis_stage = [&](const Axis& axis) {
        return pruned.find_stage(axis.get_stage_name()) != nullptr;
    };
    if (std::ranges::all_of(grid.get_axes(), has_axis_stage)) return pruned;
    arguments.no_pictures = false;
    return load_selected_pipeline(arguments, registry, grid.make_overrides(combination));
}

enum class Direction { readers, inputs };

/// Returns the transitive closure of `names` in `direction`.
StageNames find_reachable_stages(const PipelineFile& pipeline, StageNames names,
                                 Direction direction) {
    for (std::size_t previous_count = 0;
         std::exchange(previous_count, names.size()) != names.size();) {
        for (const StageSpec& reader : pipeline.stages) {
            for (const InputSpec& input : reader.get_inputs()) {
                if (direction == Direction::readers && names.contains(input.stage))
                    names.insert(reader.name);
                if (direction == Direction::inputs && names.contains(reader.name))
                    names.insert(input.stage);
            }
        }
    }
    return names;
}

std::vector<Stage*> add_combination(Run& run, PipelineFile& pipeline, const Grid& grid,
                                    SharedStages& shared) {
    remove_sinks(pipeline, grid, run.registry);
    StageNames varied;
    for (const Axis& axis : grid.get_axes()) varied.insert(axis.get_stage_name());
    const StageNames affected = find_reachable_stages(pipeline, varied, Direction::readers);
    const StageNames needed = find_reachable_stages(pipeline, affected, Direction::inputs);
    std::erase_if(pipeline.stages,
                  [&](const StageSpec& spec) { return !needed.contains(spec.name); });

    std::vector<Stage*> stages = add_stages(run, pipeline, shared);
    std::erase_if(stages, [&](const Stage* stage) { return !affected.contains(stage->name); });
    return stages;
}

void check_sources(const Run& run, Diagnostics& diagnostics) {
    std::size_t stdin_reader_count = 0;
    for (const Stage& stage : run.stages) {
        if (stage.is_live_source()) {
            diagnostics.add(stage.location,
                            fmt::format("stage \"{}\" may never end; sweep over a file "
                                        "that is read once",
                                        stage.name));
        }
        if (std::ranges::contains(stage.files_read, "-") && ++stdin_reader_count > 1) {
            diagnostics.add(stage.location,
                            fmt::format("stage \"{}\" is varied, but standard input can "
                                        "be read only once; save the log as a file",
                                        stage.name));
        }
    }
}

/// Variants of a stage that read `output` replay its spool sequentially. Each is freed before the
/// next starts, so memory does not grow with the number of combinations.
void defer_stage_variants(Output& output) {
    std::map<std::string_view, std::set<const Stage*>> variants;
    for (const Input* input : output.readers) variants[input->stage->name].insert(input->stage);
    for (Input* input : output.readers) {
        if (variants[input->stage->name].size() == 1) continue;
        if (!input->has_priority()) input->deferred = true;
    }
}

/// Labels each stage with the first combination that contains it, for error messages.
void label_combinations(const AffectedStages& affected, const Grid& grid) {
    std::set<const Stage*> named;
    for (std::size_t combination = 0; combination < grid.size(); ++combination) {
        for (Stage* stage : affected[combination]) {
            if (named.insert(stage).second)
                stage->requester.label += " with " + grid.format_flags(combination);
        }
    }
}

}  // namespace

AffectedStages build_sweep_graph(Run& run, const Arguments& arguments, const Grid& grid,
                                 Diagnostics diagnostics) {
    AffectedStages affected;
    SharedStages shared;
    for (std::size_t combination = 0; combination < grid.size(); ++combination) {
        PipelineFile pipeline = load_combination(combination, grid, arguments, run.registry);
        affected.push_back(add_combination(run, pipeline, grid, shared));
        diagnostics.add(pipeline.diagnostics);
    }
    check_sources(run, diagnostics);
    diagnostics.throw_if_any();

    for (const std::vector<Stage*>& stages : affected) {
        for (Stage* stage : stages) {
            for (Output& output : stage->outputs) {
                output.counted = output.type == stage->outputs[0].type;
            }
        }
    }
    for (Stage& stage : run.stages) std::ranges::for_each(stage.outputs, defer_stage_variants);
    plan_needs(run);
    label_combinations(affected, grid);
    return affected;
}

}  // namespace knockon::host
