"""Makes breakpoints cost nothing in work-items for which they are not meant.

Groups that no breakpoint can stop in run the fast form. Within a group, a breakpoint is lifted
while the wrong work-item runs: one that its condition rules out, or any other than the one that the
user is stepping through. At every stop all are back, so the user never sees that.
"""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass
from typing import Callable, Iterator, Optional, Sequence

import gdb

from .. import inferior
from ..model import Id, Status, WorkItem
from ..spots import Spot, condition_for, spot_of
from .process import Process
from .records import MAX_SPOTS, LoadedKernel


@dataclass(frozen=True)
class _Trap:
    """A location of a breakpoint that lies in kernel code."""

    point: gdb.Breakpoint
    address: int
    kernels: Sequence[LoadedKernel]
    spot: Optional[Spot]


class _Hook(gdb.Breakpoint):
    def __init__(self, action: Callable[[], None]) -> None:
        self.action = action
        super().__init__(function="cruller_switch", qualified=True, internal=True)

    def stop(self) -> bool:
        self.action()
        return False


def _is_stepping() -> bool:
    """Whether gdb waits for the selected thread to come back from a call."""
    table = gdb.execute("maint info breakpoints", to_string=True) or ""
    thread = gdb.selected_thread().num
    return bool(re.search(rf"^0 +(step resume|finish|until|call dummy) .*\n?.*thread (\d+\.)?"
                          rf"{thread}\b", table, re.MULTILINE))


class Focus:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._names: Sequence[str] = ()
        self._hook: Optional[_Hook] = None
        self._errand: Optional[gdb.Breakpoint] = None
        self._traps: list[_Trap] = []
        self._lifted: set[tuple[gdb.Breakpoint, int]] = set()
        self._warned: set[int] = set()
        self._is_switching = False
        process.on_driver.append(self._set_hook)
        process.on_kernels.append(self._kernels_loaded)
        gdb.events.breakpoint_created.connect(lambda _: self._update())
        gdb.events.breakpoint_modified.connect(lambda _: self._update())
        gdb.events.breakpoint_deleted.connect(self._update)
        gdb.events.stop.connect(self._stopped)
        gdb.events.exited.connect(self._exited)

    def restrict_to(self, names: Sequence[str]) -> None:
        self._names = names
        self._update()

    def run_to(self, location: str, global_id: Id) -> bool:
        """Runs, past all breakpoints, until this work-item gets there. Says whether it did."""
        self._errand = errand = gdb.Breakpoint(location, internal=True)
        try:
            errand.silent = True
            errand.condition = condition_for("global", global_id)
            self._update()
            self._before_turn()
            gdb.execute("continue")
            return errand.hit_count > 0
        finally:
            self._errand = None
            errand.delete()
            self._lift([])
            self._update()

    def _set_hook(self) -> None:
        self._hook = self._hook or _Hook(self._before_turn)

    def _kernels_loaded(self) -> None:
        # gdb would keep a lifted location disabled in a program that is loaded anew.
        self._lift([])
        self._update()

    def _find_traps(self, points: Sequence[gdb.Breakpoint]) -> Iterator[_Trap]:
        for point in points:
            spot = spot_of(point)
            for location in point.locations:
                if location.enabled or (point, location.address) in self._lifted:
                    kernels = self._process.kernels_at(location.address)
                    if kernels:
                        yield _Trap(point, location.address, kernels, spot)
                    elif spot and self._process.is_in_host(location):
                        # A namesake of the kernel, where the condition has no meaning.
                        self._switch(location, False)

    def _update(self, deleted: Optional[gdb.Breakpoint] = None) -> None:
        """Tells the driver which groups of each kernel are in focus."""
        if self._is_switching or not self._hook or not inferior.is_live():
            return
        enabled = [point for point in gdb.breakpoints() if point is not deleted and point.enabled
                   and (point.visible or point is self._errand)]
        points = [point for point in enabled if not inferior.is_watchpoint(point)]
        self._traps = list(self._find_traps(points))
        # With no wish for particular work-items everything is debugged, so a crash has its line.
        narrow = len(points) == len(enabled) and any(map(spot_of, points))

        for kernel in self._process.kernels():
            traps = [trap for trap in self._traps
                     if kernel in trap.kernels and self._errand in (None, trap.point)]
            spots = list(dict.fromkeys(trap.spot for trap in traps if trap.spot))
            # gdb tells of an unloaded library only after its memory has gone.
            with contextlib.suppress(gdb.MemoryError):
                if not self._includes(kernel):
                    kernel.set_focus(True, [])
                elif len(spots) > MAX_SPOTS:
                    kernel.set_focus(False, [])
                else:
                    kernel.set_focus(narrow and all(trap.spot for trap in traps), spots)
        self._warn_of_idle_breakpoints()

    def _includes(self, kernel: LoadedKernel) -> bool:
        return not self._names or kernel.name in self._names

    def _warn_of_idle_breakpoints(self) -> None:
        useful = {trap.point.number for trap in self._traps
                  if any(map(self._includes, trap.kernels))}
        for number in {trap.point.number for trap in self._traps} - useful - self._warned:
            self._warned.add(number)
            gdb.write(f"Breakpoint {number} is in a kernel that runs at full speed, and will not "
                      'stop. "cl focus" debugs all kernels.\n')

    def _before_turn(self) -> None:
        state = self._process.state()
        item = state.running() if state else None
        if not state or not item:
            return
        watched = state.watched()
        if self._errand is None and watched and watched != item \
                and watched.status != Status.FINISHED and _is_stepping():
            self._lift(self._traps)
            return

        def is_idle(trap: _Trap, item: WorkItem) -> bool:
            if self._errand not in (None, trap.point):
                return True
            # Only for a spot that it knows does the driver call again.
            return trap.spot is not None and not trap.spot.contains(item) and \
                all(trap.spot in kernel.spots for kernel in trap.kernels if self._includes(kernel))

        self._lift([trap for trap in self._traps if is_idle(trap, item)])

    def _lift(self, traps: Sequence[_Trap]) -> None:
        """Disables these locations, and enables those that were lifted before."""
        lifted = {(trap.point, trap.address) for trap in traps}
        for point, address in lifted ^ self._lifted:
            for location in point.locations if point.is_valid() else []:
                if location.address == address:
                    self._switch(location, (point, address) not in lifted)
        self._lifted = lifted

    def _switch(self, location: gdb.BreakpointLocation, enabled: bool) -> None:
        self._is_switching = True
        try:
            location.enabled = enabled
        finally:
            self._is_switching = False

    def _stopped(self, _: gdb.StopEvent) -> None:
        self._lift([])
        state = self._process.state()
        if state and inferior.is_live():
            state.watch(state.running() if state.is_selected() else None)

    def _exited(self, _: gdb.ExitedEvent) -> None:
        self._lift([])
        self._traps = []
