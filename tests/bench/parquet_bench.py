"""Reading and writing 1M and 10M rows of Parquet, against Polars and DuckDB."""

import subprocess
from pathlib import Path

from harness import (
    OUTPUT_DIRECTORY,
    PEER_PYTHON,
    Command,
    begin_table,
    compare_with_peers,
    get_cached_input,
    make_command,
)
from inputs import PEER_SCRIPT, generate_csv, make_copy_command

PEER_NAMES = ("Polars", "DuckDB")


def make_conversion_command(peer: str, log: Path, output: Path) -> Command:
    return [PEER_PYTHON, PEER_SCRIPT, "convert", peer.lower(), log, output]


def compare_reading(event_count: int) -> None:
    log = get_cached_input(
        f"interleaved-{event_count}.parquet",
        lambda path: subprocess.run(
            make_conversion_command("DuckDB", generate_csv(event_count), path), check=True
        ),
    )
    compare_with_peers(
        f"perrcas, {event_count:,} rows",
        make_command("run", "perrcas", log, "--no-pictures"),
        {name: [PEER_PYTHON, PEER_SCRIPT, name.lower(), log, "parquet"] for name in PEER_NAMES},
    )


def compare_writing(event_count: int) -> None:
    log = generate_csv(event_count)
    output = OUTPUT_DIRECTORY / "log.parquet"
    compare_with_peers(
        f"CSV to Parquet, {event_count:,} rows",
        make_copy_command(
            {"type": "log_reader", "path": str(log)}, {"type": "parquet_sink", "path": output.name}
        ),
        {name: make_conversion_command(name, log, output) for name in PEER_NAMES},
    )


def run_benchmark() -> None:
    begin_table("Parquet: the peers find only outliers, and convert without grouping by case")
    for event_count in (1_000_000, 10_000_000):
        compare_reading(event_count)
        compare_writing(event_count)
