#include "commands/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "process/console.hpp"

namespace knockon::host {
namespace {

std::string format_count(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string format_input_rows(const Stage& stage) {
    std::uint64_t rows = 0;
    for (const Input& input : stage.inputs) {
        if (input.port == stage.inputs[0].port) rows += input.source->rows[0];
    }
    return stage.inputs.empty() ? "" : format_count(rows);
}

std::string format_output_rows(const Stage& stage) {
    return stage.outputs.empty() ? "" : format_count(stage.outputs[0].rows[0]);
}

/// Examples: "traces with 86,581 events", "cascades; 79 standalone".
std::string describe_output_rows(const Stage& stage) {
    if (stage.outputs.empty()) return "";
    const Output& first = stage.outputs[0];
    const auto tables = tables_of(*first.type);
    std::string text = tables[0].name;
    if (std::ranges::count(tables, 0, &KnockonTableSpec::parent) == 1 && tables[1].parent == 0) {
        text += fmt::format(" with {} {}", format_count(first.rows[1]), tables[1].name);
    }
    for (const Output& other : std::span{stage.outputs}.subspan(1)) {
        // Outputs of another type are auxiliary data for a later stage.
        if (other.type != first.type || other.rows[0] == 0) continue;
        text += fmt::format("; {} {}", format_count(other.rows[0]), other.port->name);
    }
    return text;
}

}  // namespace

std::string format_summary(const Run& run, Seconds elapsed) {
    std::size_t width = std::strlen("stage");
    for (const Stage& stage : run.stages) width = std::max(width, stage.name.size());

    std::vector<std::string> lines{fmt::format("{:<{}}  {:>8}  {:>11}  {:>11}", "stage", width,
                                               "time", "rows in", "rows out")};
    for (const Stage& stage : run.stages) {
        std::string line = fmt::format("{:<{}}  {:>6.2f} s  {:>11}  {:>11} {}", stage.name, width,
                                       std::max(0.0, Seconds{stage.elapsed_time}.count()),
                                       format_input_rows(stage), format_output_rows(stage),
                                       describe_output_rows(stage));
        lines.push_back(line.erase(line.find_last_not_of(' ') + 1));
        for (const std::string& summary_line : stage.format_summary_lines())
            lines.push_back("    " + summary_line);
    }
    lines.emplace_back();
    const std::set files(run.files.get_written_paths().begin(),
                         run.files.get_written_paths().end());
    for (const std::string& file : files) lines.push_back("wrote " + file);
    lines.push_back(fmt::format("done in {:.2f} s", elapsed.count()));
    return join_strings(lines, "\n");
}

void print_results(const Run& run) {
    std::FILE* const stream = run.files.uses_standard_output() ? stderr : stdout;
    for (const Stage& stage : run.stages) {
        if (!stage.results.empty()) console::log_info("");
        for (const std::string& text : stage.results) {
            fmt::print(stream, "{}{}", text, text.ends_with('\n') ? "" : "\n");
        }
        console::flush_standard_output();
    }
}

}  // namespace knockon::host
