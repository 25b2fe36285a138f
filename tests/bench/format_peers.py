"""The parts of the formats benchmark that need Polars or DuckDB, run by their own Python.

    format_peers.py xlsx CSV FILE        saves the log CSV as the workbook FILE
    format_peers.py polars|duckdb FILE   loads FILE and prints its number of rows

The peers neither group nor sort the events, which is less work than knockon does.
"""

import importlib
import sys


def write_workbook(source: str, destination: str) -> None:
    pl = importlib.import_module("polars")
    frame = pl.read_csv(source, try_parse_dates=True)
    frame.with_columns(pl.col(pl.Datetime("us", "UTC")).dt.replace_time_zone(None)).write_excel(
        destination
    )


def count_polars_rows(path: str) -> int:
    pl = importlib.import_module("polars")
    if path.endswith(".xlsx"):
        return len(pl.read_excel(path))
    if path.endswith(".json"):
        return len(pl.read_json(path))
    return len(pl.read_csv(path, try_parse_dates=True))


def count_duckdb_rows(path: str) -> int:
    duckdb = importlib.import_module("duckdb")
    duckdb.sql("SET enable_progress_bar = false")
    reader = "read_json" if path.endswith(".json") else "read_csv"
    duckdb.execute(f"CREATE TABLE log AS FROM {reader}($path)", {"path": path})
    return int(duckdb.execute("SELECT count(*) FROM log").fetchone()[0])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["xlsx", csv_file, file]:
            write_workbook(csv_file, file)
        case ["polars", file]:
            print(count_polars_rows(file))
        case ["duckdb", file]:
            print(count_duckdb_rows(file))
        case _:
            sys.exit(__doc__)
