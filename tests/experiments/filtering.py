"""The experiments of the DGF paper, as Markdown tables: ./dev experiment filtering"""

from collections.abc import Iterable, Mapping, Sequence
from statistics import mean

from common import LOG_DIRECTORY, Row, Stage, print_table, run_stages

REAL_LOGS = (
    "Helpdesk.xes.gz",
    "RequestForPayment.xes.gz",
    "RoadTrafficFines.xes.gz",
    "Sepsis.xes.gz",
    "HospitalBilling.csv.gz",
)

# A method is a filter before IM or, with no `type`, options of the miner itself.
METHODS: dict[str, Stage] = {
    "No filter": {},
    "IMf": {"noise_threshold": 0.2},
    "Matrix": {"type": "matrix_filter"},
    "Activity": {"type": "activity_filter"},
    "Frequency": {"type": "frequency_filter"},
    "DGF": {"type": "dgf_filter"},
}
FILTERS = [name for name, method in METHODS.items() if "type" in method]

# Each method gets five values of its main option.
PARAMETER_GRIDS: dict[str, tuple[tuple[str, ...], tuple[float, ...]]] = {
    "IMf": (("noise_threshold",), (0.1, 0.2, 0.3, 0.4, 0.5)),
    "Matrix": (("threshold",), (0.01, 0.02, 0.05, 0.1, 0.2)),
    "Activity": (("share",), (0.1, 0.2, 0.3, 0.4, 0.5)),
    "Frequency": (("start_share", "end_share", "event_share"), (0.6, 0.7, 0.8, 0.9, 0.95)),
    "DGF": (("zeta",), (0.1, 0.15, 0.2, 0.25, 0.3)),
}

ALPHAS = (0, 0.2, 0.4, 0.5, 0.6, 0.8, 1)
NOISE_PERCENTS = (5, 10, 15, 20, 25)
SEEDS = range(1, 11)
SIMULATED_CASES = 1100  # About the paper's 20,000 events.


def make_mining_stages(methods: Iterable[Stage]) -> dict[str, Stage]:
    """Returns stages that mine a model from the stage `log` with each method."""
    stages: dict[str, Stage] = {}
    for index, method in enumerate(methods):
        miner: Stage = {"type": "inductive_miner", "inputs": ["log"]}
        if "type" in method:
            stages[f"filter{index}"] = {**method, "inputs": ["log"]}
            miner["inputs"] = [f"filter{index}"]
        else:
            miner |= method
        stages[f"model{index}"] = miner
    return stages


def make_conformance_stage(log: str, stages: Mapping[str, Stage]) -> Stage:
    models = [name for name in stages if name.startswith("model")]
    return {"type": "conformance", "inputs": [log, *models]}


def evaluate_methods(log: str, methods: Iterable[Stage]) -> list[Row]:
    stages = {
        "log": {"type": "log_reader", "path": str(LOG_DIRECTORY / log)},
        **make_mining_stages(methods),
    }
    return run_stages({**stages, "quality": make_conformance_stage("log", stages)}, ["quality"])[0]


def format_scores(scores: Sequence[float], notes: Sequence[str] = ()) -> list[str]:
    texts = [f"{score:.3f}" for score in scores]
    marked = [f"**{text}**" if text == max(texts) else text for text in texts]
    return [f"{text} ({note})" for text, note in zip(marked, notes, strict=False)] or marked


def get_log_name(log: str) -> str:
    return log.split(".")[0]


def evaluate_defaults(log: str) -> list[str]:
    rows = evaluate_methods(log, METHODS.values())
    notes = [f"{row['fitness']:.2f}, {row['precision']:.2f}" for row in rows]
    return [get_log_name(log), *format_scores([row["f_score"] for row in rows], notes)]


def evaluate_best_setting(log: str) -> list[str]:
    scores, settings = [], []
    for name, (options, values) in PARAMETER_GRIDS.items():
        rows = evaluate_methods(
            log, (METHODS[name] | dict.fromkeys(options, value) for value in values)
        )
        f_scores = [row["f_score"] for row in rows]
        scores.append(max(f_scores))
        settings.append(str(values[f_scores.index(max(f_scores))]))
    return [get_log_name(log), *format_scores(scores, settings)]


