"""An external rule: its compile time, and its speed against the built-in one."""

import subprocess

from harness import (
    OUTPUT_DIRECTORY,
    ROOT,
    begin_table,
    compare_with_peers,
    make_command,
    make_set_flags,
)
from inputs import simulate_log

# Builds the built-in rule under another name, as any author would.
PROJECT = """
cmake_minimum_required(VERSION 4.4)
project(outside CXX)
find_package(knockon REQUIRED)
knockon_add_plugin(outside outside.cpp)
"""
ENTRY_POINT = 'KNOCKON_PLUGIN("outside", knockon::rules::make_shared_activity())\n'


def run_benchmark() -> None:
    directory = OUTPUT_DIRECTORY.with_name("bench-plugin")
    directory.mkdir(parents=True, exist_ok=True)
    source = (ROOT / "plugins/correlation/rules/shared_activity.cpp").read_text()
    (directory / "outside.cpp").write_text(
        source.replace('"shared_activity"', '"outside"') + ENTRY_POINT
    )
    (directory / "CMakeLists.txt").write_text(PROJECT)
    build_directory = str(directory / "build")
    for cmake_arguments in (
        ["-S", str(directory), "-B", build_directory, f"-DCMAKE_PREFIX_PATH={ROOT / 'build'}"],
        ["--build", build_directory],
    ):
        subprocess.run(["cmake", *cmake_arguments], check=True, stdout=subprocess.DEVNULL)

    begin_table("Plugins")
    build = ["c++", "-std=c++20", "-O2", "-shared", "-fPIC", "-o", str(directory / "timed.so")]
    (directory / "plain.cpp").write_text("#include <chrono>\n#include <functional>\n")
    compare_with_peers(
        "Compile the example rule",
        [*build, f"-I{ROOT / 'sdk/include'}", ROOT / "sdk/examples/same_team.cpp"],
        {"`<chrono>` and `<functional>` alone": [*build, directory / "plain.cpp"]},
    )

    # A low threshold makes many outliers, so that the rule is called often.
    perrcas_command = make_command(
        "run",
        "perrcas",
        simulate_log(1_000_000),
        "--no-pictures",
        *make_set_flags(outliers__threshold=0.5),
        "--plugin-dir",
        build_directory,
    )
    compare_with_peers(
        "perrcas on 1M events, `shared_activity` built outside",
        [*perrcas_command, *make_set_flags(cascades__rule__type="outside")],
        {"the built-in one": perrcas_command},
    )
