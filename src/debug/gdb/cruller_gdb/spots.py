"""Breakpoint conditions that single out work-items: how they are written and recognised.

`cl break` makes ordinary conditional breakpoints. So a condition typed by hand, or into an editor,
is reached just as fast.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Optional, Tuple

import gdb

from .model import Id, WorkItem

PartialId = Tuple[Optional[int], ...]

_TERM = re.compile(r"(?:cl_(global|group)_id\[([012])\]|get_(global|group)_id\(([012])\))"
                   r"==(0x[0-9a-fA-F]{1,15}|[1-9][0-9]{0,17}|0)[uUlL]*")


@dataclass(frozen=True)
class Spot:
    """The work-items with these coordinates, where None stands for any."""

    global_id: PartialId
    group_id: PartialId

    def contains(self, item: WorkItem) -> bool:
        return all(wanted in (None, actual) for wanted, actual in
                   zip(self.global_id + self.group_id, item.global_id + item.group_id))


def condition_for(kind: str, coordinates: Id) -> str:
    """`kind` is "global" or "group"."""
    return " && ".join(f"cl_{kind}_id[{d}] == {value}" for d, value in enumerate(coordinates))


def _conjuncts(condition: str) -> list[str]:
    """Terms that must all hold for the condition to hold."""
    terms, start, depth = [], 0, 0
    for token in re.finditer(r"&&|\|\||[()\[\]?,\"']|(?<![=!<>])=(?!=)", condition):
        if token[0] in "([":
            depth += 1
        elif token[0] in ")]":
            depth -= 1
        elif token[0] in "\"'":
            return []
        elif depth == 0:
            if token[0] != "&&":
                return []
            terms.append(condition[start:token.start()])
            start = token.end()
    if terms:
        return [part for term in terms + [condition[start:]] for part in _conjuncts(term)]
    if re.fullmatch(r"\(.*\)", condition) and _is_balanced(condition[1:-1]):
        return _conjuncts(condition[1:-1])
    return [condition]


def _is_balanced(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return False
    return depth == 0


def _condition_of(point: gdb.Breakpoint) -> str:
    if point.condition or not point.pending:
        return point.condition or ""
    # Until gdb has found the location, it only shows the condition.
    found = re.search(r" if (.*)", gdb.execute(f"info breakpoints {point.number}", to_string=True))
    return found[1] if found else ""


def spot_of(point: gdb.Breakpoint) -> Optional[Spot]:
    """The work-items outside which its condition is false. None if it may hold for any."""
    ids: dict[str, list[Optional[int]]] = {"global": [None] * 3, "group": [None] * 3}
    terms = map(_TERM.fullmatch, _conjuncts("".join(_condition_of(point).split())))
    matches = [match for match in terms if match]
    for match in matches:
        ids[match[1] or match[3]][int(match[2] or match[4])] = int(match[5], 0)
    return Spot(tuple(ids["global"]), tuple(ids["group"])) if matches else None
