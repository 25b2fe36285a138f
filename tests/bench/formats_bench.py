"""Each reader and each sink of rows on its own, on a small log and a large one."""

import subprocess
from functools import partial
from pathlib import Path

from harness import (
    PEER_PYTHON,
    Command,
    begin_table,
    compare_with_peers,
    format_cost,
    get_cached_input,
    measure_commands,
    print_heading,
    print_row,
    run_with_empty_output,
)
from inputs import Stage, make_copy_command, simulate_jsonl_log, simulate_log

SIZES = {"10,000 events": 10_000, "1M": 1_000_000}

READERS: dict[str, tuple[str, Stage]] = {
    "xes_reader": ("xes", {}),
    "csv_reader": ("csv", {}),
    "jsonl_reader": ("jsonl", {}),
    "live_reader": ("jsonl", {}),
    "stream_source": ("stream", {"data_type": "log"}),
    "rows_source": ("json", {"data_type": "log"}),
}

SINKS: dict[str, Stage] = {
    "xes_sink": {"path": "log.xes"},
    "csv_sink": {"path": "log.csv"},
    "json_sink": {"path": "log.json"},
    "stream_sink": {"path": "log.stream"},
    "partition_sink": {"by": ["case"]},
}

FORMAT_PEER_SCRIPT = Path(__file__).with_name("format_peers.py")

# The peers that read each format without an extension. Where none does, Polars reads the plain CSV.
FORMAT_PEERS: dict[str, tuple[str, ...]] = {
    "csv.zst": ("Polars", "DuckDB"),
    "csv.xz": (),
    "csv.bz2": (),
    "zip": (),
    "tar.gz": (),
    "json": ("Polars", "DuckDB"),
    "xlsx": ("Polars",),
}

COMPRESSORS = {
    "csv.zst": ["zstd", "-c"],
    "csv.xz": ["xz", "-c"],
    "csv.bz2": ["bzip2", "-c"],
    "zip": ["zip", "-q", "-"],
    "tar.gz": ["tar", "-czf", "-"],
}


def write_format(event_count: int, suffix: str, path: Path) -> None:
    log = simulate_log(event_count)
    if suffix == "xlsx":
        subprocess.run([PEER_PYTHON, FORMAT_PEER_SCRIPT, "xlsx", log, path], check=True)
    elif suffix == "json":
        lines = simulate_jsonl_log(event_count).read_text().splitlines()
        path.write_text("[" + ",\n".join(lines) + "]\n")
    else:
        with path.open("wb") as file:
            command = [*COMPRESSORS[suffix], log.name]
            subprocess.run(command, cwd=log.parent, stdout=file, check=True)


def compare_formats_with_peers() -> None:
    begin_table("`log_reader` into a byte stream, and peers into a table")
    for suffix, peer_names in FORMAT_PEERS.items():
        for size, event_count in SIZES.items():
            log = get_cached_input(
                f"simulated-{event_count}.{suffix}", partial(write_format, event_count, suffix)
            )
            script: list[str | Path] = [PEER_PYTHON, FORMAT_PEER_SCRIPT]
            peers: dict[str, Command] = {name: [*script, name.lower(), log] for name in peer_names}
            if not peers:
                peers["Polars, plain CSV"] = [*script, "polars", simulate_log(event_count)]
            command = make_copy_command(
                {"type": "log_reader", "path": str(log)}, {"type": "stream_sink", "path": "-"}
            )
            compare_with_peers(f"{suffix}, {size}", command, peers)


def measure_against_wc(command: Command, log: Path) -> list[str]:
    costs = measure_commands(
        {"knockon": command, "wc": ["wc", "-l", log]}, run=run_with_empty_output
    )
    return [" / ".join(format_cost(cost)) for cost in costs.values()]


def run_benchmark() -> None:
    columns = [title for size in SIZES for title in (size, "`wc -l`")]
    title = "Readers into a byte stream, and sinks out of one: seconds / CPU seconds / MB"
    print_heading(title, "Component", *columns)
    for reader, (suffix, options) in READERS.items():
        row = []
        for event_count in SIZES.values():
            log = (
                simulate_jsonl_log(event_count)
                if suffix == "jsonl"
                else simulate_log(event_count, suffix)
            )
            source: Stage = {"type": reader, "path": str(log), **options}
            row += measure_against_wc(
                make_copy_command(source, {"type": "stream_sink", "path": "-"}), log
            )
        print_row(f"`{reader}`", *row)
    for sink, options in SINKS.items():
        row = []
        for log in (simulate_log(event_count, "stream") for event_count in SIZES.values()):
            source = {"type": "stream_source", "data_type": "log", "path": str(log)}
            row += measure_against_wc(make_copy_command(source, {"type": sink, **options}), log)
        print_row(f"`{sink}`", *row)
    compare_formats_with_peers()
