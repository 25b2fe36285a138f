"""A sweep of 50 builder settings on 10M events, in single runs."""

from harness import format_cost, make_command, measure_commands, print_heading, print_row
from inputs import simulate_log

GRID = [
    "--vary=cascades.activity_threshold=1h,2h,4h,8h,12h,1d,2d,4d,7d,14d",
    "--vary=cascades.rule.type=shared_activity,downstream,upstream,shared_case,time_only",
]


def run_benchmark() -> None:
    log = simulate_log(10_000_000)
    costs = measure_commands(
        {
            "`run perrcas`": make_command("run", "perrcas", log, "--no-pictures"),
            "`sweep perrcas`, 50 settings": make_command("sweep", "perrcas", log, *GRID),
        }
    )
    single_run_cost = next(iter(costs.values()))
    print_heading("A sweep on 10M events", "Work", "s", "CPU s", "MB", "Single runs")
    for label, cost in costs.items():
        print_row(
            label, *format_cost(cost), f"{cost.wall_seconds / single_run_cost.wall_seconds:.1f}"
        )
