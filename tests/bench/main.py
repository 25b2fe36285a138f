"""./dev bench [NAME...]: calls `run_benchmark()` of each NAME_bench.py, by default of all."""

import argparse
import importlib
import os
import shutil
from pathlib import Path

from harness import OUTPUT_DIRECTORY


def get_processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    return names[0] if names else os.uname().machine


def main() -> None:
    files = sorted(Path(__file__).parent.glob("*_bench.py"))
    modules = {
        file.stem.removesuffix("_bench"): importlib.import_module(file.stem) for file in files
    }
    parser = argparse.ArgumentParser(prog="./dev bench")
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true", help="list the benchmarks")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in modules]:
        parser.error(f"there is no benchmark {unknown[0]}; there are {', '.join(modules)}")
    if arguments.list:
        for name, module in modules.items():
            print(f"{name:<12} {str(module.__doc__).splitlines()[0]}")
        return

    print(f"{len(os.sched_getaffinity(0))} cores of {get_processor_name()}")
    for name in arguments.names or modules:
        modules[name].run_benchmark()
        shutil.rmtree(OUTPUT_DIRECTORY, ignore_errors=True)


if __name__ == "__main__":
    main()
