"""Which rule finds which kind of planted cascade: `compare_rules` on simulated logs."""

import json

from common import print_heading, print_row, run_pipeline_text
from scoring import FIRST_SEED, Score, format_mean, read_shipped_pipeline

LOG_COUNT = 20
INPUTS = ["patterns", "rival_patterns", "outliers", "calendar", "log.truth"]
PLANTED = {
    "Through a resource": ("resource", "resource", "resource"),
    "Along the flow": ("downstream", "upstream", "downstream"),
    "Nothing": (),
}


def score_rules(routes: tuple[str, ...], seed: int) -> list[Score]:
    cascades = ", ".join(f'{{route = "{route}"}}' for route in routes)
    flags = [
        "--set=log.type=simulate",
        f"--set=log.seed={seed}",
        f"--set=log.cascades=[{cascades}]",
        f"--set=comparison.inputs={json.dumps(INPUTS)}",
    ]
    comparison_inputs = run_pipeline_text(
        read_shipped_pipeline("compare_rules"), flags, ["comparison"]
    )[0][0]["sides"]
    # An input without links has no lift; 1 is the lift of chance.
    return [{"f1": side["f1"], "lift": side.get("lift") or 1} for side in comparison_inputs]


def count_wins(rule_scores: list[Score], other_scores: list[Score], column: str) -> int:
    return sum(a[column] > b[column] for a, b in zip(rule_scores, other_scores, strict=True))


if __name__ == "__main__":
    print_heading("Planted", "Rule", "F1", "Logs won by F1", "Lift", "Logs won by lift")
    for planted, routes in PLANTED.items():
        logs = [score_rules(routes, seed) for seed in range(FIRST_SEED, FIRST_SEED + LOG_COUNT)]
        for index, rule in enumerate(("shared_activity", "shared_resource")):
            rule_scores, other_scores = (
                [log[index] for log in logs],
                [log[1 - index] for log in logs],
            )
            by_f1 = [format_mean(rule_scores, "f1"), count_wins(rule_scores, other_scores, "f1")]
            by_lift = [
                format_mean(rule_scores, "lift"),
                count_wins(rule_scores, other_scores, "lift"),
            ]
            print_row([planted, f"`{rule}`", *by_f1, *by_lift])
