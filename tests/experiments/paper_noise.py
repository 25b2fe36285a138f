"""The PErrCas paper's synthetic experiment: F1 as control-flow noise grows."""

from common import print_heading, print_row
from scoring import Settings, format_mean, score_seeds

NOISE = ("missing_head", "missing_tail", "missing_episode", "swapped_order")

# As in the paper: narrow normal durations, and cascades of a day, a week and a month that recur
# 300, 50 and 12 times in a year. Each is active most of the time, and delays few of the cases.
PAPER: Settings = {
    "waits": "normal",
    "delayed_share": 0.03,
    "cascades": """[
        {route = "downstream", segments = 3, length = "1d", recurrences = 300},
        {route = "upstream", segments = 3, length = "7d", recurrences = 50},
        {route = "downstream", segments = 3, length = "30d", recurrences = 12}]""".replace(
        "\n", ""
    ),
}

# The same lengths, as less frequent bursts that delay half of the cases.
BURSTS: Settings = {
    "waits": "normal",
    "cascades": """[
        {route = "downstream", segments = 3, length = "1d", recurrences = 24},
        {route = "upstream", segments = 3, length = "7d", recurrences = 12},
        {route = "downstream", segments = 3, length = "30d", recurrences = 6}]""".replace("\n", ""),
}


def print_noise_table(log: Settings) -> None:
    print_heading("Noise, per mille", "`perrcas` node F1", "F1", "`analyze` node F1", "F1")
    for per_mille in range(0, 41, 10):
        settings = {**log, **dict.fromkeys(NOISE, per_mille / 1000)}
        perrcas_scores = score_seeds("perrcas", {**settings, "cascades.activity_threshold": "1d"})
        analyze_scores = score_seeds("analyze", settings)
        means = [
            format_mean(rows, column)
            for rows in (perrcas_scores, analyze_scores)
            for column in ("node_f1", "f1")
        ]
        print_row([per_mille, *means])


if __name__ == "__main__":
    print_noise_table(PAPER)
    print()
    print_noise_table(BURSTS)