def evaluate_alphas(log: str, zeta: float) -> list[str]:
    rows = evaluate_methods(
        log, (METHODS["DGF"] | {"alpha": alpha, "zeta": zeta} for alpha in ALPHAS)
    )
    return [get_log_name(log), str(zeta), *format_scores([row["f_score"] for row in rows])]


def report_real_logs() -> None:
    print_table(
        "F-score (fitness, precision) at the default settings",
        ["Log", *METHODS],
        map(evaluate_defaults, REAL_LOGS),
    )
    print_table(
        "F-score at the best of five settings (that setting)",
        ["Log", *PARAMETER_GRIDS],
        map(evaluate_best_setting, REAL_LOGS),
    )
    print_table(
        "DGF's F-score by alpha",
        ["Log", "zeta", *map(str, ALPHAS)],
        (evaluate_alphas(log, zeta) for log in REAL_LOGS for zeta in (0.15, 0.25)),
    )


def count_events(traces: Sequence[Row]) -> tuple[int, int]:
    """Returns the counts of redundant events and of real events."""
    noise_labels = [event.get("noise") for trace in traces for event in trace["events"]]
    return noise_labels.count("redundant"), len(noise_labels) - noise_labels.count("redundant")


def compute_filter_rates(log: Sequence[Row], retained: Sequence[Row]) -> tuple[float, float, float]:
    """Returns the shares of redundant events removed, gapped cases dropped, real events kept."""
    redundant, real = count_events(log)
    redundant_retained, real_retained = count_events(retained)
    gapped = {
        trace["case"]
        for trace in log
        if any(event.get("noise") == "beside_gap" for event in trace["events"])
    }
    dropped = gapped - {trace["case"] for trace in retained}
    return 1 - redundant_retained / redundant, len(dropped) / len(gapped), real_retained / real


class Simulation:
    """One random process, simulated with and without noise."""

    def __init__(self, percent: int, seed: int) -> None:
        clean = {"type": "simulate", "seed": seed, "cases": SIMULATED_CASES, "cascades": []}
        noise = dict.fromkeys(("missing_events", "redundant_events"), percent / 200)
        stages = {"log": clean | noise, "clean": clean, **make_mining_stages(METHODS.values())}
        filters = [name for name in stages if name.startswith("filter")]
        stages |= {f"on_{log}": make_conformance_stage(log, stages) for log in ("log", "clean")}
        on_log, on_clean, log, *retained = run_stages(
            stages, ["on_log", "on_clean", "log", *filters]
        )
        self.f_scores = {
            "noisy": [row["f_score"] for row in on_log],
            "clean": [row["f_score"] for row in on_clean],
        }
        self.filter_rates = [compute_filter_rates(log, traces) for traces in retained]


def compute_column_means(rows: Iterable[Sequence[float]]) -> list[float]:
    return [mean(column) for column in zip(*rows, strict=True)]


def format_mean_rates(runs: Sequence[Simulation]) -> list[str]:
    by_filter = zip(*(simulation.filter_rates for simulation in runs), strict=True)
    return [
        " / ".join(f"{100 * share:.0f}" for share in compute_column_means(filter_rates))
        for filter_rates in by_filter
    ]


def report_simulated_logs() -> None:
    runs = {
        f"{percent}%": [Simulation(percent, seed) for seed in SEEDS] for percent in NOISE_PERCENTS
    }
    for log in ("noisy", "clean"):
        print_table(
            f"Mean F-score against the {log} log",
            ["Noise", *METHODS],
            (
                [
                    noise,
                    *format_scores(
                        compute_column_means(simulation.f_scores[log] for simulation in group)
                    ),
                ]
                for noise, group in runs.items()
            ),
        )
    print_table(
        "Percent of redundant events removed / of cases with a gap dropped / of real events kept",
        ["Noise", *FILTERS],
        ([noise, *format_mean_rates(group)] for noise, group in runs.items()),
    )


if __name__ == "__main__":
    if LOG_DIRECTORY.is_dir():
        report_real_logs()
    else:
        print(f"The real logs are skipped: there is no {LOG_DIRECTORY}; set KNOCKON_DATA.")
    report_simulated_logs()
