"""kafka_sink and kafka_source against kcat, on librdkafka's mock broker on loopback."""

import ctypes
import subprocess
from pathlib import Path

from harness import Command, begin_table, compare_with_peers
from inputs import Stage, make_copy_command, simulate_jsonl_log

# The mock keeps only the last 5 MB of a partition.
EVENT_COUNT = 20_000


def measure_kafka(brokers: str, log: Path) -> None:
    topic: Stage = {"brokers": brokers, "topic": "events"}
    kcat: Command = ["kcat", "-b", brokers, "-t", "events"]
    events: Stage = {"type": "live_reader", "path": str(log)}
    begin_table(f"Kafka, {EVENT_COUNT:,} events")

    subprocess.run([*kcat, "-P", "-l", log], check=True)
    source: Stage = {"type": "kafka_source", **topic, "follow": False}
    read_command = make_copy_command(
        {**source, "allowed_lateness": "400d"}, {"type": "stream_sink", "path": "-"}
    )
    compare_with_peers("`kafka_source`", read_command, {"`kcat -C`": [*kcat, "-C", "-eq"]})

    write_command = make_copy_command(events, {"type": "kafka_sink", **topic})
    compare_with_peers("`kafka_sink`", write_command, {"`kcat -P`": [*kcat, "-P", "-l", log]})


def start_mock_broker() -> str:
    """Returns the bootstrap address. The broker runs until this process exits."""
    library = ctypes.CDLL("librdkafka.so.1")
    library.rd_kafka_new.restype = library.rd_kafka_mock_cluster_new.restype = ctypes.c_void_p
    library.rd_kafka_mock_cluster_bootstraps.restype = ctypes.c_char_p
    client = ctypes.c_void_p(library.rd_kafka_new(0, None, None, 0))
    cluster = ctypes.c_void_p(library.rd_kafka_mock_cluster_new(client, 1))
    return str(library.rd_kafka_mock_cluster_bootstraps(cluster).decode())


def run_benchmark() -> None:
    measure_kafka(start_mock_broker(), simulate_jsonl_log(EVENT_COUNT))
