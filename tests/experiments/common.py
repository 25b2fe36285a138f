"""What the experiments share: the program, the public logs, and Markdown tables."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
KNOCKON = os.environ.get("KNOCKON", str(ROOT / "build" / "bin" / "knockon"))
DATA_DIRECTORY = Path(os.environ.get("KNOCKON_DATA", ROOT.parent / "shared")).resolve()
LOG_DIRECTORY = DATA_DIRECTORY / "data" / "logs"

Stage = dict[str, Any]
Row = dict[str, Any]


def run_pipeline_text(
    pipeline: str, flags: Sequence[str], outputs: Sequence[str]
) -> list[list[Row]]:
    """Runs the text of a pipeline without pictures, and returns the rows of the named stages."""
    sinks = "".join(
        f"\n[stages.{name.replace('.', '_')}_rows]\n"
        f'type = "json_sink"\ninputs = ["{name}"]\npath = "{name}.rows"\n'
        for name in outputs
    )
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)
        file = directory / "experiment.toml"
        file.write_text(pipeline + sinks, encoding="utf-8")
        command = [KNOCKON, "run", str(file), "-o", directory_name, "-q", "--no-pictures", *flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise SystemExit(result.stderr)
        return [json.loads((directory / f"{name}.rows").read_bytes()) for name in outputs]


def run_stages(stages: Mapping[str, Stage], outputs: Sequence[str]) -> list[list[Row]]:
    """Calls `run_pipeline_text`. Option values must have the same syntax in JSON and TOML."""
    lines = []
    for name, stage in stages.items():
        lines.append(f"[stages.{name}]")
        lines += [f"{key} = {json.dumps(value)}" for key, value in stage.items()]
    return run_pipeline_text("\n".join(lines), [], outputs)


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*names: str) -> None:
    print_row(names)
    print("|---" * len(names) + "|")


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n")
    print_heading(*headings)
    for cells in rows:
        print_row(cells)
