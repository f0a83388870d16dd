"""Times kernels under `cruller check` and under Oclgrind, on the same small inputs.

The targets are a geometric mean of 200 times Oclgrind's speed, and at most 10 times the buffers in
memory. Needs Debian's oclgrind and python3-pyopencl.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyopencl as cl

ROOT = Path(__file__).resolve().parents[1]
OCLGRIND = ["oclgrind", "--data-races", "--uninitialized"]
TARGET_SPEEDUP = 200
TARGET_MEMORY = 10
LARGE_BYTES = 256 << 20

Launch = tuple[tuple[int, ...], tuple[int, ...], list[Any]]


class Device:
    def __init__(self) -> None:
        self.context = cl.Context(cl.get_platforms()[0].get_devices())
        self.queue = cl.CommandQueue(self.context)

    def floats(self, count: int) -> Any:
        data = np.random.default_rng(count).random(count, np.float32) + np.float32(0.5)
        return cl.Buffer(self.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)

    def output(self, count: int) -> Any:
        return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, 4 * count)

    def time(self, name: str, launch: Launch, rounds: int) -> float:
        """The median of the launches, without the build."""
        source = (ROOT / "kernels" / f"{name}.cl").read_text()
        kernel = cl.Kernel(cl.Program(self.context, source).build(cache_dir=False), name)
        size, group, values = launch
        types: dict[type, Any] = {int: np.int32, float: np.float32}
        kernel.set_args(*(types[type(v)](v) if type(v) in types else v for v in values))
        times = []
        for _ in range(rounds):
            start = time.perf_counter()
            cl.enqueue_nd_range_kernel(self.queue, kernel, size, group).wait()
            times.append(time.perf_counter() - start)
        return statistics.median(times)


def time_kernels(rounds: int, only: str | None) -> dict[str, float]:
    device = Device()
    floats, output = device.floats, device.output
    n, side, tile = 1 << 14, 128, (16, 16)
    product: Launch = ((64, 64), tile, [64, 64, 64, floats(4096), floats(4096), output(4096)])
    launches: dict[str, Launch] = {
        "black_scholes": ((n,), (256,), [output(n), output(n), *map(floats, [n] * 3), 0.02, 0.3]),
        "histogram": ((2048,), (256,), [floats(n), floats(256), 4 * n]),
        "jacobi_2d": ((side, side), tile, [floats(n), output(n), side]),
        "mandelbrot": ((64, 64), tile, [output(4096), -2.0, -1.5, 3 / 64, 128]),
        "matmul_naive": product,
        "matmul_tiled": product,
        "nbody": ((256,), (64,), [floats(1024), output(1024), cl.LocalMemory(1024), 256, 0.01]),
        "reduce_sum": ((n,), (256,), [floats(n), output(n // 256), cl.LocalMemory(1024), n]),
        "saxpy": ((n,), (256,), [2.0, floats(n), floats(n), n]),
        "transpose_tiled": ((side, side), tile, [output(n), floats(n), side, side]),
    }
    return {name: device.time(name, launch, rounds) for name, launch in launches.items()
            if only in (None, name)}


def measure_memory() -> float:
    """The process's peak, in sizes of a buffer that all groups read and write."""
    device = Device()
    data, count = device.output(LARGE_BYTES // 4), LARGE_BYTES // 4
    cl.enqueue_fill_buffer(device.queue, data, np.float32(1), 0, LARGE_BYTES)
    device.time("saxpy", ((count,), (256,), [2.0, data, data, count]), 1)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / LARGE_BYTES


def under(tool: list[str], *words: str) -> Any:
    return json.loads(subprocess.check_output([*tool, sys.executable, __file__, *words]))


def compare_speed(cruller: list[str]) -> bool:
    ratios = []
    print("| kernel | Cruller, ms | Oclgrind, ms | ratio |\n| --- | --: | --: | --: |")
    for name, ours in under(cruller, "--child-rounds=5").items():
        try:
            theirs = under(OCLGRIND, "--child-rounds=1", f"--kernel={name}")[name]
        except subprocess.CalledProcessError:
            print(f"| {name} | {ours * 1e3:.2f} | crashes | |")
            continue
        ratios.append(theirs / ours)
        print(f"| {name} | {ours * 1e3:.2f} | {theirs * 1e3:.0f} | {ratios[-1]:.0f} |")
    print(f"| geometric mean | | | {statistics.geometric_mean(ratios):.0f} |")
    return statistics.geometric_mean(ratios) >= TARGET_SPEEDUP


def check_memory(cruller: list[str]) -> bool:
    ratio: float = under(cruller, "--child-rounds=1", "--only=memory")
    print(f"Peak memory is {ratio:.1f} times a buffer of {LARGE_BYTES >> 20} MiB.")
    return ratio <= TARGET_MEMORY


def list_findings() -> None:
    """What Oclgrind makes of the suite in utests/checker, which Cruller's tests run."""
    suite = ROOT / "utests/checker"
    for file in suite / "bugs.cl", suite / "tricky.cl":
        outcomes: dict[str, list[str]] = {"reports": [], "is silent": [], "fails": []}
        for name in re.findall(r"^kernel void (\w+)", file.read_text(), re.MULTILINE):
            run = subprocess.run([*OCLGRIND, sys.executable, str(suite / "launch.py"), str(file),
                                  name], capture_output=True, check=False)
            silence = "fails" if run.returncode else "is silent"
            outcomes["reports" if b"Kernel:" in run.stderr else silence].append(name)
        for outcome, names in outcomes.items():
            print(f"{file.name}: Oclgrind {outcome} on {len(names)}:", *names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--only", choices=["speed", "memory", "findings"])
    parser.add_argument("--child-rounds", type=int, help=argparse.SUPPRESS)
    parser.add_argument("--kernel", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child_rounds:
        print(json.dumps(measure_memory() if arguments.only == "memory"
                         else time_kernels(arguments.child_rounds, arguments.kernel)))
        return

    cruller = [str(arguments.build / "bin/cruller"), "check", "--"]
    met = True
    if arguments.only in (None, "speed"):
        met &= compare_speed(cruller)
    if arguments.only in (None, "memory"):
        met &= check_memory(cruller)
    if arguments.only in (None, "findings"):
        list_findings()
    sys.exit(not met)


if __name__ == "__main__":
    main()
