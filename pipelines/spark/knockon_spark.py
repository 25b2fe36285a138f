"""Runs a knockon pipeline on a log in a data lake. docs/scale.md has the details.

    spark-submit knockon_spark.py perrcas s3a://lake/events --case order_id -o results

Spark only moves rows. The pipeline is split after its stages `segments` and `outliers`, and knockon
runs each subpipeline: the first on every partition of cases, the second on every partition of
segments, and the third once, on the driver.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.csv
from pyspark import TaskContext
from pyspark.errors import PythonException
from pyspark.sql import DataFrame, Row, SparkSession, functions, types

Stage = dict[str, Any]
Stages = dict[str, Stage]
Batches = Iterable[pyarrow.RecordBatch]

# Stage types that process each case independently, and so can run on a partition of the cases.
PER_CASE_TYPES = {"case_filter", "segmenter"}
# Detector types that score each segment independently, in any row order.
PER_SEGMENT_TYPES = {"zscore_detector"}

ROW_ORDER_COLUMN = "knockon:row"
UNMATCHED_PREFIX = "no case "  # Of the notes of a case_filter with allow_unmatched.


class UsageError(Exception):
    """The command line or the pipeline is invalid."""


def format_toml(value: object) -> str:
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{format_toml(k)} = {format_toml(v)}" for k, v in value.items()) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(format_toml, value)) + "]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    return str(value)


def get_sources(stage: Stage) -> list[str]:
    inputs = stage.get("inputs", [])
    return [name.partition(".")[0] for name in ([inputs] if isinstance(inputs, str) else inputs)]


@dataclass(frozen=True)
class Subpipeline:
    """A pipeline that reads its input from standard input."""

    program: str
    stages: Stages

    def run(self, input_chunks: Iterable[bytes], output: Path) -> str:
        """Returns the run's summary."""
        with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile("w+") as messages:
            pipeline = Path(directory) / "part.toml"
            lines = [f"{name} = {format_toml(stage)}\n" for name, stage in self.stages.items()]
            pipeline.write_text("[stages]\n" + "".join(lines), encoding="utf-8")
            command = [self.program, "run", str(pipeline), "-o", str(output)]
            # A filter's printed result would describe only one partition.
            out = subprocess.DEVNULL if "parts" in self.stages else None
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=messages)
            try:
                assert process.stdin is not None
                process.stdin.writelines(input_chunks)
            except BrokenPipeError:
                pass  # The process has failed; its standard error is raised below.
            except BaseException:
                process.kill()  # Otherwise it would treat the truncated input as complete.
                raise
            finally:
                process.communicate()
            messages.seek(0)
            if process.returncode != 0:
                raise RuntimeError(messages.read())
            return messages.read()


def select_case_stages(stages: Stages, case: str, partition_count: int) -> Stages:
    selected: Stages = {}
    name = "segments"
    while name != "log":
        if stages[name]["type"] not in PER_CASE_TYPES:
            raise UsageError(f'stage "{name}" needs the whole log, so it cannot run on partitions')
        # A filter value need not occur in every partition; check_filter_values tests the union.
        is_filter = stages[name]["type"] == "case_filter"
        selected[name] = stages[name] | ({"allow_unmatched": True} if is_filter else {})
        [name] = get_sources(stages[name])
    reader_options = {k: v for k, v in stages["log"].items() if k not in ("format", "encoding")}
    reader = {"type": "csv_reader", "path": "-", "case": case, "delimiter": ","}
    sink = {"type": "partition_sink", "inputs": ["segments"], "by": ["from", "to"]}
    return {"log": reader_options | reader, **selected, "parts": sink | {"parts": partition_count}}


def select_segment_stages(stages: Stages) -> Stages:
    detector = stages["outliers"]
    if detector["type"] not in PER_SEGMENT_TYPES or get_sources(detector) != ["segments"]:
        raise UsageError('stage "outliers" must be a zscore_detector that reads only "segments"')
    if detector.get("baseline", "whole_log") != "whole_log":
        raise UsageError("a running baseline depends on the order of the whole log; use whole_log")
    return {
        "segments": {"type": "stream_source", "data_type": "segments"},
        "outliers": detector | {"baseline": "whole_log"},
        "stream": {"type": "stream_sink", "inputs": ["outliers"], "path": "outliers.stream"},
    }


def select_driver_stages(stages: Stages) -> Stages:
    """Returns the stages that depend only on `outliers`."""

    def depends_only_on_outliers(name: str) -> bool:
        sources = get_sources(stages[name])
        return name == "outliers" or (bool(sources) and all(map(depends_only_on_outliers, sources)))

    selected = {name: stage for name, stage in stages.items() if depends_only_on_outliers(name)}
    return selected | {"outliers": {"type": "stream_source", "data_type": "outliers"}}


