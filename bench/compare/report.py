"""Lays out results as tables, for the terminal and for the manual."""

from .drivers import NAMES
from .results import Outcome, Results, Row, mean_ratio, ratios

Table = list[list[str]]

TITLES = {
    "kernels": "Kernels",
    "sub-groups": "Sub-groups and collectives",
    "first build": "Cold build, a process's first program",
    "later builds": "Cold build, later programs",
    "process time": "Whole process with a warm cache, time",
    "process memory": "Whole process with a warm cache, peak memory",
    "launches": "Launches and events",
    "transfers": "Transfers",
}


def format_outcome(outcome: Outcome | None) -> str:
    if outcome is None or outcome.status != "ok":
        return outcome.status if outcome else ""
    digits = 0 if outcome.value >= 100 else 1 if outcome.value >= 10 else 2
    return f"{outcome.value:.{digits}f} {outcome.unit}"


def format_ratio(ratio: float | None) -> str:
    return f"{ratio:.2f}x" if ratio else ""


def rivals(results: Results) -> dict[str, list[str]]:
    """The heading of each column of ratios, and the peers that it compares with."""
    peers = results.peers() if "cruller" in results.drivers else []
    columns = {f"vs {NAMES[peers[0]]}": peers[:1]} if peers else {}
    return columns | ({"vs better peer": peers} if len(peers) > 1 else {})


def group_table(results: Results, group: str, rows: dict[str, Row]) -> Table:
    columns = rivals(results)
    table = [[group, *(NAMES[driver] for driver in results.drivers), *columns]]
    for name, row in rows.items():
        figures = [format_outcome(row.outcomes.get(driver)) for driver in results.drivers]
        table.append([name, *figures, *(format_ratio(row.ratio(p)) for p in columns.values())])
    if any(row.vectorised is not None for row in rows.values()):
        table[0].append("vectorised")
        for line, row in zip(table[1:], rows.values()):
            line.append({True: "yes", False: "NO", None: ""}[row.vectorised])
    if columns and len(rows) > 1 and ratios(rows, results.peers()):
        means = [format_ratio(mean_ratio(rows, peers)) for peers in columns.values()]
        last = ["geometric mean", *[""] * len(results.drivers), *means]
        table.append(last + [""] * (len(table[0]) - len(last)))
    return table


def summary_table(results: Results) -> Table:
    columns = rivals(results)
    table = [["work", *columns, "lowest"]]
    for group, rows in results.groups().items():
        means = [format_ratio(mean_ratio(rows, peers)) for peers in columns.values()]
        if not (each := ratios(rows, results.peers())):
            continue
        lowest = min(each, key=each.__getitem__) if len(each) > 1 else ""
        table.append([TITLES[group], *means, lowest and f"{format_ratio(each[lowest])} ({lowest})"])
    return table


def aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table)]
    lines = [[line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])] for line in table]
    return "\n".join("  ".join(line).rstrip() for line in lines)


def markdown(table: Table) -> str:
    rule = ["---", *["--:"] * (len(table[0]) - 1)]
    return "\n".join(f"| {' | '.join(line)} |" for line in [table[0], rule, *table[1:]])


def for_terminal(results: Results) -> str:
    parts = ["\n".join([results.machine, *results.drivers.values()])]
    parts += [aligned(group_table(results, *group)) for group in results.groups().items()]
    for name, driver, reason in results.failures():
        parts.append(f"{name} FAILED on {NAMES[driver]}: {reason}")
    return "\n\n".join(parts)


def for_manual(results: Results, chart: str) -> str:
    drivers = "\n".join(f"- {description}" for description in results.drivers.values())
    parts = [f"Measured on {results.machine}, at scale {results.scale}, with:", drivers]
    if "kernels" in results.groups():
        parts += [markdown(summary_table(results)), f"![Each kernel's speed on Cruller]({chart})"]
    parts += [markdown(group_table(results, *group)) for group in results.groups().items()]
    return "\n\n".join(parts)
