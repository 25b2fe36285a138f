"""The commands that read no log, and perrcas on the paper's log."""

import shutil

from harness import (
    KNOCKON,
    OUTPUT_DIRECTORY,
    ROOT,
    Command,
    find_public_log,
    format_cost,
    make_command,
    measure_commands,
    print_heading,
    print_row,
    run_once,
)

COMMANDS = (
    "--version",
    "list",
    "describe dbscan",
    "schema",
    "reference",
    "show perrcas",
    "graph perrcas",
    "validate analyze",
)


def run_benchmark() -> None:
    commands: dict[str, Command] = {
        command_line: [KNOCKON, *command_line.split()] for command_line in COMMANDS
    }
    detectors = ROOT / "build" / "lib" / "knockon" / "plugins" / "detectors.so"
    commands["check-plugin detectors.so"] = [KNOCKON, "check-plugin", detectors]
    commands["manifest detectors.so"] = [KNOCKON, "manifest", detectors]
    commands["run demo"] = make_command("run", "demo")
    if log := find_public_log("PermitLog.xes.gz"):
        for command_line in ("run perrcas LOG --no-pictures", "run perrcas LOG", "analyze LOG"):
            arguments = command_line.replace("LOG", str(log)).split()
            commands[command_line.replace("LOG", log.name)] = make_command(*arguments)
    costs = measure_commands(commands)

    shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)
    OUTPUT_DIRECTORY.mkdir(parents=True)
    scaffold = "new-plugin example --kind rule"
    costs[scaffold] = run_once(["env", "-C", OUTPUT_DIRECTORY, KNOCKON, *scaffold.split()])

    print_heading("Commands, with start-up and plugin loading", "Command", "s", "CPU s", "MB")
    for command_line, cost in costs.items():
        print_row(f"`{command_line}`", *format_cost(cost))