def read_pipeline(arguments: argparse.Namespace) -> Stages:
    flags = [argument for setting in arguments.set for argument in ("--set", setting)]

    def run_command(command: str) -> str:
        line = [arguments.knockon, command, arguments.pipeline, *flags]
        result = subprocess.run(line, capture_output=True, text=True)
        if result.returncode != 0:
            raise UsageError(result.stderr.strip())
        return result.stdout

    run_command("validate")
    stages: Stages = tomllib.loads(run_command("show"))["stages"]
    if not {"log", "segments", "outliers"} <= stages.keys():
        raise UsageError('the pipeline needs stages called "log", "segments" and "outliers"')
    return stages


def is_csv_log(arguments: argparse.Namespace) -> bool:
    if arguments.format:
        return bool(arguments.format == "csv")
    return bool(arguments.log.lower().endswith((".csv", ".csv.gz")))


def build_csv_options(reader: Stage, arguments: argparse.Namespace) -> dict[str, str | bool]:
    """Returns the options with which Spark parses a CSV log as the stage `reader` would."""
    encoding = reader.get("encoding") or "UTF-8"
    if arguments.one_line_rows and re.match(r"utf-?(16|32)|ucs", encoding, re.IGNORECASE):
        raise UsageError(f"Spark cannot split {encoding} into lines; leave out --one-line-rows")
    delimiter = arguments.delimiter or reader.get("delimiter") or ","
    return {
        "header": True,
        "encoding": encoding,
        "sep": "\t" if delimiter in ("tab", r"\t") else delimiter,
        "escape": '"',
        # knockon drops blanks outside quotes, and encode_csv quotes every string.
        "ignoreLeadingWhiteSpace": True,
        "ignoreTrailingWhiteSpace": True,
        "multiLine": not arguments.one_line_rows,
        "mode": "FAILFAST",
        "enforceSchema": False,
    }


def read_log(spark: SparkSession, reader: Stage, arguments: argparse.Namespace) -> DataFrame:
    """CSV stays text, so that knockon reads its times and ids as it would from a file."""
    if is_csv_log(arguments):
        log = spark.read.csv(arguments.log, **build_csv_options(reader, arguments))
    else:
        log = spark.read.parquet(arguments.log)
    if arguments.case not in log.columns:
        raise UsageError(
            f'the log has no column "{arguments.case}"; it has {", ".join(log.columns)}'
        )
    nested = types.ArrayType | types.MapType | types.StructType | types.BinaryType
    omitted = [field.name for field in log.schema if isinstance(field.dataType, nested)]
    if omitted:
        print(f"omitted nested or binary columns: {', '.join(omitted)}", file=sys.stderr)
    return log.drop(*omitted)


def encode_csv(batches: Batches) -> Iterator[bytes]:
    for index, batch in enumerate(batches):
        buffer = pyarrow.BufferOutputStream()
        pyarrow.csv.write_csv(batch, buffer, pyarrow.csv.WriteOptions(include_header=index == 0))
        yield buffer.getvalue().to_pybytes()


