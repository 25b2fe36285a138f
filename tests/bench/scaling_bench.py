"""Every shipped batch pipeline on a small log, and on 1M and 10M events."""

from harness import (
    Command,
    format_cost,
    make_command,
    make_set_flags,
    measure_commands,
    print_heading,
    print_row,
    run_with_empty_output,
)
from inputs import BATCH_PIPELINES, EVENTS_PER_CASE, simulate_log

SIZES = {"10,000 events": 10_000, "1M": 1_000_000, "10M": 10_000_000}


def make_pipeline_command(name: str, event_count: int) -> Command:
    if name == "wc -l":
        return ["wc", "-l", simulate_log(event_count)]
    if name in BATCH_PIPELINES:
        return make_command("run", name, simulate_log(event_count))
    return make_command("run", name, *make_set_flags(log__cases=event_count // EVENTS_PER_CASE))


def run_benchmark() -> None:
    title = "Simulated CSV, with pictures: seconds / CPU seconds / MB"
    print_heading(title, "Pipeline", *SIZES, "10M over 1M")
    for name in ("wc -l", *BATCH_PIPELINES, "simulate"):
        commands = {
            size: make_pipeline_command(name, event_count) for size, event_count in SIZES.items()
        }
        costs = measure_commands(commands, run=run_with_empty_output)
        growth = f"{costs['10M'].wall_seconds / costs['1M'].wall_seconds:.1f}×"
        print_row(f"`{name}`", *(" / ".join(format_cost(cost)) for cost in costs.values()), growth)
