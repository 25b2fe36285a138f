"""F1 of analyze and perrcas on planted cascades, and their false patterns where there are none."""

from common import print_heading, print_row
from scoring import Settings, format_mean, score_seeds

PLANTED: dict[str, Settings] = {
    "Narrow normal durations": {"waits": "normal"},
    "Log-normal durations": {},
    "Log-normal, office hours": {"office_hours": "true"},
    "Log-normal, 120,000 cases": {"cases": 120_000},
    "Heavy-tailed durations": {"waits": "heavy_tailed"},
    "Log-normal, seasonal load": {"seasonality": 0.6, "congestion": 0.5},
    "Narrow normal, 4,000 cases": {"waits": "normal", "cases": 4000},
    "Log-normal, 4,000 cases": {"cases": 4000},
    "Log-normal, delays of 4 median durations": {"delay": 4},
}

NOTHING_PLANTED: dict[str, Settings] = {
    "Narrow normal durations": {"waits": "normal"},
    "Log-normal durations": {},
    "Heavy-tailed durations, office hours": {"waits": "heavy_tailed", "office_hours": "true"},
    "Seasonal load that lengthens durations": {"seasonality": 0.6, "congestion": 0.5},
    "Weekly batch releases, seasonal load": {"batch_steps": 3, "seasonality": 0.6},
    "Batch releases at random times": {"batch_steps": 3, "batch_jitter": 1},
}

# The activity threshold of the paper's own synthetic experiment.
PERRCAS: Settings = {"cascades.activity_threshold": "1d"}


def main() -> None:
    print_heading("Log", "`analyze` F1", "Its lowest", "`perrcas` F1")
    for name, settings in PLANTED.items():
        analyze_scores = score_seeds("analyze", settings)
        min_f1 = min(row["f1"] for row in analyze_scores)
        perrcas_scores = score_seeds("perrcas", {**settings, **PERRCAS})
        print_row(
            [
                name,
                format_mean(analyze_scores, "f1"),
                f"{min_f1:.2f}",
                format_mean(perrcas_scores, "f1"),
            ]
        )

    print()
    print_heading("Nothing planted", "Of 100 logs, `analyze` finds a pattern in", "`perrcas` in")
    for name, settings in NOTHING_PLANTED.items():
        null_settings = {**settings, "cascades": "[]"}
        scores_by_pipeline = [
            score_seeds("analyze", null_settings, 100),
            score_seeds("perrcas", {**null_settings, **PERRCAS}, 100),
        ]
        print_row([name, *(sum(row["found"] > 0 for row in rows) for rows in scores_by_pipeline)])


if __name__ == "__main__":
    main()
