"""Takes the measurements. The drivers take turns at each, so all see the same machine."""

import json
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

from .drivers import Driver
from .results import Outcome, Results, Row
from .runner import Runner

#: The first is a process's first program, and the others are its later ones.
COLD_BUILDS = [
    "saxpy", "matmul_tiled", "reduce_sum", "spmv_csr", "convolve_2d", "histogram", "black_scholes",
    "mandelbrot", "nbody", "sha256_search",
]
#: The runner's figure for the time from source to the first result.
FROM_SOURCE = 1
PROCESS_RUNS = 5


@dataclass
class Comparison:
    build: Path
    scratch: Path
    drivers: list[Driver]
    #: cruller-bench, with the options that all runs share.
    command: list[str]
    results: Results

    @contextmanager
    def runners(self, *options: str) -> Iterator[dict[str, Runner]]:
        with ExitStack() as stack:
            runners = {}
            for driver in self.drivers:
                binaries = ["--binaries", str(self.scratch)] if driver.name == "cruller" else []
                runner = Runner([*self.command, *options, *binaries], driver, self.scratch)
                stack.callback(runner.stop)
                self.results.drivers[driver.name] = runner.description
                runners[driver.name] = runner
            yield runners

    def record(self, group: str, name: str, driver: str, outcome: Outcome) -> None:
        self.results.rows.setdefault(name, Row(group)).record(driver, outcome)

    def measure(self, groups: dict[str, str], rounds: int) -> None:
        """Runs the runner's own benchmarks, given with the group of each."""
        with self.runners() as runners:
            for name in list(groups) * rounds:
                for driver, runner in runners.items():
                    self.record(groups[name], name, driver, runner.measure(name))
        for name in groups:
            self.results.rows[name].vectorised = self.is_vectorised(self.scratch / f"{name}.bin")

    def is_vectorised(self, binary: Path) -> bool | None:
        if not binary.exists():
            return None
        command = [str(self.build / "bin/cruller"), "inspect", str(binary), "--json"]
        kernels = json.loads(subprocess.check_output(command))["kernels"]
        return all(any(v["vectorised"] for v in kernel["versions"]) for kernel in kernels)

    def measure_cold_builds(self) -> None:
        with self.runners("--time", "0") as runners:
            for kernel in COLD_BUILDS:
                group = "first build" if kernel == COLD_BUILDS[0] else "later builds"
                for driver, runner in runners.items():
                    outcome = runner.measure(kernel, FROM_SOURCE)
                    self.record(group, f"build_{kernel}", driver, outcome)

    def measure_process(self) -> None:
        """A whole process that runs one small kernel. The first run warms the cache."""
        with self.runners() as runners:
            for _ in range(1 + PROCESS_RUNS):
                for driver, runner in runners.items():
                    start = time.perf_counter()
                    memory = runner.measure_alone("peak_memory")
                    elapsed = (time.perf_counter() - start) * 1e3
                    duration = Outcome(memory.status, elapsed, "ms", memory.reason)
                    self.record("process time", "process_time", driver, duration)
                    self.record("process memory", "peak_memory", driver, memory)
