"""Talks to cruller-bench."""

import select
import subprocess
import sys
from pathlib import Path
from tempfile import mkdtemp

from .drivers import Driver
from .results import Outcome

#: A benchmark that takes this many seconds has hung.
PATIENCE = 120


def parse(line: str, figure: int = 0) -> Outcome:
    """Reads one of the figures from a line of the runner's report."""
    _, status, rest = line.split(maxsplit=2)
    if status != "ok":
        return Outcome(status, reason=rest.strip())
    value, unit = rest.split()[2 * figure:][:2]
    return Outcome(status, float(value), unit)


class Runner:
    """cruller-bench on one driver, with a program cache that starts empty.

    Its process stays between benchmarks, so that drivers can take turns at short intervals.
    """

    def __init__(self, command: list[str], driver: Driver, scratch: Path):
        self.driver = driver.name
        self.command = [*command, "--platform", driver.platform]
        self.environment = driver.environment(Path(mkdtemp(dir=scratch)))
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            [*self.command, "--stdin"],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.description = self.read_line().strip()
        if not self.description:
            self.stop()
            sys.exit(f"cannot start the driver '{self.driver}'")

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()

    def read_line(self) -> str:
        """Empty if the process has died or hung."""
        assert self.process.stdout
        ready, _, _ = select.select([self.process.stdout], [], [], PATIENCE)
        return str(self.process.stdout.readline()) if ready else ""

    def measure(self, name: str, figure: int = 0) -> Outcome:
        print(name, file=self.process.stdin, flush=True)
        if line := self.read_line():
            return parse(line, figure)
        self.stop()
        reason = f"the process crashed or hung (status {self.process.returncode})"
        self.start()
        return Outcome("FAILED", reason=reason)

    def measure_alone(self, name: str) -> Outcome:
        """The same in a process of its own."""
        process = subprocess.run(
            [*self.command, name], env=self.environment, stdout=subprocess.PIPE, text=True
        )
        if process.returncode != 0:
            return Outcome("FAILED", reason=f"the process ended with status {process.returncode}")
        return parse(process.stdout.splitlines()[-1])
