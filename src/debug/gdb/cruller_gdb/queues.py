"""The commands that debug contexts have pending: include/cruller/Pending.h."""

from __future__ import annotations

from dataclasses import dataclass

from . import inferior

_STATUSES = {3: "queued", 2: "submitted", 1: "running"}


@dataclass(frozen=True)
class Command:
    number: int
    queue: int
    """The cl_command_queue. 0 for a user event."""
    description: str
    status: str
    waits_for: tuple[int, ...]


def pending() -> list[Command]:
    """In the order in which they were enqueued."""
    head = inferior.address_of("cruller_commands")
    record = inferior.read_words(head, 1)[0] if head else 0
    commands = []
    while record:
        record, _, number, queue, text, status, waits, count = inferior.read_words(record, 8)
        state = int.from_bytes(inferior.read_bytes(status, 4), "little", signed=True)
        if state in _STATUSES:
            commands.append(Command(number, queue, inferior.read_text(text), _STATUSES[state],
                                    inferior.read_words(waits, count)))
    return sorted(commands, key=lambda command: command.number)
