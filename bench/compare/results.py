"""The figures of one comparison, the ratios between them, and their file format."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import Iterable


@dataclass
class Outcome:
    #: "ok", "skipped" or "FAILED".
    status: str
    #: Less is better.
    value: float = 0
    unit: str = ""
    reason: str = ""


@dataclass
class Row:
    group: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    #: Whether Cruller vectorised the kernel, where that is known.
    vectorised: bool | None = None

    def record(self, driver: str, outcome: Outcome) -> None:
        """Keeps the best of several rounds, and any failure."""
        outcomes = [outcome, self.outcomes.get(driver, outcome)]
        self.outcomes[driver] = min(outcomes, key=lambda o: (o.status != "FAILED", o.value))

    def value(self, driver: str) -> float | None:
        outcome = self.outcomes.get(driver)
        return outcome.value if outcome and outcome.status == "ok" else None

    def ratio(self, peers: Iterable[str]) -> float | None:
        """How many times better Cruller is than the best of these peers."""
        ours = self.value("cruller")
        theirs = [value for peer in peers if (value := self.value(peer))]
        return min(theirs) / ours if ours and theirs else None


@dataclass
class Results:
    machine: str
    scale: int
    #: Each driver's description of itself.
    drivers: dict[str, str] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)

    def peers(self) -> list[str]:
        return [driver for driver in self.drivers if driver != "cruller"]

    def groups(self) -> dict[str, dict[str, Row]]:
        groups: dict[str, dict[str, Row]] = {}
        for name, row in self.rows.items():
            groups.setdefault(row.group, {})[name] = row
        return groups

    def failures(self) -> list[tuple[str, str, str]]:
        """The benchmark, the driver and the reason of each."""
        return [
            (name, driver, outcome.reason)
            for name, row in self.rows.items()
            for driver, outcome in row.outcomes.items()
            if outcome.status == "FAILED"
        ]

    def adopt_peers(self, saved: "Results") -> None:
        for peer in saved.peers():
            if peer in self.drivers:
                continue
            self.drivers[peer] = saved.drivers[peer] + " (saved figures)"
            for name in self.rows.keys() & saved.rows.keys():
                if outcome := saved.rows[name].outcomes.get(peer):
                    self.rows[name].record(peer, outcome)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(path: Path) -> "Results":
        results = Results(**(data := json.loads(path.read_text())))
        for name, row in data["rows"].items():
            outcomes = {driver: Outcome(**fields) for driver, fields in row["outcomes"].items()}
            results.rows[name] = Row(row["group"], outcomes, row["vectorised"])
        return results


def ratios(rows: dict[str, Row], peers: list[str]) -> dict[str, float]:
    return {name: ratio for name, row in rows.items() if (ratio := row.ratio(peers))}


def mean_ratio(rows: dict[str, Row], peers: list[str]) -> float | None:
    values = ratios(rows, peers).values()
    return geometric_mean(values) if values else None
