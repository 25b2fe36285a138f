"""Runs under a memory limit, and whether their output equals that of unlimited runs."""

import filecmp
import shutil
from pathlib import Path

from harness import KNOCKON, OUTPUT_DIRECTORY, Cost, format_cost, print_heading, print_row, run_once
from inputs import BATCH_PIPELINES, simulate_log


def compare_memory_limit(name: str, log: Path, megabytes: int) -> tuple[list[Cost], str]:
    """Returns the costs without and with the limit, and the count of identical output files."""
    shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)
    unlimited, limited = OUTPUT_DIRECTORY / "unlimited", OUTPUT_DIRECTORY / "limited"
    memory_limit = ["prlimit", f"--data={megabytes * 10**6}"]
    costs = [
        run_once([*prefix, KNOCKON, "run", name, log, "-q", "-o", directory])
        for prefix, directory in (([], unlimited), (memory_limit, limited))
    ]
    files = [file.name for file in unlimited.iterdir()]
    identical, _, _ = filecmp.cmpfiles(unlimited, limited, files, shallow=False)
    return costs, f"{len(identical)} of {len(files)}"


def run_benchmark() -> None:
    for event_count, memory_limit, names in (
        (10_000_000, 200, BATCH_PIPELINES),
        (100_000_000, 2000, ("perrcas", "analyze")),
    ):
        log = simulate_log(event_count)
        run_once(["wc", "-l", log])  # Warms the page cache.
        title = (
            f"{event_count:,} events, {log.stat().st_size / 1e9:.1f} GB: seconds / CPU seconds / MB"
        )
        print_heading(title, "Pipeline", "No limit", f"Under {memory_limit:,} MB", "Same files")
        for name in names:
            costs, identical = compare_memory_limit(name, log, memory_limit)
            print_row(f"`{name}`", *(" / ".join(format_cost(cost)) for cost in costs), identical)
