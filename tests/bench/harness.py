"""Measures commands, and prints the results as Markdown tables."""

import os
import shlex
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
KNOCKON = ROOT / "build" / "bin" / "knockon"
DATA_DIRECTORY = (ROOT / os.environ.get("KNOCKON_DATA", "../shared")).resolve()
PEER_PYTHON = ROOT / ".cache" / "tools" / "peers" / "bin" / "python"

# Inputs are cached between runs, because generating them takes longer than reading them.
INPUT_DIRECTORY = Path(os.environ.get("KNOCKON_BENCH_INPUTS", ROOT / ".cache" / "bench"))
OUTPUT_DIRECTORY = ROOT / ".cache" / "bench-out"

REPEAT_COUNT = 5
TIMEOUT_SECONDS = 20  # For `measure_cost_cell`.

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float


def make_command(*arguments: str | Path) -> Command:
    """Returns a quiet knockon command line that writes to OUTPUT_DIRECTORY."""
    return [KNOCKON, *arguments, "-q", "-o", OUTPUT_DIRECTORY]


def make_set_flags(**options: object) -> list[str]:
    """Returns `--set` flags: log__cases=5 becomes --set log.cases=5."""
    pairs = (f"{key.replace('__', '.')}={value}" for key, value in options.items())
    return [argument for pair in pairs for argument in ("--set", pair)]


def get_cached_input(name: str, write_input: Callable[[Path], object]) -> Path:
    """Returns the input file `name`, calling `write_input` if it is not in the cache."""
    path = INPUT_DIRECTORY / name
    if not path.exists():
        print(f"making {name}", file=sys.stderr)
        INPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
        temporary_path = path.with_name(f"partial-{name}")
        write_input(temporary_path)
        temporary_path.rename(path)
        os.sync()  # Otherwise writeback would slow the timed runs.
    return path


def find_public_log(name: str) -> Path | None:
    """Returns data/logs/`name` under KNOCKON_DATA, or reports a skip and returns None."""
    path = DATA_DIRECTORY / "data" / "logs" / name
    if path.exists():
        return path
    print(f"skipped: KNOCKON_DATA has no {name}", file=sys.stderr)
    return None


class CommandError(Exception):
    """A command exited with a nonzero status."""


def run_once(command: Command) -> Cost:
    # GNU time forks from a small process; a child of Python would inherit its peak memory.
    timed_command = ["/usr/bin/time", "-f", "%U %S %M", *map(str, command)]
    start_time = time.perf_counter()
    result = subprocess.run(
        timed_command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    wall_seconds = time.perf_counter() - start_time
    if result.returncode != 0:
        raise CommandError(f"{shlex.join(timed_command[3:])} failed:\n{result.stderr}")
    user, system, kilobytes = map(float, result.stderr.splitlines()[-1].split())
    return Cost(wall_seconds, user + system, kilobytes / 1024)


def run_with_empty_output(command: Command) -> Cost:
    """Deletes the previous output first, so that the cost excludes its removal and writeback."""
    shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)
    return run_once(command)


def measure_commands(
    commands: Mapping[str, Command],
    repeat_count: int = REPEAT_COUNT,
    run: Callable[[Command], Cost] = run_once,
) -> dict[str, Cost]:
    """Returns each command's median cost. Runs are interleaved, so system load affects all."""
    samples = [
        {name: run(command) for name, command in commands.items()} for _ in range(repeat_count)
    ]
    return {
        name: Cost(
            statistics.median(costs[name].wall_seconds for costs in samples),
            statistics.median(costs[name].cpu_seconds for costs in samples),
            max(costs[name].peak_megabytes for costs in samples),
        )
        for name in commands
    }


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def format_cost(cost: Cost) -> tuple[str, str, str]:
    digits = 3 if cost.wall_seconds < 0.1 else 2
    return (
        f"{cost.wall_seconds:.{digits}f}",
        f"{cost.cpu_seconds:.2f}",
        f"{cost.peak_megabytes:,.0f}",
    )


def measure_cost_cell(command: Command) -> str:
    """Returns one run's cost as a table cell. A failure or timeout is logged to standard error."""
    try:
        return " / ".join(
            format_cost(run_with_empty_output(["timeout", str(TIMEOUT_SECONDS), *command]))
        )
    except CommandError as error:
        print(error, file=sys.stderr)
        return "failed"


def begin_table(title: str) -> None:
    """Prints the heading for the rows of `compare_with_peers`."""
    print_heading(title, "Work", "s", "CPU s", "MB", "Peer", "s", "CPU s", "MB", "Speed")


def compare_with_peers(
    label: str,
    knockon_command: Command,
    peers: Mapping[str, Command],
    repeat_count: int = REPEAT_COUNT,
) -> Cost:
    """Prints a row for each peer. "Speed" is the peer's wall time over knockon's."""
    costs = measure_commands({"": knockon_command, **peers}, repeat_count)
    own_cost = costs.pop("")
    for index, (name, cost) in enumerate(costs.items()):
        leading_cells = (label, *format_cost(own_cost)) if index == 0 else ("", "", "", "")
        print_row(
            *leading_cells,
            name,
            *format_cost(cost),
            f"{cost.wall_seconds / own_cost.wall_seconds:.3g}×",
        )
    return own_cost
