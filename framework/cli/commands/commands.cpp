#include "commands/commands.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/arguments.hpp"
#include "process/console.hpp"
#include "process/signals.hpp"

namespace knockon::host {
namespace {

struct Command {
    std::string_view name;
    std::string_view operands;  // Optional ones are in brackets; "..." marks a repeated one.
    std::string_view summary;
    void (*execute)(const Arguments&);
    std::string_view own_flag = "";
};

constexpr Command commands[] = {
    {"analyze", "LOG...", "find the cascades in a log, with no tuning", execute_analyze},
    {"run", "PIPELINE [LOG...]", "run a .toml file, or a shipped pipeline by name", execute_run},
    {"sweep", "PIPELINE [LOG...]", "run every combination of some options' values", execute_sweep,
     "--vary ..."},
    {"validate", "PIPELINE [LOG...]", "report every error in a pipeline", execute_validate},
    {"show", "PIPELINE", "print a pipeline as TOML, to copy and edit", execute_show},
    {"graph", "PIPELINE", "print a pipeline as DOT", execute_graph},
    {"list", "", "list the components and the shipped pipelines", execute_list},
    {"describe", "COMPONENT", "show a component's inputs, outputs and options", execute_describe},
    {"schema", "", "print a JSON Schema for pipeline files", execute_schema},
    {"reference", "", "print the reference of all components as Markdown", execute_reference},
    {"new-plugin", "NAME", "generate a plugin project in the directory NAME", execute_new_plugin,
     "--kind KIND"},
    {"check-plugin", "LIBRARY", "run the compliance checks on a plugin", execute_check_plugin},
    {"manifest", "LIBRARY", "print the file that lets a plugin load on demand", execute_manifest},
};

std::string format_usage(const Command& command) {
    std::string usage = fmt::format("knockon {}", command.name);
    for (const std::string_view part : {command.operands, command.own_flag}) {
        if (!part.empty()) usage += fmt::format(" {}", part);
    }
    return usage;
}

std::string format_program_help() {
    std::string text = "knockon finds knock-on delays in process event logs.\n\nCommands:\n";
    for (const Command& command : commands) {
        text += fmt::format("  {:<46}{}\n", format_usage(command), command.summary);
    }
    return text +
           "\nLOG is a log file or a directory of them; - is standard input. Several are one "
           "log.\n\n" +
           format_flag_help() +
           "\nExit status: 0 done, 1 the run failed, 2 wrong command line or pipeline.\n";
}

void check_usage(const Command& command, const Arguments& arguments) {
    const std::size_t max_count =
        command.operands.empty() ? 0 : std::ranges::count(command.operands, ' ') + 1;
    const std::size_t min_count = max_count - std::ranges::count(command.operands, '[');
    const std::size_t operand_count = arguments.operands.size();
    const bool has_unsupported_flag =
        (!arguments.vary.empty() && !command.own_flag.starts_with("--vary")) ||
        (arguments.kind && !command.own_flag.starts_with("--kind"));
    const bool has_excess_operand = operand_count > max_count && !command.operands.contains("...");
    if (operand_count < min_count || has_excess_operand || has_unsupported_flag)
        throw UsageError{"usage: " + format_usage(command)};
}

void dispatch_command(const Arguments& arguments) {
    if (arguments.version) return fmt::print("knockon {}\n", KNOCKON_VERSION);
    if (arguments.help || arguments.command == "help")
        return fmt::print("{}", format_program_help());
    if (arguments.command.empty()) throw UsageError{"name a command\n\n" + format_program_help()};

    const auto* command = std::ranges::find(commands, arguments.command, &Command::name);
    if (command == std::end(commands)) {
        const auto names = get_names(std::span{commands});
        throw UsageError{fmt::format("there is no command \"{}\"{}", arguments.command,
                                     suggest_name(arguments.command, names, "there are"))};
    }
    check_usage(*command, arguments);
    command->execute(arguments);
}

}  // namespace

int run_program(int argc, char** argv) {
    install_signal_handlers();
    const ExitGuard exit_guard;
    try {
        dispatch_command(parse_arguments(argc, argv));
        console::flush_standard_output();
        return 0;
    } catch (const UsageError& error) {
        console::log_error(error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        console::log_error("knockon: out of memory; a lower --memory-limit spills more to disk");
    } catch (const std::exception& error) {
        console::log_error(fmt::format("knockon: {}", error.what()));
    }
    return 1;
}

}  // namespace knockon::host
