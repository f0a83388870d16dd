"""Takes the measurements. The drivers take turns at each, so all see the same machine."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from .drivers import Driver, user_cache
from .results import Outcome, Results, Row
from .runner import Runner, parse

#: The first is a process's first program, and the others are its later ones.
COLD_BUILDS = [
    "saxpy", "matmul_tiled", "reduce_sum", "spmv_csr", "convolve_2d", "histogram", "black_scholes",
    "mandelbrot", "nbody", "sha256_search",
]
#: The runner's figure for the time from source to the first result.
FROM_SOURCE = 1
PROCESS_RUNS = 5
#: Modules of bench/applications.
APPLICATIONS = ["hashcat", "clblast", "darktable", "pyopencl_algorithms", "opencv"]


@dataclass
class Comparison:
    build: Path
    scratch: Path
    drivers: list[Driver]
    #: cruller-bench, with the options that all runs share.
    command: list[str]
    results: Results

    @contextmanager
    def runners(self, group: str, *options: str) -> Iterator[list[Runner]]:
        with ExitStack() as stack:
            runners = []
            for driver in self.drivers:
                binaries = ["--binaries", str(self.scratch)] if driver.name == "cruller" else []
                for variant in driver.variants(group):
                    runner = Runner([*self.command, *options, *binaries], variant, self.scratch)
                    stack.callback(runner.stop)
                    self.results.drivers.setdefault(driver.name, runner.description)
                    runners.append(runner)
            yield runners

    def record(self, group: str, name: str, runner: Runner, outcome: Outcome) -> None:
        self.results.rows.setdefault(name, Row(group)).record(runner.driver, outcome)

    def measure(self, group: str, names: list[str], rounds: int) -> None:
        """Runs some of the runner's own benchmarks."""
        with self.runners(group) as runners:
            for name in names * rounds:
                for runner in runners:
                    self.record(group, name, runner, runner.measure(name))
        for name in names:
            self.results.rows[name].vectorised = self.is_vectorised(self.scratch / f"{name}.bin")

    def is_vectorised(self, binary: Path) -> bool | None:
        if not binary.exists():
            return None
        command = [str(self.build / "bin/cruller"), "inspect", str(binary), "--json"]
        notes = json.loads(subprocess.check_output(command))
        if notes["target"]["architecture"] != "x86-64":
            return None
        kernels = notes["kernels"]
        return all(any(v["vectorised"] for v in kernel["versions"]) for kernel in kernels)

    def measure_cold_builds(self) -> None:
        with self.runners("builds", "--time", "0") as runners:
            for kernel in COLD_BUILDS:
                group = "first build" if kernel == COLD_BUILDS[0] else "later builds"
                for runner in runners:
                    outcome = runner.measure(kernel, FROM_SOURCE)
                    self.record(group, f"build_{kernel}", runner, outcome)

    def measure_process(self) -> None:
        """A whole process that runs one small kernel. The first run warms the cache."""
        with self.runners("process") as runners:
            for _ in range(1 + PROCESS_RUNS):
                for runner in runners:
                    start = time.perf_counter()
                    memory = runner.measure_alone("peak_memory")
                    elapsed = (time.perf_counter() - start) * 1e3
                    duration = Outcome(memory.status, elapsed, "ms", memory.reason)
                    self.record("process time", "process_time", runner, duration)
                    self.record("process memory", "peak_memory", runner, memory)

    def measure_applications(self) -> None:
        for application in APPLICATIONS:
            for driver in self.drivers:
                self.results.drivers.setdefault(driver.name, self.describe(driver))
                # The peers take minutes to build these kernels, and do not change between runs.
                kept = self.scratch if driver.name == "cruller" else user_cache()
                cache = kept / "applications" / driver.name
                cache.mkdir(parents=True, exist_ok=True)
                environment = driver.environment(cache) | driver.for_applications(cache)
                environment["PYTHONPATH"] = os.path.dirname(os.path.dirname(__file__))
                run = subprocess.run(["/usr/bin/python3", "-B", "-m", "applications", application],
                                     env=environment, capture_output=True, text=True)
                outcomes = {line.split()[0]: parse(line) for line in run.stdout.splitlines()}
                if run.returncode != 0:
                    outcomes[application] = Outcome("FAILED", reason=run.stderr[-400:])
                for name, outcome in outcomes.items():
                    row = self.results.rows.setdefault(name, Row("applications"))
                    row.record(driver.name, outcome)

    def describe(self, driver: Driver) -> str:
        runner = Runner(self.command, driver, self.scratch)
        runner.stop()
        return runner.description
