"""The cascade builder and DBSCAN on a million outliers."""

import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from harness import (
    KNOCKON,
    OUTPUT_DIRECTORY,
    format_cost,
    get_cached_input,
    make_command,
    measure_commands,
    print_heading,
    print_row,
)
from inputs import Stage, write_pipeline

OUTLIER_COUNT = 1_000_000
CASCADE_SIZE = 10


def generate_outliers(segment_count: int, spacing_seconds: int) -> Iterator[dict[str, object]]:
    """Each cascade is a random walk on a process graph with out-degree 5."""
    generator = random.Random(segment_count)
    activity_count = segment_count // 5
    successors = [generator.sample(range(activity_count), 5) for _ in range(activity_count)]
    for cascade in range(OUTLIER_COUNT // CASCADE_SIZE):
        source = generator.randrange(activity_count)
        target = generator.choice(successors[source])
        for step in range(CASCADE_SIZE):
            time = datetime.fromtimestamp(1.6e9 + cascade * spacing_seconds + step, UTC).isoformat()
            names = {"case": f"{cascade}-{step}", "from": f"a{source}", "to": f"a{target}"}
            yield {**names, "start": time, "end": time, "score": 6.0}
            if generator.random() < 0.5:
                source, target = target, generator.choice(successors[target])


def generate_outlier_stream(segment_count: int, spacing_seconds: int) -> Path:
    def write_input(path: Path) -> None:
        with tempfile.TemporaryDirectory() as directory:
            rows = Path(directory) / "rows.jsonl"
            rows.write_text(
                "\n".join(map(json.dumps, generate_outliers(segment_count, spacing_seconds)))
            )
            stages: dict[str, Stage] = {
                "rows": {"type": "rows_source", "data_type": "outliers", "path": str(rows)},
                "out": {"type": "stream_sink", "inputs": ["rows"], "path": str(path)},
            }
            pipeline = write_pipeline(Path(directory) / "make.toml", stages)
            subprocess.run([KNOCKON, "run", pipeline, "-q"], check=True)

    return get_cached_input(f"outliers-{segment_count}-{spacing_seconds}.stream", write_input)


def measure_builder(label: str, segment_count: int, spacing_seconds: int, threshold: str) -> None:
    stream = generate_outlier_stream(segment_count, spacing_seconds)
    stages: dict[str, Stage] = {
        "log": {"type": "stream_source", "data_type": "outliers", "path": str(stream)},
        "cascades": {"type": "cascade_builder", "inputs": ["log"], "activity_threshold": threshold},
        "patterns": {"type": "dbscan", "inputs": ["cascades"]},
        "out": {"type": "json_sink", "inputs": ["patterns"], "path": "patterns.json"},
    }
    OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    cost = measure_commands(
        {"": make_command("run", write_pipeline(OUTPUT_DIRECTORY / "cascades.toml", stages))}
    )[""]
    print_row(label, *format_cost(cost))


def run_benchmark() -> None:
    print_heading("1M outliers through `cascade_builder` and `dbscan`", "Work", "s", "CPU s", "MB")
    measure_builder("5,000 segments, 100,000 cascades", 5000, 100, "1m")
    measure_builder("5,000 segments, nearly all active at once", 5000, 100, "30d")
    measure_builder("100 segments, 100,000 cascades", 100, 100, "1m")
