"""Measures the false alerts of the pipeline live, and its time to detect a planted disruption.

An alert counts once for each episode: `grow`, `close` and `recovery` only continue one.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from common import KNOCKON, LOG_DIRECTORY, Row, print_heading, print_row

Settings = Mapping[str, object]

MONTH = timedelta(days=30)
DETECTION_MARGIN = timedelta(days=1)
CONTINUATION_KINDS = {"grow", "close", "recovery"}
STALL_KINDS = {"outage", "slowdown", "demand_surge"}
HOLIDAY_PERIOD_DAYS = 25
SCENARIOS: dict[str, tuple[Settings, bool]] = {
    "24/7": ({}, False),
    "office hours": ({"office_hours": True}, False),
    "office hours and holidays": ({"office_hours": True}, True),
}
PUBLIC_LOGS = ("BPI2012.xes.gz", "PermitLog.xes.gz", "Helpdesk.xes.gz", "Sepsis.xes.gz")


def run_knockon(*arguments: str | Path) -> None:
    subprocess.run([KNOCKON, *arguments, "-q"], check=True, stdout=subprocess.DEVNULL)


def simulate_log(directory: Path, settings: Settings) -> list[Row]:
    """Writes log.csv, and returns the planted disruptions."""
    flags = [f"--set=log.{name}={json.dumps(value)}" for name, value in settings.items()]
    truth_flag = '--set=truth_json.inputs=["log.disruptions"]'
    run_knockon("run", "simulate", "-o", directory, "--set=log.model=queueing", truth_flag, *flags)
    planted: list[Row] = json.loads((directory / "truth.json").read_bytes())
    return planted


def insert_holidays(log: Path) -> None:
    """Moves the events to later weekdays, so that every 25th weekday has none."""
    header, *rows = [line.split(",") for line in log.read_text(encoding="utf-8").splitlines()]
    column = next(index for index, name in enumerate(header) if "time" in name)
    days = sorted({row[column][:10] for row in rows})
    calendar = (date.fromisoformat(days[0]) + timedelta(days=n) for n in range(3 * len(days)))
    weekdays = (day for day in calendar if day.weekday() < 5)
    working_days = (day for n, day in enumerate(weekdays, 1) if n % HOLIDAY_PERIOD_DAYS != 0)
    new_days = dict(zip(days, working_days, strict=False))
    for row in rows:
        row[column] = new_days[row[column][:10]].isoformat() + row[column][10:]
    log.write_text("".join(",".join(row) + "\n" for row in [header, *rows]), encoding="utf-8")


def run_live(directory: Path) -> list[Row]:
    """Returns the alerts on log.csv that begin an episode."""
    run_knockon("run", "live", directory / "log.csv", "-o", directory / "live", "--no-pictures")
    lines = (directory / "live" / "alerts.jsonl").read_text(encoding="utf-8").splitlines()
    return [alert for alert in map(json.loads, lines) if alert["kind"] not in CONTINUATION_KINDS]


def parse_time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)


def format_kind_counts(alerts: Sequence[Row]) -> str:
    counts = Counter(alert["kind"] for alert in alerts)
    return ", ".join(f"{count} {kind}" for kind, count in counts.most_common()) or "none"


def measure_false_alerts(seeds: range) -> None:
    print_heading("Calendar", "Months", "False alerts a month", "Kinds")
    for name, (settings, has_holidays) in SCENARIOS.items():
        alerts: list[Row] = []
        for seed in seeds:
            with tempfile.TemporaryDirectory() as directory_name:
                directory = Path(directory_name)
                simulate_log(directory, {**settings, "seed": seed, "disruptions": 0})
                if has_holidays:
                    insert_holidays(directory / "log.csv")
                alerts += run_live(directory)
        months = len(seeds) * timedelta(days=364) / MONTH
        print_row(
            [name, f"{months:.0f}", f"{len(alerts) / months:.2f}", format_kind_counts(alerts)]
        )


def find_stall_alert(disruption: Row, alerts: Sequence[Row]) -> Row | None:
    start, end = parse_time(disruption["start"]), parse_time(disruption["end"])
    for alert in alerts:
        is_in_time = start <= parse_time(alert["time"]) <= end + DETECTION_MARGIN
        is_stall = alert["kind"] in STALL_KINDS
        if is_in_time and is_stall and alert["activity"] == disruption["activity"]:
            return alert
    return None


def measure_detection(seeds: range) -> None:
    print_heading("Calendar", "Kind", "Planted", "Found", "Right kind", "Median delay", "Of length")
    for name in ("24/7", "office hours"):
        for kind in ("outage", "slowdown"):
            pairs: list[tuple[Row, Row | None]] = []
            for seed in seeds:
                with tempfile.TemporaryDirectory() as directory_name:
                    directory = Path(directory_name)
                    settings = {**SCENARIOS[name][0], "seed": seed, "disruption_kind": kind}
                    planted = simulate_log(directory, settings)
                    alerts = run_live(directory)
                pairs += [(row, find_stall_alert(row, alerts)) for row in planted]
            found = [(row, alert) for row, alert in pairs if alert]
            delays = [parse_time(alert["time"]) - parse_time(row["start"]) for row, alert in found]
            shares = [
                delay / (parse_time(row["end"]) - parse_time(row["start"]))
                for delay, (row, _) in zip(delays, found, strict=True)
            ]
            hours = statistics.median([delay / timedelta(hours=1) for delay in delays] or [0])
            right_count = sum(alert["kind"] == kind for _, alert in found)
            share = statistics.median(shares or [0])
            counts = [len(pairs), len(found), right_count]
            print_row([name, kind, *counts, f"{hours:.0f} h", f"{share:.0%}"])


def measure_public_logs() -> None:
    print_heading("Log", "Alerts", "Kinds")
    for name in PUBLIC_LOGS:
        if not (LOG_DIRECTORY / name).exists():
            continue
        with tempfile.TemporaryDirectory() as directory_name:
            directory = Path(directory_name)
            run_knockon("run", "convert", LOG_DIRECTORY / name, "-o", directory)
            alerts = run_live(directory)
        print_row([name, len(alerts), format_kind_counts(alerts)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=10, help="the number of logs for each row")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    measure_false_alerts(seeds)
    print()
    measure_detection(seeds)
    print()
    measure_public_logs()


if __name__ == "__main__":
    main()
