"""DGF's throughput, and conformance checking against pm4py's recorded times."""

import subprocess
import tempfile
from pathlib import Path

from harness import (
    DATA_DIRECTORY,
    KNOCKON,
    Command,
    find_public_log,
    format_cost,
    get_cached_input,
    make_command,
    measure_commands,
    print_heading,
    print_row,
)
from inputs import write_pipeline

Stages = dict[str, dict[str, object]]

# A sequential process with equal shares of missing and redundant events has a known size.
CASE_COUNT, STEP_COUNT, NOISE_SHARE = 1_000_000, 20, 0.005

# What pm4py 2.7.14 took to evaluate each log's two reference models. It is not run here.
PM4PY_SECONDS: dict[str, dict[str, float]] = {
    "Helpdesk.xes.gz": {"dgf": 2.0, "imf": 2.6},
    "RequestForPayment.xes.gz": {"dgf": 0.5, "imf": 1.8},
    "RoadTrafficFines.xes.gz": {"dgf": 1.1, "imf": 3.8},
    "Sepsis.xes.gz": {"dgf": 24, "imf": 323},
    "HospitalBilling.csv.gz": {"dgf": 8.0, "imf": 52},
}


def make_run_command(file: Path, stages: Stages) -> Command:
    return make_command("run", write_pipeline(file, stages))


def generate_noisy_stream(directory: Path) -> Path:
    """Returns a log in the byte stream format, so that reading it is a small part of a run."""

    def write_input(path: Path) -> None:
        shape = {"cases": CASE_COUNT, "steps": STEP_COUNT, "choices": 0, "loops": 0, "cascades": []}
        noise = {"missing_events": NOISE_SHARE, "redundant_events": NOISE_SHARE}
        stages: Stages = {
            "log": {"type": "simulate", **shape, **noise},
            "out": {"type": "stream_sink", "inputs": ["log"], "path": str(path), "columns": []},
        }
        pipeline = write_pipeline(directory / "simulate.toml", stages)
        subprocess.run([KNOCKON, "run", pipeline, "-q"], check=True)

    return get_cached_input(f"noisy-{CASE_COUNT * STEP_COUNT}.stream", write_input)


def make_discard_stages(stage: str) -> Stages:
    return {
        "none": {"type": "case_filter", "inputs": [stage], "with.case": []},
        "out": {"type": "json_sink", "inputs": ["none"], "path": "none.json"},
    }


def measure_dgf_throughput(directory: Path) -> None:
    path = str(generate_noisy_stream(directory))
    log: Stages = {"log": {"type": "stream_source", "data_type": "log", "path": path}}
    clean: Stages = {"clean": {"type": "dgf_filter", "inputs": ["log"]}}
    read_cost, filter_cost = measure_commands(
        {
            "read": make_run_command(directory / "read.toml", log | make_discard_stages("log")),
            "both": make_run_command(
                directory / "both.toml", log | clean | make_discard_stages("clean")
            ),
        }
    ).values()
    print_heading(
        "DGF: both passes and the spool, as a run's time less that of reading alone",
        *("Events", "s", "CPU s", "MB", "Million events a second"),
    )
    wall_seconds = filter_cost.wall_seconds - read_cost.wall_seconds
    cpu_seconds = filter_cost.cpu_seconds - read_cost.cpu_seconds
    event_count = CASE_COUNT * STEP_COUNT
    costs = (f"{wall_seconds:.2f}", f"{cpu_seconds:.2f}", f"{filter_cost.peak_megabytes:,.0f}")
    print_row(f"{event_count:,}", *costs, f"{event_count / wall_seconds / 1e6:.0f}")


def make_conformance_command(directory: Path, log: Path, model: dict[str, object]) -> Command:
    stages: Stages = {
        "log": {"type": "log_reader", "path": str(log)},
        "model": model,
        "quality": {"type": "conformance", "inputs": ["log", "model"]},
        "out": {"type": "json_sink", "inputs": ["quality"], "path": "quality.json"},
    }
    return make_run_command(directory / "evaluate.toml", stages)


def measure_conformance(directory: Path) -> None:
    print_heading(
        "Fitness and precision: complete runs, reading included, against pm4py's recorded times",
        *("Model", "s", "CPU s", "MB", "pm4py s", "Speed"),
    )
    total_seconds = total_peer_seconds = 0.0
    for name, seconds in PM4PY_SECONDS.items():
        if (log := find_public_log(name)) is None:
            return
        for method, peer_seconds in seconds.items():
            ptml = DATA_DIRECTORY / "reference" / "models" / f"{name.split('.')[0]}.{method}.ptml"
            reader: dict[str, object] = {"type": "ptml_reader", "path": str(ptml)}
            cost = measure_commands({"": make_conformance_command(directory, log, reader)})[""]
            print_row(
                ptml.stem,
                *format_cost(cost),
                peer_seconds,
                f"{peer_seconds / cost.wall_seconds:,.0f}×",
            )
            total_seconds += cost.wall_seconds
            total_peer_seconds += peer_seconds
    print_row(
        "All ten",
        f"{total_seconds:.2f}",
        "",
        "",
        f"{total_peer_seconds:.0f}",
        f"{total_peer_seconds / total_seconds:,.0f}×",
    )

    if sepsis := find_public_log("Sepsis.xes.gz"):
        miner: dict[str, object] = {"type": "inductive_miner", "inputs": ["log"]}
        cost = measure_commands({"": make_conformance_command(directory, sepsis, miner)})[""]
        print_row("Sepsis, unfiltered IM, mining included", *format_cost(cost), "over 120", "")


def run_benchmark() -> None:
    with tempfile.TemporaryDirectory() as name:
        measure_dgf_throughput(Path(name))
        measure_conformance(Path(name))
