"""Scores the stages `disruptions` and `findings` of analyze against planted disruptions.

KNOCKON selects the program. PIPELINE names a pipeline file to run in place of analyze; it needs
the stages `log` and `disruptions`. Without `findings`, each reported disruption counts as one.
"""

import argparse
import functools
import itertools
import json
import math
import os
import statistics
import subprocess
import tomllib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import TypeVar

from common import KNOCKON, LOG_DIRECTORY, Row, print_heading, print_row, run_pipeline_text

Settings = Mapping[str, object]
Result = TypeVar("Result")

MIN_EFFECT_SHARE = 0.05
LARGE_COST_ERROR = 0.25
DATE_TOLERANCE = timedelta(days=2)

COLUMNS: dict[str, Settings] = {
    "completions": {"resource_names": False},
    "resources": {},
    "start times": {"start_times": True},
}
CALENDARS: dict[str, Settings] = {"24/7": {}, "office hours": {"office_hours": True}}
NETWORKS: dict[str, Settings] = {
    "plain": {
        "shared_pools": 0,
        "finite_buffers": 0,
        "delay_steps": 0,
        "batch_steps": 0,
        "queue_order": "fifo",
    },
    "all features": {"steps": 12, "parallels": 1, "shared_pools": 2, "truncate": True},
}
UTILIZATIONS = (0.6, 0.75)
PUBLIC_LOGS = (
    "BPI2012.xes.gz",
    "BPI2013Incidents.xes.gz",
    "BPI2017WorkItems.csv.gz",
    "Flights.csv.gz",
    "Helpdesk.xes.gz",
    "HospitalBilling.csv.gz",
    "PermitLog.xes.gz",
    "Production.csv",
    "RequestForPayment.xes.gz",
    "RoadTrafficFines.xes.gz",
    "Sepsis.xes.gz",
)


@dataclass(frozen=True)
class Experiment:
    seeds: range
    is_verbose: bool

    def map_seeds(self, function: Callable[[int], Result]) -> list[Result]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(function, self.seeds))

    def print_details(self, lines: Sequence[str]) -> None:
        if self.is_verbose and lines:
            print("\n".join(lines), flush=True)


@dataclass(frozen=True)
class Run:
    """`label` holds the flags that reproduce the log."""

    label: str
    planted: list[Row]
    reported: list[Row]
    findings: list[Row] | None


@dataclass
class Score:
    """The lists have one entry for each pair with the right root and kind."""

    log_count: int = 0
    planted_count: int = 0
    spurious_count: int = 0
    cited_count: int = 0
    has_findings: bool = True
    effect_f1s: list[float] = field(default_factory=list)
    major_effect_f1s: list[float] = field(default_factory=list)
    cost_errors: list[float] = field(default_factory=list)
    is_covered: list[bool] = field(default_factory=list)


@functools.cache
def load_pipeline() -> str:
    if path := os.environ.get("PIPELINE"):
        return Path(path).read_text(encoding="utf-8")
    return subprocess.check_output([KNOCKON, "show", "analyze"], text=True)


def run_analysis(settings: Settings, extra_stages: str = "") -> Run:
    """Runs the pipeline with `settings` as the options of its stage `log`."""
    flags = [
        f"--set=log.{name}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in settings.items()
    ]
    outputs = ["log.disruptions", "disruptions"]
    if "findings" in tomllib.loads(load_pipeline())["stages"]:
        outputs.append("findings")
    planted, reported, *findings = run_pipeline_text(load_pipeline() + extra_stages, flags, outputs)
    return Run(" ".join(flags), planted, reported, findings[0] if findings else None)


def run_simulation(settings: Settings, seed: int) -> Run:
    return run_analysis({"type": "simulate", "model": "queueing", "seed": seed, **settings})


def run_planted_outage(log_name: str, seed: int) -> Run:
    """`planted` is empty in the result if the log has no eligible activity."""
    path = json.dumps(str(LOG_DIRECTORY / log_name))
    reader = f'\n[stages.original_log]\ntype = "log_reader"\npath = {path}\n'
    return run_analysis({"type": "plant_outage", "inputs": ["original_log"], "seed": seed}, reader)


def parse_interval(row: Row) -> tuple[datetime, datetime]:
    return datetime.fromisoformat(row["start"]), datetime.fromisoformat(row["end"])


