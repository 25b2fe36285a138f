"""Every shipped batch pipeline on logs of 1M events with extreme shapes."""

import random
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from harness import get_cached_input, make_command, measure_cost_cell, print_heading, print_row
from inputs import BATCH_PIPELINES, generate_csv

EVENT_COUNT = 1_000_000

# Maps an event index to its (case, activity).
Shape = Callable[[int, random.Random], tuple[int, int]]

SHAPES: dict[str, Shape] = {
    "One huge trace": lambda index, generator: (0, (index + generator.randrange(2)) % 20),
    "Two-event cases": lambda index, generator: (
        index // 2,
        index % 2 * 5 + generator.randrange(5),
    ),
    "5,000 activities": lambda index, generator: (
        index // 10,
        (index // 10 * 7 + index % 10) % 5000,
    ),
    "Every trace a variant": lambda index, generator: (index // 20, generator.randrange(20)),
    "All times equal": lambda index, generator: (index // 10, index % 10 + generator.randrange(2)),
}


def generate_lines(name: str) -> Iterator[str]:
    generator = random.Random(name)
    yield "case,activity,time,resource\n"
    previous_case, second = -1, 0.0
    for index in range(EVENT_COUNT):
        case, activity = SHAPES[name](index, generator)
        if name != "All times equal":
            second = (second if case == previous_case else index * 30) + generator.lognormvariate(
                4, 1
            )
        previous_case = case
        time = datetime.fromtimestamp(1_600_000_000 + int(second), UTC).isoformat()
        yield f"case {case},step {activity},{time},desk {generator.randrange(30)}\n"


def generate_shape_log(name: str) -> Path:
    file = "".join(letter for letter in name.lower() if letter.isalnum())
    return get_cached_input(
        f"shape-{file}.csv", lambda path: path.write_text("".join(generate_lines(name)))
    )


def run_benchmark() -> None:
    logs = {name: generate_shape_log(name) for name in SHAPES}
    logs["Forty columns"] = generate_csv(EVENT_COUNT, "wide")
    print_heading("Extreme log shapes, 1M events: seconds / CPU seconds / MB", "Pipeline", *logs)
    print_row("`wc -l`", *(measure_cost_cell(["wc", "-l", log]) for log in logs.values()))
    for name in BATCH_PIPELINES:
        print_row(
            f"`{name}`",
            *(measure_cost_cell(make_command("run", name, log)) for log in logs.values()),
        )
