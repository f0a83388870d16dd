"""The commands that debug contexts have pending, from the list of src/debug/PendingCommand.h."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Optional

from . import inferior

_STATUSES = {3: "queued", 2: "submitted", 1: "running"}


@dataclass(frozen=True)
class Command:
    number: int
    queue: int
    """The cl_command_queue."""
    name: str
    status: str
    waits_for: tuple[int, ...]
    """The numbers of unfinished commands, with 0 for a user event."""


def _status(address: int) -> Optional[str]:
    """None once the event is done."""
    return _STATUSES.get(int.from_bytes(inferior.read_bytes(address, 4), "little"))


def pending() -> list[Command]:
    """In the order in which they were enqueued."""
    head = inferior.address_of("cruller_commands") if inferior.exists() else None
    record = inferior.read_words(head, 1)[0] if head else 0
    commands = []
    while record:
        record, _, number, status, queue, name, waits, count = inferior.read_words(record, 8)
        events = inferior.read_words(waits, 2 * count)
        # The queue's order and the wait list may both name an event.
        distinct = dict(zip(events[1::2], events[::2]))
        unmet = tuple(other for state, other in distinct.items() if _status(state))
        commands.append(
            Command(number, queue, inferior.read_text(name), _status(status) or "done", unmet))
    return sorted(commands, key=lambda command: command.number)
