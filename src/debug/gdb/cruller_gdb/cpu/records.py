"""The records of include/cruller/PlainForm.h and Launch.h, as the process holds them."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass
from typing import Any, Optional, Sequence

import gdb

from .. import inferior
from ..model import Launch, Status, WorkItem
from ..spots import Spot

VERSION = 2
MAX_SPOTS = 16
_ALL_ONES = 2**64 - 1
_ITEM_WORDS = 13
_FOCUS_WORDS = 2 + 6 * MAX_SPOTS
_WATCHED_OFFSET = 88


@dataclass(frozen=True)
class Fiber(WorkItem):
    """An abi::WorkItem."""

    address: int
    pc: int
    sp: int
    fp: int

    @staticmethod
    def read(address: int, count: int = 1) -> list[Fiber]:
        words = inferior.read_words(address, count * _ITEM_WORDS)
        statuses = list(Status)
        return [Fiber(words[at:at + 3], words[at + 3:at + 6], words[at + 6:at + 9],
                      statuses[words[at + 9]], address + 8 * at, *words[at + 10:at + 13])
                for at in range(0, len(words), _ITEM_WORDS)]


class State:
    """An abi::PlainState, as it was when this was made."""

    def __init__(self, address: int) -> None:
        words = inferior.read_words(address, 12)
        self.version, self.kernel, self._launch, self.local_memory = words[:4]
        self._local_size = words[4:7]
        self._items, self._running, self._stack_mask, self.thread, self._watched = words[7:]
        self._address = address

    def is_selected(self) -> bool:
        """Whether gdb's selected thread is the one on which work-items run."""
        thread = gdb.selected_thread()
        return thread is not None and thread.ptid[1] == self.thread

    def same_stack(self, one: int, other: int) -> bool:
        return one | self._stack_mask == other | self._stack_mask

    def launch(self) -> Launch:
        words = inferior.read_words(self._launch, 13)
        name = inferior.read_text(inferior.read_words(self.kernel, 2)[1])
        return Launch(name, words[0] & 0xFFFFFFFF, *(words[at:at + 3] for at in (1, 4, 7, 10)))

    def focus_address(self) -> int:
        return inferior.read_words(self.kernel, 4)[3]

    def argument_block(self) -> int:
        return inferior.read_words(self._launch, 14)[13]

    def items(self) -> list[Fiber]:
        return Fiber.read(self._items, math.prod(self._local_size))

    def running(self) -> Optional[Fiber]:
        return Fiber.read(self._running)[0] if self._running else None

    def watched(self) -> Optional[Fiber]:
        return Fiber.read(self._watched)[0] if self._watched else None

    def watch(self, item: Optional[Fiber]) -> None:
        """Also has the driver call cruller_switch() before the next turn, whoever takes it."""
        watched = item.address if item else 0
        inferior.write_words(self._address + _WATCHED_OFFSET, watched, _ALL_ONES)


class LoadedKernel:
    """A kernel of a loaded -debug binary, from the table that the compiler left there."""

    def __init__(self, objfile: gdb.Objfile, focus_address: int, name: str, functions: list[str],
                 arguments: list[dict[str, Any]]) -> None:
        self.objfile = objfile
        self.focus_address = focus_address
        self.name = name
        self.functions = set(functions)
        """Those that it may call, and itself."""
        self.arguments = arguments
        self.narrowed = False
        self.spots: Sequence[Spot] = []

    @staticmethod
    def all_in(objfile: gdb.Objfile) -> list[LoadedKernel]:
        table = objfile.lookup_static_symbol("__cruller_kernels")
        focuses = table and objfile.lookup_static_symbol("__cruller_focus")
        if not table or not focuses:
            return []
        text = table.value()
        program = json.loads(inferior.read_bytes(int(text.address), text.type.sizeof))
        if program["version"] != VERSION:
            gdb.write(f"{objfile.username} needs the scripts of another release of Cruller.\n")
            return []
        first = int(focuses.value().address)
        return [LoadedKernel(objfile, first + 8 * _FOCUS_WORDS * index, **kernel)
                for index, kernel in enumerate(program["kernels"])]

    def symbol(self) -> gdb.Symbol:
        symbol = self.objfile.lookup_global_symbol(self.name) or \
            self.objfile.lookup_static_symbol(self.name)
        if symbol is None:
            raise gdb.GdbError(f"Kernel {self.name} has no debug information.")
        return symbol

    def set_focus(self, narrowed: bool, spots: Sequence[Spot]) -> None:
        if (narrowed, spots) != (self.narrowed, self.spots):
            ids = [_ALL_ONES if i is None else i
                   for spot in spots for i in spot.global_id + spot.group_id]
            inferior.write_words(self.focus_address, narrowed, len(spots), *ids)
            self.narrowed, self.spots = narrowed, spots
