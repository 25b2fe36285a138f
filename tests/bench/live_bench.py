"""The live pipeline: throughput, alert latency, and memory over 100M events."""

import bisect
import csv
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import (
    KNOCKON,
    Command,
    format_cost,
    get_cached_input,
    make_set_flags,
    measure_commands,
    print_heading,
    print_row,
)
from inputs import simulate_log

EVENTS_PER_YEAR = 1_000_000


def generate_year_template() -> bytes:
    """Returns a simulated year as sorted JSON Lines, with YYYY for the year in times and ids."""

    def write_input(path: Path) -> None:
        with simulate_log(EVENTS_PER_YEAR).open(newline="") as file:
            rows = sorted(
                (row["time:timestamp"], row["case:concept:name"], row["concept:name"])
                for row in csv.DictReader(file)
            )
        year = rows[len(rows) // 2][0][:4]
        with path.open("w") as out:
            for timestamp, case, activity in rows:
                if timestamp.startswith(year) and "-02-29" not in timestamp:
                    event = {"case": f"YYYY-{case}", "activity": activity}
                    print(json.dumps({**event, "time": f"YYYY{timestamp[4:19]}Z"}), file=out)

    return get_cached_input("live-year.jsonl", write_input).read_bytes()


def generate_years(year_count: int) -> Iterator[bytes]:
    template = generate_year_template()
    for year in range(2001, 2001 + year_count):
        yield template.replace(b"YYYY", str(year).encode())


def make_live_command(
    log: str | Path, directory: str | Path, *extra_arguments: str | Path
) -> list[str | Path]:
    return [KNOCKON, "run", "live", log, "-q", "-o", directory, *extra_arguments]


def measure_throughput(directory: Path) -> None:
    def write_input(path: Path) -> None:
        with path.open("wb") as out:
            out.writelines(generate_years(5))

    log = get_cached_input("live-5-years.jsonl", write_input)
    event_count = 5 * generate_year_template().count(b"\n")
    print_heading(f"live on {event_count:,} events of JSONL", "Run", "s", "CPU s", "MB", "Events/s")
    remove_checkpoint: Command = ["sh", "-c", 'rm -f "$0"; exec "$@"', directory / "state"]
    checkpoint_command = make_live_command(
        log, directory, "--checkpoint", directory / "state", "--checkpoint-every", "1s"
    )
    commands: dict[str, Command] = {
        "as shipped": make_live_command(log, directory),
        "a checkpoint every second": [*remove_checkpoint, *checkpoint_command],
    }
    for name, cost in measure_commands(commands).items():
        print_row(name, *format_cost(cost), f"{event_count / cost.wall_seconds:,.0f}")


def measure_alert_latencies(directory: Path) -> Iterator[float]:
    """Yields the seconds from appending an alert's trigger event until the alert is written."""
    lines = next(generate_years(1)).splitlines(keepends=True)
    times = [line[-23:-4].decode() for line in lines]
    log, alerts = directory / "events.jsonl", directory / "alerts.jsonl"
    no_lateness_flags = make_set_flags(log__allowed_lateness=0)
    log.write_bytes(b"".join(lines))
    subprocess.run(make_live_command(log, directory / "baseline", *no_lateness_flags), check=True)
    expected = (directory / "baseline" / "alerts.jsonl").read_text().splitlines()
    # The watermark advances with the second event after the alert's time.
    alert_times = [json.loads(alert)["time"][:19] for alert in expected]
    trigger_indices = {bisect.bisect(times, alert_time) + 1 for alert_time in alert_times}

    log.write_bytes(b"")
    process = subprocess.Popen(
        make_live_command(log, directory, *no_lateness_flags, *make_set_flags(log__follow="true"))
    )
    written_count = 0
    try:
        with log.open("ab", buffering=0) as out:
            for trigger_index in sorted(trigger_indices - {len(lines), len(lines) + 1})[:40]:
                out.write(b"".join(lines[written_count:trigger_index]))
                time.sleep(0.3 + (trigger_index - written_count) / 500_000)
                previous_size, start_time = alerts.stat().st_size, time.perf_counter()
                out.write(lines[trigger_index])
                written_count = trigger_index + 1
                while alerts.stat().st_size == previous_size:
                    if time.perf_counter() - start_time > 10:
                        raise TimeoutError(
                            f"timed out after 10 s waiting for an alert after line {written_count}"
                        )
                    time.sleep(0.0005)
                yield time.perf_counter() - start_time
    finally:
        process.terminate()
        process.wait()


def measure_latency(directory: Path) -> None:
    latencies = list(measure_alert_latencies(directory))
    print_heading("Alert latency from a followed file", "Alerts", "Median ms", "Longest ms")
    print_row(
        len(latencies), f"{1000 * statistics.median(latencies):.1f}", f"{1000 * max(latencies):.1f}"
    )


def measure_memory(directory: Path) -> None:
    print_heading("live on a pipe", "Events so far", "Peak MB")
    events_per_year = generate_year_template().count(b"\n")
    year_count = -(-100_000_000 // events_per_year)
    with subprocess.Popen(make_live_command("-", directory), stdin=subprocess.PIPE) as process:
        assert process.stdin is not None
        for year_number, year in enumerate(generate_years(year_count), 1):
            process.stdin.write(year)
            if year_number in (1, 10, 25, 50, year_count):
                peak = re.findall(
                    r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()
                )
                print_row(f"{year_number * events_per_year:,}", f"{int(peak[0]) / 1024:.0f}")


def run_benchmark() -> None:
    for measurement in (measure_throughput, measure_latency, measure_memory):
        with tempfile.TemporaryDirectory() as directory:
            measurement(Path(directory))
