"""Shows the stack of a work-item that waits, in place of the one that runs.

No register is written, so this is safe to resume from and works in core files. An unwinder claims
the thread's innermost frame, and gives the parked work-item's innermost frame as its caller.

The same keeps a watchpoint on a private variable alive while other work-items run: gdb deletes it
as soon as it cannot find its frame on the thread's stack.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Iterator, Optional

import gdb
import gdb.unwinder
from gdb.FrameDecorator import FrameDecorator

from .. import inferior
from ..model import Status
from .process import Process
from .records import Fiber

_STEPPING_COMMANDS = ("next", "step", "nexti", "stepi", "finish", "until", "advance")


@dataclass(frozen=True)
class _FrameId:
    sp: gdb.Value
    pc: gdb.Value


class _HideClaimedFrame:
    name = "cruller-parked-work-item"
    priority = 1000
    enabled = False

    def filter(self, frames: Iterator[FrameDecorator]) -> Iterator[FrameDecorator]:
        return (frame for frame in frames if frame.inferior_frame().level() > 0)


class _BeforeStep(gdb.Command):
    """Let the work-item that "cl item" shows take the next step. Stepping commands call this."""

    def __init__(self, action: Callable[[], None]) -> None:
        super().__init__("maintenance cl-before-step", gdb.COMMAND_MAINTENANCE)
        self._action = action
        for command in _STEPPING_COMMANDS:
            try:
                gdb.execute(f"show user hook-{command}", to_string=True)
            except gdb.error:
                gdb.execute(f"define hook-{command}\nmaintenance cl-before-step\nend")

    def invoke(self, argument: str, from_tty: bool) -> None:
        self._action()


class ParkedView(gdb.unwinder.Unwinder):
    def __init__(self, process: Process, before_step: Callable[[], None]) -> None:
        super().__init__("cruller-parked-work-item")
        self.item: Optional[Fiber] = None
        self._process = process
        self._across_call: Optional[Fiber] = None
        self._last_stopped: Optional[Fiber] = None
        self._watched: Optional[Fiber] = None
        self._filter = _HideClaimedFrame()
        gdb.frame_filters[self._filter.name] = self._filter
        gdb.unwinder.register_unwinder(None, self)
        gdb.events.cont.connect(self._resuming)
        gdb.events.stop.connect(self._stopped)
        gdb.events.exited.connect(self._stopped)
        gdb.events.inferior_call.connect(self._calling)
        _BeforeStep(before_step)

    def show(self, item: Optional[Fiber]) -> None:
        """With None, the thread shows its own stack again."""
        if item != self.item:
            self.item = item
            self._filter.enabled = item is not None
            gdb.invalidate_cached_frames()

    def _calling(self, event: gdb.InferiorCallEvent) -> None:
        if isinstance(event, gdb.InferiorCallPreEvent):
            self._across_call = self.item
        else:
            self._stopped(event)
            self.show(self._across_call)

    def _resuming(self, _: gdb.ContinueEvent) -> None:
        self.show(None)
        if any(map(inferior.is_watchpoint, gdb.breakpoints())):
            self._watched = self._last_stopped

    def _stopped(self, _: object) -> None:
        self.show(None)
        if self._watched:
            self._watched = None
            gdb.invalidate_cached_frames()
        state = self._process.state()
        self._last_stopped = state.running() if state else None

    def _item_for(self, frame: gdb.PendingFrame) -> Optional[Fiber]:
        state = self._process.state() if (self.item or self._watched) else None
        if state is None or frame.level() != 0 or not state.is_selected():
            return None
        if self.item or not self._watched:
            return self.item
        item, = Fiber.read(self._watched.address)
        is_away = item.sp and not state.same_stack(item.sp, int(frame.read_register("rsp")))
        is_same = item.global_id == self._watched.global_id and item.status != Status.FINISHED
        return item if is_same and is_away else None

    def __call__(self, frame: gdb.PendingFrame) -> Optional[gdb.UnwindInfo]:
        item = self._item_for(frame)
        if item is None:
            return None

        def register(name: str, value: int) -> gdb.Value:
            return gdb.Value(value).cast(frame.read_register(name).type)

        # Just below the parked frame, or gdb takes the stack to be corrupt.
        info = frame.create_unwind_info(
            _FrameId(register("rsp", item.sp - 8), frame.read_register("rip")))
        for name, value in (("rip", item.pc), ("rsp", item.sp), ("rbp", item.fp)):
            info.add_saved_register(name, register(name, value))
        return info
