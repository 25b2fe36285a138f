"""The size and load time of the report on 10M events."""

import os
import shutil
import subprocess

from harness import OUTPUT_DIRECTORY, ROOT, make_command, print_heading, print_row, run_once
from inputs import simulate_log

EVENT_COUNT = 10_000_000
BROWSER_TEST_DIRECTORY = ROOT / "tests/plugins/sinks/visualization/browser"


def run_benchmark() -> None:
    chromium = shutil.which("chromium")
    if chromium is None or not (BROWSER_TEST_DIRECTORY / "node_modules").exists():
        print("skipped: the report's benchmark needs what `./dev test` installs")
        return
    print_heading(
        "The report on 10M events, in headless Chromium (the targets are 10 MB and 2 s)",
        *("Pipeline", "MB", "First screen, s", "Slowest later view, s"),
    )
    report = OUTPUT_DIRECTORY / "report.html"
    for pipeline in ("analyze", "perrcas"):
        run_once(make_command("run", pipeline, simulate_log(EVENT_COUNT)))
        timing = subprocess.check_output(
            ["node", str(BROWSER_TEST_DIRECTORY / "time_page.js"), str(report)],
            env={**os.environ, "CHROMIUM": chromium},
        )
        measurements = (report.stat().st_size / 1e6, *map(float, timing.split()))
        print_row(f"`{pipeline}`", *(f"{value:.2f}" for value in measurements))
