"""The perrcas pipeline on XES, against xmllint only parsing it."""

import gzip
from pathlib import Path

from harness import (
    REPEAT_COUNT,
    begin_table,
    compare_with_peers,
    find_public_log,
    get_cached_input,
    make_command,
)
from inputs import simulate_log

EVENT_COUNT = 3_300_000

# Target sizes in megabytes. The logs differ in their exporting tool or in their shape.
PUBLIC_LOGS = {"RoadTrafficFines": 500, "PermitLog": 200, "Helpdesk": 200, "Production": 200}


def repeat_traces(log: Path, megabytes: int) -> Path:
    """Returns `log` with its traces repeated to a size of at least `megabytes`."""

    def write_input(path: Path) -> None:
        text = gzip.decompress(log.read_bytes())
        first, end = text.index(b"<trace"), text.rindex(b"</log>")
        with path.open("wb") as out:
            out.write(text[:first])
            while out.tell() < megabytes * 1e6:
                out.write(text[first:end])
            out.write(text[end:])

    return get_cached_input(f"repeated-{log.stem}", write_input)


def compare_with_xmllint(label: str, path: Path, repeat_count: int = REPEAT_COUNT) -> None:
    compare_with_peers(
        f"{label}, {path.stat().st_size / 1e6:,.0f} MB",
        make_command("run", "perrcas", path, "--no-pictures"),
        {"`xmllint --noout --sax --huge`": ["xmllint", "--noout", "--sax", "--huge", path]},
        repeat_count,
    )


def run_benchmark() -> None:
    begin_table("XES through `perrcas --no-pictures`")
    compare_with_xmllint("Simulated", simulate_log(EVENT_COUNT, "xes"))
    compare_with_xmllint("The same in gzip", simulate_log(EVENT_COUNT, "xes.gz"))
    for name, megabytes in PUBLIC_LOGS.items():
        if log := find_public_log(f"{name}.xes.gz"):
            compare_with_xmllint(f"{name}, repeated", repeat_traces(log, megabytes))
    if log := find_public_log("PermitLog.xes.gz"):
        compare_with_xmllint("PermitLog.xes.gz", log, repeat_count=51)
