"""The parts of the CSV and Parquet benchmarks that need Polars or DuckDB, run by their own Python.

    csv_peers.py write FILE ROWS FORM       a log of about ROWS events; FORM is one of FORMS
    csv_peers.py polars|duckdb FILE FORM    prints the number of outliers; FORM may be "parquet"
    csv_peers.py convert polars|duckdb CSV PARQUET

The peers score against whole-log statistics, which is less work than knockon's running ones,
and build neither cascades nor patterns.
"""

import importlib
import sys

FORMS = ("interleaved", "shuffled", "day_first", "local", "wide")

ACTIVITIES = """['Create order', 'Check credit', 'Approve order', 'Request quote, external',
    'Pick, pack and ship', 'Send invoice', 'Receive payment', 'Send reminder', 'Change price',
    'Declaration APPROVED by SUPERVISOR', 'Set to "on hold"', 'Close', 'Record goods receipt',
    'Clear invoice', 'Remove payment block', 'Archive', 'Contact customer', 'Escalate',
    'Review documents', 'Confirm delivery date']"""

# Cases of 6 to 14 events start over three years; segment durations average 5.6 hours.
EVENTS_QUERY = """
    SELECT c, step,
        {activities}[1 + (step + hash(c, step, 1) % 7)::INT] AS activity,
        TIMESTAMP '2021-01-01' + to_seconds(c * 94608000 // {cases} + (sum(
            1 - 20000 * ln((1 + hash(c, step, 2) % 1000000) / 1e6)
        ) OVER (PARTITION BY c ORDER BY step))::BIGINT) AS event_time
    FROM range({cases}) cases(c), range(14) steps(step) WHERE step < 6 + hash(c) % 9"""

ZONE = "Europe/Berlin"
TIME_PATTERNS = {"day_first": "%d/%m/%Y %H:%M:%S", "local": "%Y-%m-%d %H:%M:%S"}


def write_log(path: str, row_count: int, form: str) -> None:
    extras = [
        f"hash(c, step, {n}) % 1000" if n % 2 else f"'k' || hash(c, {n}) % 50"
        for n in range(34 if form == "wide" else 0)
    ]
    extra_columns = "".join(f", {value} AS extra_{n}" for n, value in enumerate(extras))
    pattern = TIME_PATTERNS.get(form, "%Y-%m-%dT%H:%M:%S.%gZ")
    order = "hash(c, step, 5)" if form == "shuffled" else "event_time, c"
    duckdb = importlib.import_module("duckdb")
    duckdb.sql("SET enable_progress_bar = false")
    duckdb.execute(
        f"""COPY (
            SELECT 'order-' || (1000000 + c) AS case_id, activity,
                strftime(event_time, '{pattern}') AS timestamp,
                'clerk ' || hash(c, step, 3) % 200 AS resource,
                hash(c) % 100000 / 100 AS amount,
                ['web', 'EDI', 'a, b', NULL][1 + (hash(c, 4) % 4)::INT] AS channel
                {extra_columns}
            FROM ({EVENTS_QUERY.format(activities=ACTIVITIES, cases=row_count // 10)})
            ORDER BY {order}
        ) TO $path (FORMAT csv, HEADER, COMPRESSION none)""",
        {"path": path},
    )


def count_polars_outliers(path: str, form: str) -> int:
    pl = importlib.import_module("polars")
    col = pl.col
    types = {"activity": pl.Categorical, "timestamp": pl.Datetime("us", "UTC")}
    event_time = col("timestamp")
    if form in TIME_PATTERNS:
        types["timestamp"] = pl.String
        event_time = event_time.str.to_datetime(TIME_PATTERNS[form], time_unit="us")
    if form == "local":
        event_time = event_time.dt.replace_time_zone(
            ZONE, ambiguous="earliest", non_existent="null"
        )
    segment = ["from", "activity"]
    if form == "parquet":
        events = pl.scan_parquet(path).with_columns(col("activity").cast(pl.Categorical))
    else:
        events = pl.scan_csv(path, schema_overrides=types)
    outliers = (
        events.select("case_id", "activity", event_time)
        .sort("case_id", "timestamp")
        .with_columns(
            col("activity").shift().alias("from"),
            col("timestamp").diff().dt.total_microseconds().alias("duration"),
        )
        .filter(col("case_id") == col("case_id").shift())
        .filter(
            col("duration") - col("duration").mean().over(segment)
            > 5 * col("duration").std(ddof=0).over(segment)
        )
    )
    return len(outliers.collect())


def count_duckdb_outliers(path: str, form: str) -> int:
    duckdb = importlib.import_module("duckdb")
    duckdb.sql("SET enable_progress_bar = false")
    pattern = f", timestampformat = '{TIME_PATTERNS[form]}'" if form in TIME_PATTERNS else ""
    event_time = f"timestamp AT TIME ZONE '{ZONE}'" if form == "local" else "timestamp"
    reader = "read_parquet" if form == "parquet" else "read_csv"
    query = f"""
        WITH events AS (
            SELECT case_id, activity, epoch_us({event_time}) AS event_time
            FROM {reader}($path{pattern})
        ), segments AS MATERIALIZED (
            SELECT case_id, lag(activity) OVER w AS source, activity,
                event_time - lag(event_time) OVER w AS duration
            FROM events WINDOW w AS (PARTITION BY case_id ORDER BY event_time)
        ), baselines AS (
            SELECT source, activity, avg(duration) AS mean, stddev_pop(duration) AS deviation
            FROM segments GROUP BY ALL
        )
        SELECT * FROM segments JOIN baselines USING (source, activity)
        WHERE duration - mean > 5 * deviation"""
    return len(duckdb.execute(query, {"path": path}).fetchall())


def convert_to_parquet(peer: str, source: str, target: str) -> None:
    module = importlib.import_module(peer)
    if peer == "polars":
        module.scan_csv(source, try_parse_dates=True).sink_parquet(target, compression="snappy")
    else:
        module.read_csv(source).write_parquet(target)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", file, count, selected_form] if selected_form in FORMS:
            write_log(file, int(count), selected_form)
        case ["polars", file, selected_form]:
            print(count_polars_outliers(file, selected_form))
        case ["duckdb", file, selected_form]:
            print(count_duckdb_outliers(file, selected_form))
        case ["convert", ("polars" | "duckdb") as peer_name, file, output]:
            convert_to_parquet(peer_name, file, output)
        case _:
            sys.exit(__doc__)