def compute_overlap(first: Row, second: Row) -> float:
    """Returns the intersection of two time intervals over their union; 0 if they are disjoint."""
    starts, ends = zip(parse_interval(first), parse_interval(second), strict=True)
    intersection = min(ends) - max(starts)
    return intersection / (max(ends) - min(starts)) if intersection > timedelta() else 0


def match_disruptions(run: Run) -> dict[int, int]:
    """Maps planted to reported indices, one to one. A pair overlaps and has the same activity.

    Pairs of the same kind take precedence, then those with the larger overlap.
    """
    candidates = [
        (planted["kind"] == reported["kind"], overlap, planted_index, reported_index)
        for planted_index, planted in enumerate(run.planted)
        for reported_index, reported in enumerate(run.reported)
        if planted["activity"] == reported.get("activity")
        and (overlap := compute_overlap(planted, reported)) > 0
    ]
    matches: dict[int, int] = {}
    for _, _, planted_index, reported_index in sorted(candidates, reverse=True):
        if planted_index not in matches and reported_index not in matches.values():
            matches[planted_index] = reported_index
    return matches


def select_major_activities(disruption: Row) -> set[str]:
    """Returns the activities whose effects are at least MIN_EFFECT_SHARE of the excess."""
    totals: defaultdict[str, float] = defaultdict(float)
    for row in disruption.get("effects", []):
        totals[row["activity"]] += row.get("excess") or 0
    threshold = MIN_EFFECT_SHARE * abs(disruption.get("excess") or 0)
    return {activity for activity, excess in totals.items() if excess >= threshold}


def compute_f1(expected: set[str], actual: set[str]) -> float:
    total_size = len(expected) + len(actual)
    return 2 * len(expected & actual) / total_size if total_size else 1


def format_disruption(row: Row) -> str:
    return (
        f"{row['kind']} at {row.get('activity')} {row['start'][:16]}..{row['end'][:16]}"
        f" excess {row.get('excess') or 0:.0f}"
    )


def format_miss(planted: Row, run: Run) -> str:
    overlapping = [format_disruption(row) for row in run.reported if compute_overlap(planted, row)]
    return f"miss: {format_disruption(planted)}; overlapping: {', '.join(overlapping) or 'none'}"


def score_pair(score: Score, planted: Row, reported: Row) -> list[str]:
    """Adds a pair with the right root and kind to `score`, and returns its diagnostic lines."""
    excess = planted["excess"]
    error = ((reported.get("excess") or 0) - excess) / abs(excess) if excess else math.inf
    low, high = reported.get("excess_low"), reported.get("excess_high")
    expected = select_major_activities(planted)
    actual = {row["activity"] for row in reported.get("effects", [])}
    score.effect_f1s.append(compute_f1(expected, actual))
    score.major_effect_f1s.append(compute_f1(expected, select_major_activities(reported)))
    score.cost_errors.append(abs(error))
    score.is_covered.append(low is not None and high is not None and low <= excess <= high)
    if abs(error) <= LARGE_COST_ERROR:
        return []
    return [f"cost {error:+.0%}: {format_disruption(planted)}; got {format_disruption(reported)}"]


def score_run(score: Score, run: Run) -> list[str]:
    """Adds `run` to `score`, and returns its diagnostic lines."""
    matches = match_disruptions(run)
    cited_ids = {value for row in run.findings or [] for value in get_disruption_ids(row)}
    lines = []
    for index, planted in enumerate(run.planted):
        reported = run.reported[matches[index]] if index in matches else None
        if reported is None:
            lines.append(format_miss(planted, run))
        elif reported["kind"] != planted["kind"]:
            lines.append(f"kind: {format_disruption(planted)}; got {format_disruption(reported)}")
        else:
            lines += score_pair(score, planted, reported)
            score.cited_count += reported["id"] in cited_ids
    spurious = [row for index, row in enumerate(run.reported) if index not in matches.values()]
    lines += [f"spurious: {format_disruption(row)}" for row in spurious]
    score.log_count += 1
    score.planted_count += len(run.planted)
    score.spurious_count += len(spurious)
    score.has_findings &= run.findings is not None
    return [f"  {line} [{run.label}]" for line in lines]


def get_disruption_ids(finding: Row) -> list[object]:
    """Accepts plain ids, and child rows with the column `id` or `disruption`."""
    return [
        entry.get("id", entry.get("disruption")) if isinstance(entry, dict) else entry
        for entry in finding.get("disruptions") or []
    ]


def format_share(count: float, total: int) -> str:
    return f"{count / total:.2f}" if total else "–"


