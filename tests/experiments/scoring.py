"""Runs a shipped pipeline on simulated logs, and scores its patterns against the planted ones."""

import functools
import os
import subprocess
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from common import KNOCKON, run_pipeline_text

# The methods were developed on seeds below 1000.
FIRST_SEED = int(os.environ.get("FIRST_SEED", "1001"))

SCORING = """
[stages.score]
type = "pattern_score"
inputs = ["patterns", "log.truth"]
"""

Settings = Mapping[str, object]
Score = dict[str, float]


@functools.cache
def read_shipped_pipeline(pipeline: str) -> str:
    return subprocess.check_output([KNOCKON, "show", pipeline], text=True)


def score_seed(pipeline: str, settings: Settings, seed: int) -> Score:
    """Returns one row of pattern_score. A setting without a stage name applies to `log`."""
    flags = ["--set=log.type=simulate", f"--set=log.seed={seed}"]
    flags += [f"--set={k if '.' in k else 'log.' + k}={v}" for k, v in settings.items()]
    return run_pipeline_text(read_shipped_pipeline(pipeline) + SCORING, flags, ["score"])[0][0]


def score_seeds(pipeline: str, settings: Settings, log_count: int = 20) -> list[Score]:
    seeds = range(FIRST_SEED, FIRST_SEED + log_count)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda seed: score_seed(pipeline, settings, seed), seeds))


def format_mean(rows: Sequence[Score], column: str) -> str:
    return f"{sum(row[column] for row in rows) / len(rows):.2f}"
