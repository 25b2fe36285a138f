"""./dev spark: the driver on two executor processes gives the results of a local run."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import pyarrow.csv
import pyarrow.parquet

ROOT = Path(__file__).resolve().parents[3]
KNOCKON = ROOT / "build" / "bin" / "knockon"
DRIVER = ROOT / "pipelines" / "spark" / "knockon_spark.py"
CASE = "case:concept:name"

# Wraps knockon. On the first run of the segment subpipeline, it kills its parent executor.
FAULT_INJECTOR = """#!/bin/bash
if [[ $1 == run ]] && grep -q stream_sink "$2" && mkdir {marker} 2>/dev/null; then
    process=$$
    while ((process > 1)); do
        if grep -qa CoarseGrainedExecutorBackend /proc/$process/cmdline; then
            kill -KILL $process && touch {marker}/killed
            break
        fi
        process=$(awk '/^PPid/ {{ print $2 }}' /proc/$process/status)
    done
fi
exec {knockon} "$@"
"""


class ClusterTest(unittest.TestCase):
    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.run_knockon("run", "simulate", "-o", ".", "--set", "log.waits=normal")

    def run_knockon(self, *arguments: str) -> None:
        subprocess.run([KNOCKON, *arguments, "-q"], cwd=self.directory, check=True)

    def submit_job(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        cluster = ["--master", "local-cluster[2,1,1024]", "--conf", "spark.ui.enabled=false"]
        driver = [str(DRIVER), "--partitions", "5", "--knockon", str(KNOCKON)]
        return subprocess.run(
            ["spark-submit", *cluster, *driver, "--case", CASE, "-o", "cluster", *arguments],
            cwd=self.directory,
            env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_HOSTNAME": "localhost"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def read_rows(self, name: str) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = json.loads((self.directory / name).read_text())
        return rows

    def check_equals_local_run(self, *flags: str) -> None:
        whole_log = ("--set", "outliers.baseline=whole_log")
        self.run_knockon(
            "run", "perrcas", "log.csv", "-o", "local", "--no-pictures", *whole_log, *flags
        )
        self.assertGreater(len(self.read_rows("local/patterns.json")), 0)
        self.assertEqual(
            self.read_rows("cluster/patterns.json"), self.read_rows("local/patterns.json")
        )

        def read_outliers(directory: str) -> list[tuple[str, ...]]:
            rows = self.read_rows(f"{directory}/outliers.json")
            return sorted((row["case"], row["from"], row["to"], row["start"]) for row in rows)

        self.assertEqual(read_outliers("cluster"), read_outliers("local"))

    def test_parquet_with_a_rule_that_needs_a_column(self) -> None:
        table = pyarrow.csv.read_csv(self.directory / "log.csv")
        pyarrow.parquet.write_table(table, self.directory / "log.parquet", coerce_timestamps="us")
        rule = ("--set", "cascades.rule.type=shared_resource")
        run = self.submit_job("perrcas", "log.parquet", *rule)
        self.assertEqual(run.returncode, 0, run.stdout[-5000:])
        self.check_equals_local_run(*rule)

    def test_csv_while_an_executor_is_killed(self) -> None:
        fault_injector = self.directory / "fault_injector"
        fault_injector.write_text(
            FAULT_INJECTOR.format(marker=self.directory / "marker", knockon=KNOCKON)
        )
        fault_injector.chmod(0o755)
        run = self.submit_job("perrcas", "log.csv", "--knockon", fault_injector)
        self.assertEqual(run.returncode, 0, run.stdout[-5000:])
        self.assertTrue((self.directory / "marker" / "killed").exists())
        self.assertIn("Lost executor", run.stdout)
        self.check_equals_local_run()

    def test_a_stage_that_needs_the_whole_log_is_rejected(self) -> None:
        run = self.submit_job("clean_perrcas", "log.csv")
        self.assertEqual(run.returncode, 2)
        self.assertIn('stage "clean" needs the whole log', run.stdout)


if __name__ == "__main__":
    unittest.main()
