"""The perrcas pipeline on 10M rows of CSV, against Polars and DuckDB finding only outliers."""

from pathlib import Path

from harness import PEER_PYTHON, Command, begin_table, compare_with_peers, make_command
from inputs import PEER_SCRIPT, generate_csv


def make_peer_commands(log: Path, form: str) -> dict[str, Command]:
    return {
        name: [PEER_PYTHON, PEER_SCRIPT, name.lower(), log, form] for name in ("Polars", "DuckDB")
    }


def compare_with_csv_peers(label: str, log: Path, form: str, *flags: str) -> None:
    peers = make_peer_commands(log, form)
    knockon_command = make_command("run", "perrcas", log, "--no-pictures", *flags)
    compare_with_peers(f"{label}, {log.stat().st_size / 1e6:,.0f} MB", knockon_command, peers)


def run_benchmark() -> None:
    logs = {form: generate_csv(10_000_000, form) for form in ("interleaved", "shuffled")}
    begin_table("CSV: 10M events of 1M cases, with quoted fields")
    compare_with_csv_peers("in order of time", logs["interleaved"], "interleaved")
    compare_with_csv_peers("shuffled", logs["shuffled"], "shuffled")
