"""driver_test.py KNOCKON: tests the parts of the Spark driver that need no Spark."""

import argparse
import importlib
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from unittest import mock

KNOCKON = sys.argv.pop(1)

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "pipelines" / "spark"))
for module in ("pyarrow", "pyarrow.csv", "pyspark", "pyspark.errors", "pyspark.sql"):
    sys.modules[module] = mock.MagicMock()
driver = importlib.import_module("knockon_spark")


def make_arguments(*settings: str, one_line_rows: bool = False) -> argparse.Namespace:
    flags = [f"--set={setting}" for setting in settings] + ["--one-line-rows"] * one_line_rows
    command = ["driver", "perrcas", "log.csv", "--case", "case", "--knockon", KNOCKON, *flags]
    with mock.patch.object(sys, "argv", command):
        arguments: argparse.Namespace = driver.parse_arguments()
    return arguments


def get_csv_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """Returns the options that the driver passes to Spark's CSV reader."""
    spark = mock.MagicMock()
    spark.read.csv.return_value.columns = ["case"]
    driver.read_log(spark, driver.read_pipeline(arguments)["log"], arguments)
    return dict(spark.read.csv.call_args.kwargs)


class DriverTest(unittest.TestCase):
    def test_spark_reads_with_the_encoding_and_delimiter_of_the_pipeline(self) -> None:
        options = get_csv_options(make_arguments("log.encoding=windows-1252", "log.delimiter=tab"))
        self.assertEqual((options["encoding"], options["sep"]), ("windows-1252", "\t"))

    def test_blanks_outside_quotes_are_dropped(self) -> None:
        options = get_csv_options(make_arguments())
        self.assertEqual((options["encoding"], options["sep"]), ("UTF-8", ","))
        self.assertIs(options["ignoreLeadingWhiteSpace"], True)
        self.assertIs(options["ignoreTrailingWhiteSpace"], True)

    def test_utf16_cannot_be_split_into_lines(self) -> None:
        with self.assertRaisesRegex(driver.UsageError, "leave out --one-line-rows"):
            get_csv_options(make_arguments("log.encoding=utf-16", one_line_rows=True))

    def test_bytes_that_spark_could_not_decode_are_an_error(self) -> None:
        valid = "Prüfung".encode()
        self.assertEqual(list(driver.reject_undecoded_bytes([valid])), [valid])
        replaced = "Prüfung".encode("cp1252").decode(errors="replace").encode()
        with self.assertRaisesRegex(RuntimeError, "log.encoding"):
            list(driver.reject_undecoded_bytes([valid, replaced]))

    def test_filter_values_are_checked_over_all_partitions(self) -> None:
        def run_partitions(values: str) -> list[str]:
            options = ["type=case_filter", "inputs=log", f"with.activity={values}"]
            settings = [f"some.{option}" for option in options]
            stages = driver.read_pipeline(make_arguments(*settings, "segments.inputs=some"))
            subpipeline = driver.Subpipeline(KNOCKON, driver.select_case_stages(stages, "case", 2))
            summaries = ""
            for activity in "ABC":
                rows = f"case,activity,time\n{activity},{activity},2024-01-01\n"
                with tempfile.TemporaryDirectory() as directory:
                    summaries += subpipeline.run([rows.encode()], Path(directory))
            driver.check_filter_values(summaries, stages)
            return list(driver.merge_summaries(summaries))

        lines = run_partitions('["A", "B"]')
        self.assertIn("cases removed: 1", lines)
        self.assertNotIn("no case", "".join(lines))
        with self.assertRaisesRegex(driver.UsageError, 'no case has "Z"'):
            run_partitions('["A", "Z"]')


if __name__ == "__main__":
    unittest.main()
