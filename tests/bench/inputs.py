"""Logs that several benchmarks read."""

import csv
import json
import subprocess
from pathlib import Path

from harness import INPUT_DIRECTORY, PEER_PYTHON, Command, get_cached_input, make_command

PEER_SCRIPT = Path(__file__).with_name("csv_peers.py")

Stage = dict[str, object]

# Events in a case of the simulator's default process, on average and rounded down.
EVENTS_PER_CASE = 17

BATCH_PIPELINES = (
    "perrcas",
    "clean_perrcas",
    "analyze",
    "compare_rules",
    "batch_baseline",
    "profile",
    "clean",
    "convert",
    "discover",
    "compare_filters",
)


def generate_csv(event_count: int, form: str = "interleaved") -> Path:
    """Returns a CSV log that DuckDB generates; `form` is one of csv_peers.FORMS."""
    command: list[str | Path] = [PEER_PYTHON, PEER_SCRIPT, "write"]
    return get_cached_input(
        f"{form}-{event_count}.csv",
        lambda path: subprocess.run([*command, path, str(event_count), form], check=True),
    )


def write_pipeline(path: Path, stages: dict[str, Stage]) -> Path:
    """Option values must have the same syntax in JSON and TOML: scalars and lists of them."""
    lines = []
    for name, options in stages.items():
        lines.append(f"[stages.{name}]")
        lines.extend(f"{key} = {json.dumps(value)}" for key, value in options.items())
    path.write_text("\n".join(lines) + "\n")
    return path


def make_copy_command(source: Stage, sink: Stage) -> Command:
    """Returns the command for a pipeline that connects `source` directly to `sink`."""
    INPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    stages = {"log": source, "out": {**sink, "inputs": ["log"]}}
    return make_command(
        "run", write_pipeline(INPUT_DIRECTORY / f"{source['type']}-{sink['type']}.toml", stages)
    )


def simulate_log(event_count: int, suffix: str = "csv") -> Path:
    """Returns a log of about `event_count` events with planted cascades, in format `suffix`."""

    def write_input(path: Path) -> None:
        source: Stage = {"type": "simulate", "cases": event_count // EVENTS_PER_CASE}
        sink: Stage = {"type": f"{suffix.removesuffix('.gz')}_sink", "path": str(path)}
        subprocess.run(make_copy_command(source, sink), check=True)

    return get_cached_input(f"simulated-{event_count}.{suffix}", write_input)


def simulate_jsonl_log(event_count: int) -> Path:
    """Returns the log of `simulate_log` as JSON Lines, one event per line, sorted by time."""

    def write_input(path: Path) -> None:
        with simulate_log(event_count).open(newline="") as file:
            rows = sorted(csv.DictReader(file), key=lambda row: row["time:timestamp"])
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))

    return get_cached_input(f"simulated-{event_count}.jsonl", write_input)
