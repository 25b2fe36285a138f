#include <fmt/core.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "engine/engine.hpp"
#include "process/client.hpp"
#include "process/console.hpp"
#include "sweep/plot.hpp"

namespace knockon::host {
namespace {

/// Called before the run, so that an unwritable directory fails early.
OutputFile& open_result_file(Run& run, const char* name) {
    const std::string path = (run.settings.output_directory / name).lexically_normal();
    if (run.input_files.contains_file(path)) {
        throw UsageError{fmt::format(
            "the sweep would overwrite {}, one of its inputs; choose another directory with -o",
            path)};
    }
    return run.files.open(path, KNOCKON_WRITE_WHOLE);
}

/// Lists each stage's variant count, total time, and the summary lines common to all variants.
std::string format_sweep_summary(const Run& run, std::size_t combinations, Seconds elapsed) {
    std::vector<std::string> names;
    std::map<std::string, std::vector<const Stage*>> variants;
    std::size_t width = std::strlen("stage");
    for (const Stage& stage : run.stages) {
        if (!variants.contains(stage.name)) names.push_back(stage.name);
        variants[stage.name].push_back(&stage);
        width = std::max(width, stage.name.size());
    }
    std::string text = fmt::format("{:<{}}  {:>8}  runs\n", "stage", width, "time");
    for (const std::string& name : names) {
        Seconds time{};
        std::vector<std::string> common = variants[name][0]->format_summary_lines();
        for (const Stage* stage : variants[name]) {
            time += stage->elapsed_time;
            std::erase_if(common, [stage_lines = stage->format_summary_lines()](
                                      const std::string& summary_line) {
                return !std::ranges::contains(stage_lines, summary_line);
            });
        }
        text += fmt::format("{:<{}}  {:>6.2f} s  {:>4}\n", name, width, std::max(0.0, time.count()),
                            variants[name].size());
        for (const std::string& summary_line : common) text += "    " + summary_line + '\n';
    }
    text += '\n';
    for (const std::string& file : run.files.get_written_paths()) text += "wrote " + file + '\n';
    return text + fmt::format("{} combination{} done in {:.2f} s\n", combinations,
                              combinations == 1 ? "" : "s", elapsed.count());
}

}  // namespace

void execute_sweep(const Arguments& arguments) {
    const auto start_time = std::chrono::steady_clock::now();
    if (arguments.vary.empty()) throw UsageError{"sweep needs --vary stage.option=a,b,c"};
    if (arguments.checkpoint) throw UsageError{"a sweep cannot resume; leave out --checkpoint"};
    Registry registry = make_registry(arguments.plugin_directories);
    Diagnostics diagnostics;
    const Grid grid{arguments.vary, diagnostics};
    Run run = make_run(registry, arguments.settings);
    const AffectedStages affected = build_sweep_graph(run, arguments, grid, std::move(diagnostics));
    const OutputFile& csv = open_result_file(run, "sweep.csv");
    const OutputFile* plot = arguments.no_pictures ? nullptr : &open_result_file(run, "sweep.svg");
    execute_stages(run);

    const std::vector<ResultColumn> result_columns = collect_result_columns(affected);
    const std::vector<ResultColumn> shown = select_informative_columns(result_columns);
    csv.write(format_sweep_csv(grid, result_columns));
    if (plot != nullptr) plot->write(render_sweep_plot(grid, shown));
    run.files.commit();
    console::log_info(
        format_sweep_summary(run, grid.size(), std::chrono::steady_clock::now() - start_time));
    fmt::print("{}{}", format_sweep_table(grid, shown), format_best_settings(grid, result_columns));
}

}  // namespace knockon::host
