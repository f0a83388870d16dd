"""Checks and times Cruller beside other OpenCL drivers. A ratio over 1 means Cruller is better."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import chart, drivers, report
from .measure import Comparison
from .results import Results, ratios

ROOT = Path(__file__).resolve().parents[2]
EVERYTHING = ["kernels", "sub-groups", "builds", "process", "launches", "transfers"]
APPLICATIONS = ["applications"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", default=["kernels"],
        help=f"a benchmark, with wildcards; one of {', '.join(EVERYTHING)}; all of these; "
        "or applications (default: kernels)")
    add("--drivers", type=lambda text: text.split(","), metavar="A,B",
        help=f"of {', '.join(drivers.NAMES)} (default: all that suit the device)")
    add("--device", choices=["cpu", "gpu"], default="cpu")
    add("--scale", type=int, choices=[1, 4, 16, 64], default=1,
        help="run this many times as many work-items, as a GPU needs")
    add("--rounds", type=int, default=1, help="repeat everything, and keep the best figures")
    add("--time", type=int, default=30, metavar="MS", help="how long to repeat each measurement")
    add("--thorough", action="store_true", help="check every element of each result")
    add("--scalar", nargs="*", metavar="NAME", help="fail if any other kernel is not vectorised")
    add("--save", type=Path, metavar="FILE", help="write the figures as JSON")
    add("--reuse", type=Path, metavar="FILE", help="take the peers' figures from a saved run")
    add("--publish", action="store_true", help="rewrite the figures in docs/performance.md")
    add("--build", type=Path, default=ROOT / "build", metavar="FOLDER")
    arguments = parser.parse_args()

    peers = ["nvidia"] if arguments.device == "gpu" else ["intel", "pocl"]
    arguments.drivers = arguments.drivers or ["cruller", *([] if arguments.reuse else peers)]
    if unknown := set(arguments.drivers) - set(drivers.NAMES):
        parser.error(f"unknown driver: {', '.join(unknown)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if "all" in arguments.names:
        arguments.names = EVERYTHING
    if arguments.publish and (arguments.reuse or arguments.names not in (EVERYTHING, APPLICATIONS)):
        parser.error("--publish needs a fresh run of 'all' or of 'applications'")
    return arguments


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", cpuinfo := Path("/proc/cpuinfo").read_text())
    vectors = "AVX-512" if "avx512vl" in cpuinfo else "AVX2" if "avx2" in cpuinfo else "SSE"
    return f"{model[1] if model else 'x86-64'}, {len(os.sched_getaffinity(0))} cores, {vectors}"


def measure(arguments: argparse.Namespace, scratch: Path) -> Results:
    build = arguments.build.resolve()
    command = [str(build / "bin/cruller-bench"), "--kernels", str(ROOT / "kernels")]
    for option in "device", "scale", "time":
        command += [f"--{option}", str(getattr(arguments, option))]
    command += ["--thorough"] if arguments.thorough else []
    found = [drivers.find(name, build, scratch) for name in dict.fromkeys(arguments.drivers)]
    results = Results(describe_machine(), arguments.scale)
    comparison = Comparison(build, scratch, found, command, results)

    if names := [n for n in arguments.names if n not in ("builds", "process", *APPLICATIONS)]:
        listing = subprocess.check_output([*command, "--list", *names], text=True)
        groups = dict(map(str.split, listing.splitlines()))
        for group in dict.fromkeys(groups.values()):
            members = [name for name in groups if groups[name] == group]
            comparison.measure(group, members, arguments.rounds)
    for _ in range(arguments.rounds):
        if "builds" in arguments.names:
            comparison.measure_cold_builds()
        if "process" in arguments.names:
            comparison.measure_process()
        if "applications" in arguments.names:
            comparison.measure_applications()
    return results


def publish(results: Results, section: str) -> None:
    """Replaces what lies between this section's pair of markers in the manual."""
    if not ratios(results.rows, results.peers()):
        sys.exit("--publish needs figures from Cruller and a peer")
    page, picture = ROOT / "docs/performance.md", f"performance-{section}.svg"
    marker = f"<!-- {section} figures -->"
    before, _, after = page.read_text().split(marker)
    page.write_text(f"{before}{marker}\n{report.for_manual(results, picture)}\n{marker}{after}")
    if "kernels" in results.groups():
        page.with_name(picture).write_text(chart.draw(results))


def main() -> None:
    arguments = parse_arguments()
    saved = Results.load(arguments.reuse) if arguments.reuse else None
    if saved and saved.scale != arguments.scale:
        sys.exit(f"{arguments.reuse} was measured at scale {saved.scale}")
    with TemporaryDirectory(prefix="cruller-bench-") as scratch:
        results = measure(arguments, Path(scratch))
    if saved:
        results.adopt_peers(saved)
    print(report.for_terminal(results))
    if arguments.save:
        results.save(arguments.save)

    if any(driver == "cruller" for _, driver, _ in results.failures()):
        sys.exit(1)
    kernels = results.groups().get("kernels", {})
    expected = kernels if arguments.scalar is None else arguments.scalar
    scalar = [name for name, row in kernels.items() if not (row.vectorised or name in expected)]
    if scalar:
        sys.exit(f"not vectorised: {', '.join(scalar)}")
    if arguments.publish:
        publish(results, "application" if arguments.names == APPLICATIONS else arguments.device)


try:
    main()
except (OSError, ValueError, subprocess.CalledProcessError) as error:
    sys.exit(f"scripts/bench: {error}")