def format_score(score: Score) -> list[str]:
    found_count = len(score.effect_f1s)
    return [
        format_share(found_count, score.planted_count),
        format_share(score.cited_count, score.planted_count) if score.has_findings else "–",
        format_share(sum(score.effect_f1s), found_count),
        format_share(sum(score.major_effect_f1s), found_count),
        f"{statistics.median(score.cost_errors):.1%}" if found_count else "–",
        format_share(sum(score.is_covered), found_count),
        format_share(score.spurious_count, score.log_count),
    ]


def report_simulated(experiment: Experiment) -> None:
    print_heading(
        *("Network", "Calendar", "Columns", "Right root and kind", "In a finding", "Effect F1"),
        *("F1, reported ≥ 5%", "Median cost error", "Interval coverage", "Spurious per log"),
    )
    total = Score()
    for network, calendar, columns in itertools.product(NETWORKS, CALENDARS, COLUMNS):
        settings = {**NETWORKS[network], **CALENDARS[calendar], **COLUMNS[columns]}
        score = Score()
        lines = []
        for run in experiment.map_seeds(functools.partial(run_simulation, settings)):
            lines += score_run(score, run)
            score_run(total, run)
        print_row([network, calendar, columns, *format_score(score)])
        experiment.print_details(lines)
    print_row(["all", "", "", *format_score(total)])


def report_undisrupted(experiment: Experiment) -> None:
    print_heading(
        "Network", "Calendar", "Busiest pool", "Logs with a finding", "Logs with a disruption"
    )
    for network, calendar, utilization in itertools.product(NETWORKS, CALENDARS, UTILIZATIONS):
        settings = {**NETWORKS[network], **CALENDARS[calendar]}
        settings |= {"disruptions": 0, "utilization": utilization}
        runs = experiment.map_seeds(functools.partial(run_simulation, settings))
        finding_count = sum(
            bool(run.reported if run.findings is None else run.findings) for run in runs
        )
        disruption_count = sum(bool(run.reported) for run in runs)
        shares = [format_share(count, len(runs)) for count in (finding_count, disruption_count)]
        print_row([network, calendar, f"{utilization:.0%}", *shares])
        for run in runs:
            lines = [f"spurious: {format_disruption(row)}" for row in run.reported]
            lines += [f"spurious finding: {row['title']}" for row in run.findings or []]
            experiment.print_details([f"  {line} [{run.label}]" for line in lines])


def has_matching_dates(planted: Row, reported: Row) -> bool:
    pairs = zip(parse_interval(planted), parse_interval(reported), strict=True)
    return all(abs(expected - actual) <= DATE_TOLERANCE for expected, actual in pairs)


def report_public_logs(experiment: Experiment) -> None:
    print_heading("Log", "Outages", "Right activity and dates", "Right activity, any overlap")
    totals = [0, 0, 0]
    for log_name in PUBLIC_LOGS:
        results = experiment.map_seeds(functools.partial(run_planted_outage, log_name))
        runs = [run for run in results if run.planted]
        dated_count = 0
        lines = []
        for run in runs:
            (planted,) = run.planted
            kinds = {
                row["kind"]
                for row in run.reported
                if row.get("activity") == planted["activity"] and has_matching_dates(planted, row)
            }
            dated_count += bool(kinds)
            if not kinds:
                lines.append(f"  {format_miss(planted, run)} [{log_name} {run.label}]")
            elif "outage" not in kinds:
                text = f"{format_disruption(planted)}; got {', '.join(sorted(kinds))}"
                lines.append(f"  kind: {text} [{log_name} {run.label}]")
        counts = [len(runs), dated_count, sum(bool(match_disruptions(run)) for run in runs)]
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        print_row([log_name, len(runs), *(format_share(count, len(runs)) for count in counts[1:])])
        experiment.print_details(lines)
    print_row(["all", totals[0], *(format_share(count, totals[0]) for count in totals[1:])])


SECTIONS = {
    "simulated": report_simulated,
    "undisrupted": report_undisrupted,
    "public": report_public_logs,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=10, help="seeds for each table row")
    parser.add_argument("--first-seed", type=int, default=1001, help="use 1 during development")
    parser.add_argument("--section", choices=SECTIONS, action="append", help="default: all")
    parser.add_argument("--verbose", action="store_true", help="print a line for each error")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.logs)
    for section in arguments.section or SECTIONS:
        SECTIONS[section](Experiment(seeds, arguments.verbose))
        print()


if __name__ == "__main__":
    main()