def reject_undecoded_bytes(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Spark replaces a byte that is not UTF-8 with U+FFFD, which would merge distinct names."""
    for chunk in chunks:
        if "\ufffd".encode() in chunk:
            raise RuntimeError(
                "the log is not UTF-8; specify its encoding, such as --set "
                "log.encoding=windows-1252, or utf-8 if it contains the character U+FFFD"
            )
        yield chunk


def peek_batches(batches: Batches) -> Batches | None:
    """Returns the same batches, or None if there are none."""
    remainder = iter(batches)
    first = next(remainder, None)
    return None if first is None else chain([first], remainder)


def segment_cases(subpipeline: Subpipeline, assumes_utf8: bool, batches: Batches) -> Batches:
    """Yields a segment stream for each target partition. Only the first row has the summary."""
    if (events := peek_batches(batches)) is None:
        return
    origin = TaskContext.get().partitionId()
    with tempfile.TemporaryDirectory() as directory:
        chunks = reject_undecoded_bytes(encode_csv(events)) if assumes_utf8 else encode_csv(events)
        summary = subpipeline.run(chunks, Path(directory))
        for target in range(subpipeline.stages["parts"]["parts"]):
            stream = (Path(directory) / f"part-{target}.stream").read_bytes()
            row = {"target": target, "origin": origin, "stream": stream, "summary": summary}
            yield pyarrow.RecordBatch.from_pylist([row])
            summary = ""


def score_segments(subpipeline: Subpipeline, batches: Batches) -> Batches:
    if (segments := peek_batches(batches)) is None:
        return
    summaries: list[str] = []

    def read_streams(rows: Batches) -> Iterator[bytes]:
        for row in chain.from_iterable(batch.to_pylist() for batch in rows):
            summaries.append(row["summary"])
            yield row["stream"]

    with tempfile.TemporaryDirectory() as directory:
        subpipeline.run(read_streams(segments), Path(directory))
        stream = (Path(directory) / "outliers.stream").read_bytes()
        yield pyarrow.RecordBatch.from_pylist([{"stream": stream, "summary": "".join(summaries)}])


def find_outliers(
    log: DataFrame, cases: Subpipeline, segments: Subpipeline, assumes_utf8: bool
) -> list[Row]:
    partition_count = cases.stages["parts"]["parts"]
    # Ids that differ only in blanks share a partition. Events with equal times keep file order.
    column = cases.stages["log"]["case"].replace("`", "``")
    case_id = functions.trim(functions.col(f"`{column}`").cast("string"))
    outlier_rows: list[Row] = (
        log.withColumn(ROW_ORDER_COLUMN, functions.monotonically_increasing_id())
        .repartition(partition_count, case_id)
        .sortWithinPartitions(ROW_ORDER_COLUMN)
        .drop(ROW_ORDER_COLUMN)
        .mapInArrow(
            partial(segment_cases, cases, assumes_utf8),
            "target long, origin long, stream binary, summary string",
        )
        .repartition(partition_count, "target")
        .sortWithinPartitions("target", "origin")
        .mapInArrow(partial(score_segments, segments), "stream binary, summary string")
        .collect()
    )
    return outlier_rows


def merge_summaries(summaries: str) -> list[str]:
    """Returns the distinct indented lines of `summaries`, with their counters summed."""
    counters: Counter[str] = Counter()
    for line in re.findall(r"^    (.*)$", summaries, re.MULTILINE):
        message, count = re.findall(r"^(.*?)(?:: ([\d,]+))?$", line)[0]
        if message.startswith(UNMATCHED_PREFIX):
            continue
        counters[message] += int(count.replace(",", "") or 0)
    return [f"{message}: {count:,}" if count else message for message, count in counters.items()]


def check_filter_values(summaries: str, stages: Stages) -> None:
    """Raises UsageError for a filter value that matches no case in any partition."""
    partition_count = 0
    unmatched: Counter[tuple[str, str]] = Counter()
    for name, lines in re.findall(r"^(\S+) .*\n((?:    .*\n)*)", summaries, re.MULTILINE):
        partition_count += name == "parts"
        notes = set(re.findall(rf"^    ({UNMATCHED_PREFIX}.*)$", lines, re.MULTILINE))
        unmatched.update((name, note) for note in notes)
    for (name, note), count in unmatched.items():
        if count == partition_count and not stages[name].get("allow_unmatched"):
            raise UsageError(
                f'stage "{name}": {note}; correct the option, '
                f"or add --set {name}.allow_unmatched=true"
            )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Runs a knockon pipeline on Spark.")
    add = parser.add_argument
    add("pipeline", help="a .toml file, or a shipped pipeline's name")
    add("log", help="Parquet or CSV, at any path that Spark can read")
    add("--case", required=True, help="the column of case ids")
    add("-o", "--output", default="knockon-out", help="where results go, on the driver")
    add("--set", action="append", default=[], metavar="STAGE.OPTION=VALUE")
    add("--format", choices=["parquet", "csv"], help="default: csv for *.csv and *.csv.gz")
    add("--delimiter", help="of a CSV log (default: log.delimiter, or a comma)")
    add("--one-line-rows", action="store_true", help="no CSV field holds a line break: read faster")
    add("--partitions", type=int, default=64, help="at most 1,000 (default: 64)")
    add("--knockon", default="knockon", help="the program, at this path on every machine")
    return parser.parse_args()


def run_driver(arguments: argparse.Namespace) -> None:
    stages = read_pipeline(arguments)
    cases = Subpipeline(
        arguments.knockon, select_case_stages(stages, arguments.case, arguments.partitions)
    )
    segments = Subpipeline(arguments.knockon, select_segment_stages(stages))
    remainder = Subpipeline(arguments.knockon, select_driver_stages(stages))

    assumes_utf8 = is_csv_log(arguments) and not stages["log"].get("encoding")
    builder = (
        SparkSession.builder.appName("knockon")
        .config("spark.sql.session.timeZone", "UTC")
        # Spark 4 otherwise accepts only Unicode, ASCII and ISO-8859-1.
        .config("spark.sql.legacy.javaCharsets", "true")
    )
    with builder.getOrCreate() as spark:
        log = read_log(spark, stages["log"], arguments)
        outlier_rows = find_outliers(log, cases, segments, assumes_utf8)
    if not outlier_rows:
        raise RuntimeError(f"{arguments.log} has no rows")

    summaries = "".join(row.summary for row in outlier_rows)
    check_filter_values(summaries, stages)
    summary_lines = merge_summaries(summaries)
    if omitted := [name for name in stages if name not in cases.stages | remainder.stages]:
        summary_lines.append(f"omitted stages that need the whole log: {', '.join(omitted)}")
    summary = remainder.run((bytes(row.stream) for row in outlier_rows), Path(arguments.output))
    print(*summary_lines, summary, sep="\n", end="", file=sys.stderr)


if __name__ == "__main__":
    try:
        run_driver(parse_arguments())
    except UsageError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except (RuntimeError, PythonException) as error:
        sys.exit(str(error))
