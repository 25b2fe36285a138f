"""As the csv benchmark, on 3M rows: gzip, day-first dates, a time zone and forty columns."""

import subprocess
from pathlib import Path

from csv_bench import compare_with_csv_peers
from csv_peers import TIME_PATTERNS, ZONE
from harness import begin_table, get_cached_input
from inputs import generate_csv

EVENT_COUNT = 3_000_000


def compress_log(log: Path) -> Path:
    def write_input(path: Path) -> None:
        with path.open("wb") as compressed:
            subprocess.run(["gzip", "-c", log], stdout=compressed, check=True)

    return get_cached_input(f"{log.name}.gz", write_input)


def run_benchmark() -> None:
    plain, day_first, local, wide = (
        generate_csv(EVENT_COUNT, form) for form in ("interleaved", "day_first", "local", "wide")
    )
    compressed = compress_log(plain)
    pattern = ("--timestamp-format", TIME_PATTERNS["day_first"])
    begin_table("CSV in other forms: 3M events")
    compare_with_csv_peers("gzip", compressed, "interleaved")
    compare_with_csv_peers("day-first dates", day_first, "day_first")
    compare_with_csv_peers("day-first dates, pattern given", day_first, "day_first", *pattern)
    compare_with_csv_peers(ZONE, local, "local", "--timezone", ZONE)
    compare_with_csv_peers("forty columns", wide, "wide")
