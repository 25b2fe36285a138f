"""The PErrCas paper's Fig. 8: patterns and their size on the permits of 2018."""

import csv
import subprocess
import sys

from common import KNOCKON, LOG_DIRECTORY, ROOT, print_heading, print_row

PERMITS = LOG_DIRECTORY / "PermitLog.xes.gz"
ONLY_2018 = [
    "--set=year.type=case_filter",
    "--set=year.inputs=log",
    "--set=year.from=2018-01-01",
    "--set=year.to=2019-01-01",
    "--set=segments.inputs=year",
]


def sweep_permits(pipeline: str, option: str, values: str) -> None:
    """Prints a table with a column for each value, and leaves the plot in build/experiments."""
    if not PERMITS.exists():
        print(f"skipped: KNOCKON_DATA has no {PERMITS.name}", file=sys.stderr)
        return
    directory = ROOT / "build/experiments" / option
    command = [KNOCKON, "sweep", pipeline, str(PERMITS), "-q", "-o", str(directory), *ONLY_2018]
    subprocess.run([*command, f"--vary={option}={values}"], check=True, stdout=subprocess.DEVNULL)
    with (directory / "sweep.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    print_heading(f"`{option}`", *(row[option] for row in rows))
    print_row(["Patterns", *(row["patterns.rows"] for row in rows)])
    print_row(["Mean nodes", *(f"{float(row['patterns.mean_nodes']):.1f}" for row in rows)])
    print(f"\nThe plot is {directory / 'sweep.svg'}\n")


if __name__ == "__main__":
    sweep_permits("perrcas", "cascades.activity_threshold", "1d,3d,7d,14d,30d,60d,90d,150d")
    sweep_permits("perrcas", "patterns.min_points", "2,3,4,5,6,8,10,15")
