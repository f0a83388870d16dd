"""Times how soon `cruller debug` stops in a kernel of examples/heat.c. Both targets are 1 s."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

TARGET_SECONDS = 1.0
SIZE = 4096
#: Python's monotonic clock is the same in every process.
STAMP = "python import time; print('stamp', time.monotonic())"


def stamps(build: Path, cache: str, size: int, commands: list[str], item: str) -> list[float]:
    """When the debugger was started, and when it came to each STAMP."""
    command = [str(build / "bin/cruller"), "debug", "-nx", "-batch"]
    command += [word for line in commands for word in ("-ex", line)]
    start = time.monotonic()
    output = subprocess.run([*command, "--", str(build / "examples/heat"), str(size), "1"],
                            env={**os.environ, "CRULLER_CACHE_DIR": cache}, text=True, check=False,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    if f"[diffuse: work-item {item} " not in output:
        sys.exit(f"The debugger did not stop in work-item {item}:\n{output}")
    return [start, *map(float, re.findall(r"^stamp (.*)", output, re.MULTILINE))]


def first_breakpoint(build: Path, cache: str) -> float:
    start, stop = stamps(build, cache, 32, ["break diffuse", "run", STAMP], "0,0")
    return stop - start


def last_work_item(build: Path, cache: str) -> float:
    item = f"{SIZE - 1},{SIZE - 1}"
    commands = [f"cl break diffuse item {item}", "tbreak clEnqueueNDRangeKernel", "run", STAMP,
                "delete 2", "continue", STAMP]
    _, launch, stop = stamps(build, cache, SIZE, commands, item)
    return stop - launch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()

    missed = False
    for title, measure in (("from `cruller debug` to the first breakpoint", first_breakpoint),
                           (f"from the launch to the last of {SIZE**2:,} items", last_work_item)):
        times = []
        for _ in range(max(arguments.rounds, 1)):
            with TemporaryDirectory() as cold_cache:
                times.append(measure(arguments.build.resolve(), cold_cache))
        print(f"{statistics.median(times):.2f} s  {title}")
        missed |= statistics.median(times) >= TARGET_SECONDS
    sys.exit(missed)


if __name__ == "__main__":
    main()
