"""analyze against Polars, DuckDB and perrcas, and the simulator that generates its input."""

from csv_bench import make_peer_commands
from harness import begin_table, compare_with_peers, make_command, make_set_flags
from inputs import EVENTS_PER_CASE, generate_csv, simulate_log

EVENT_COUNT = 10_000_000


def run_benchmark() -> None:
    begin_table("analyze on CSV; the peers find only outliers")
    for event_count in (EVENT_COUNT // 10, EVENT_COUNT):
        log = generate_csv(event_count)
        peers = make_peer_commands(log, "interleaved")
        compare_with_peers(f"{event_count:,} events", make_command("analyze", log), peers)

    begin_table("analyze on 10M events of CSV (the target is a speed of at least 0.33×)")
    log = simulate_log(EVENT_COUNT)
    for label, flags in (("`analyze --no-pictures`", ["--no-pictures"]), ("`analyze`", [])):
        peer = make_command("run", "perrcas", log, *flags)
        compare_with_peers(label, make_command("analyze", log, *flags), {"`perrcas`": peer})

    source = make_set_flags(log__type="simulate", log__cases=EVENT_COUNT // EVENTS_PER_CASE)
    compare_with_peers(
        "`simulate` into `perrcas`",
        make_command("run", "perrcas", "--no-pictures", *source),
        {"the same log read from CSV": make_command("run", "perrcas", log, "--no-pictures")},
    )
