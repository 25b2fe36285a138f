"""Each log sink against the reader of its format."""

import tempfile
from pathlib import Path

from harness import (
    OUTPUT_DIRECTORY,
    Command,
    make_command,
    measure_commands,
    print_heading,
    print_row,
)
from inputs import Stage, simulate_log, write_pipeline

EVENT_COUNT = 3_300_000


def make_filtered_copy_command(
    pipeline: Path, log: Path, sink: str, condition: dict[str, object]
) -> Command:
    """Reads every attribute, and writes the cases that meet `condition`."""
    stages: dict[str, Stage] = {
        "log": {"type": "log_reader", "path": str(log)},
        "some": {"type": "case_filter", "inputs": ["log"], **condition},
        "out": {"type": sink, "inputs": ["some"], "path": f"copy{''.join(log.suffixes)}"},
    }
    return make_command("run", write_pipeline(pipeline, stages))


def run_benchmark() -> None:
    print_heading(
        "Writing a log: the time of a copy, less that of reading alone",
        *("Format", "Read s", "CPU s", "Write s", "CPU s", "Writing's speed over reading's"),
    )
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        for suffix, sink in (("xes", "xes_sink"), ("xes.gz", "xes_sink"), ("csv", "csv_sink")):
            log = simulate_log(EVENT_COUNT, suffix)
            no_case: dict[str, object] = {"with.case": []}
            read_cost, copy_cost = measure_commands(
                {
                    "read": make_filtered_copy_command(directory / "read.toml", log, sink, no_case),
                    "copy": make_filtered_copy_command(directory / "copy.toml", log, sink, {}),
                }
            ).values()
            times = (
                read_cost.wall_seconds,
                read_cost.cpu_seconds,
                copy_cost.wall_seconds - read_cost.wall_seconds,
                copy_cost.cpu_seconds - read_cost.cpu_seconds,
            )
            print_row(
                suffix, *(f"{seconds:.2f}" for seconds in times), f"{times[0] / times[2]:.2g}×"
            )
            (OUTPUT_DIRECTORY / f"copy.{suffix}").unlink()
