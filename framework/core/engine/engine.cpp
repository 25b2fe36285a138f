#include "engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "engine/checkpoint.hpp"
#include "engine/delivery.hpp"
#include "engine/needs.hpp"

namespace knockon::host {
namespace {

using Methods = KnockonStageMethods;

void finish_stage(Stage& stage) {
    replay_inputs(stage);
    stage.call(&Methods::finish);
    const auto has_rows = [](const Output& output) { return output.rows[0] > 0; };
    if (stage.is_source() && std::ranges::any_of(stage.outputs, has_rows)) {
        check_required_columns(stage);
    }
    stage.finished = true;
    stage.destroy_instances();
    release_consumed_spools(stage);
}

void finish_ready_stages(Run& run) {
    for (Stage& stage : run.stages) {
        if (stage.finished || stage.is_source()) continue;
        if (std::ranges::all_of(stage.inputs, &Input::has_ended)) finish_stage(stage);
    }
}

/// Whether `stage` is upstream of a KNOCKON_PORT_FIRST input.
bool feeds_priority_input(const Stage& stage) {
    return std::ranges::any_of(stage.outputs, [](const Output& output) {
        return std::ranges::any_of(output.readers, [](const Input* input) {
            return input->has_priority() || feeds_priority_input(*input->stage);
        });
    });
}

/// Bounded sources run sequentially, so that no result depends on how their rows interleave.
void pull_bounded_sources(Run& run) {
    for (const bool has_priority : {true, false}) {
        for (Stage& stage : run.stages) {
            if (!stage.is_source() || stage.unbounded ||
                feeds_priority_input(stage) != has_priority)
                continue;
            while (!stage.finished) {
                if (!stage.pull()) finish_stage(stage);
            }
            finish_ready_stages(run);
        }
    }
}

/// Lets a rate-limited sink flush while the input is idle.
void repeat_watermarks_to_sinks(Run& run) {
    for (Stage& stage : run.stages) {
        if (stage.finished || !stage.outputs.empty() ||
            stage.watermark.now == initial_watermark.now) {
            continue;
        }
        stage.call(&Methods::watermark, stage.watermark);
    }
}

/// The last checkpoint precedes `finish`, so that a later run can roll back the end-of-input output
/// and continue with an input that has grown.
bool pull_unbounded_sources(Run& run, Checkpoint* checkpoint) {
    std::vector<Stage*> sources;
    for (Stage& stage : run.stages) {
        if (stage.is_source() && !stage.finished) sources.push_back(&stage);
    }
    run.is_streaming = !sources.empty();
    if (run.is_streaming) run.observer.on_streaming_begin();
    auto next_repeat_time = std::chrono::steady_clock::now();
    for (std::vector<Stage*> active_sources = sources;
         !active_sources.empty() && !run.cancellation.is_cancelled();) {
        if (checkpoint != nullptr) checkpoint->save_if_due();
        std::erase_if(active_sources, [](Stage* source) { return !source->pull(); });
        if (std::chrono::steady_clock::now() < next_repeat_time) continue;
        repeat_watermarks_to_sinks(run);
        next_repeat_time = std::chrono::steady_clock::now() + std::chrono::milliseconds{500};
    }
    if (checkpoint != nullptr) checkpoint->save();
    if (checkpoint != nullptr && run.cancellation.is_cancelled()) return false;
    for (Stage* source : sources) finish_stage(*source);
    finish_ready_stages(run);
    return true;
}

void check_inputs_not_overwritten(const Run& run) {
    for (const Stage& stage : run.stages) {
        for (const auto& [path, location] : stage.files_written) {
            if (!run.input_files.contains_file(path)) continue;
            throw UsageError{location,
                             fmt::format("stage \"{}\" would overwrite {}, an input of this "
                                         "run; choose another path, or another directory with -o",
                                         stage.name, path)};
        }
    }
}

}  // namespace

void start_stages(Run& run) {
    for (Stage& stage : run.stages | std::views::reverse) {
        if (!stage.finished) stage.call(&Methods::start);
    }
}

bool execute_stages(Run& run, Checkpoint* checkpoint) {
    check_inputs_not_overwritten(run);
    if (checkpoint != nullptr) checkpoint->restore();
    start_stages(run);
    finish_ready_stages(run);
    pull_bounded_sources(run);
    if (checkpoint != nullptr) checkpoint->check_sources();
    run.files.begin_appending();
    const bool is_complete = pull_unbounded_sources(run, checkpoint);
    run.observer.on_progress_end();
    return is_complete;
}

}  // namespace knockon::host
