"""What the commands ask of a device, and what they get."""

from __future__ import annotations

import abc
import enum
from dataclasses import dataclass
from typing import Callable, Optional, Sequence, Tuple

import gdb

Id = Tuple[int, ...]
"""Three coordinates."""


class Status(enum.Enum):
    NOT_STARTED = "not started"
    RUNNING = "running"
    AT_BARRIER = "at barrier"
    POLLING = "polling"
    FINISHED = "finished"
    AT_MEETING = "at sub-group function"


@dataclass(frozen=True)
class WorkItem:
    global_id: Id
    local_id: Id
    group_id: Id
    status: Status

    @property
    def live(self) -> bool:
        return self.status not in (Status.NOT_STARTED, Status.FINISHED)


@dataclass(frozen=True)
class Launch:
    kernel: str
    work_dim: int
    global_offset: Id
    global_size: Id
    local_size: Id
    group_count: Id

    def show(self, coordinates: Id, separator: str = ",") -> str:
        return separator.join(map(str, coordinates[:self.work_dim]))

    def contains(self, global_id: Id) -> bool:
        return all(0 <= i - offset < size
                   for i, offset, size in zip(global_id, self.global_offset, self.global_size))


@dataclass(frozen=True)
class Kernel:
    name: str
    file: str
    line: int
    runs: str
    """In words: how much of its range can be debugged."""


class Device(abc.ABC):
    """The methods after is_selected may assume that launch() is not None."""

    @abc.abstractmethod
    def kernels(self) -> list[Kernel]:
        """Those of all loaded programs."""

    @abc.abstractmethod
    def on_load(self, callback: Callable[[], None]) -> None:
        """Asks to be called when kernels() has grown, before the new ones run."""

    @abc.abstractmethod
    def focus(self, names: Sequence[str]) -> None:
        """Leaves all other kernels at full speed. With no names, none."""

    @abc.abstractmethod
    def launch(self) -> Optional[Launch]:
        """The launch inside which the program is stopped."""

    @abc.abstractmethod
    def is_selected(self) -> bool:
        """Whether gdb's selected thread runs that launch."""

    @abc.abstractmethod
    def items(self) -> list[WorkItem]:
        """Those of the current work-group."""

    @abc.abstractmethod
    def current(self) -> Optional[WorkItem]:
        """The one whose frames gdb shows."""

    @abc.abstractmethod
    def place_of(self, item: WorkItem) -> Optional[gdb.Symtab_and_line]:
        """Where a live work-item stands."""

    @abc.abstractmethod
    def show(self, item: WorkItem) -> None:
        """Selects the innermost source frame of a live work-item. Runs nothing."""

    def switch_to(self, global_id: Id) -> bool:
        """Shows a work-item of any group that is running now. False where groups run in turn."""
        return False

    def break_in_kernels(self) -> None:
        """For a device that cannot list its kernels."""

    @abc.abstractmethod
    def run_to(self, global_id: Id) -> bool:
        """Runs on until this work-item starts. False if something else stopped the program."""

    @abc.abstractmethod
    def memory_arguments(self) -> dict[str, tuple[int, int]]:
        """The address and size in bytes of each pointer argument."""

    @abc.abstractmethod
    def element_type(self, argument: str) -> gdb.Type:
        """What a pointer argument points to. Bytes where that type has no size."""
