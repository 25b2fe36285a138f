"""The PErrCas paper's comparison with the batch baseline: how many patterns each gives."""

from common import print_heading, print_row
from paper_noise import BURSTS, PAPER
from scoring import Settings, format_mean, score_seeds
from sensitivity import sweep_permits

METHODS: dict[str, tuple[str, Settings]] = {
    "`perrcas`, threshold 1d": ("perrcas", {"cascades.activity_threshold": "1d"}),
    **{
        f"`batch_baseline`, interval {interval}": (
            "batch_baseline",
            {"cascades.interval": interval},
        )
        for interval in ("7d", "14d", "30d", "60d")
    },
}

if __name__ == "__main__":
    print_heading("Method", "Patterns, paper's log", "F1", "Patterns, rarer bursts", "F1")
    for method, (pipeline, settings) in METHODS.items():
        runs = [score_seeds(pipeline, {**log, **settings}, log_count=10) for log in (PAPER, BURSTS)]
        print_row(
            [method, *(format_mean(rows, column) for rows in runs for column in ("found", "f1"))]
        )
    print()
    sweep_permits("batch_baseline", "cascades.interval", "7d,14d,30d,60d,90d")
