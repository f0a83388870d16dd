"""Answers the commands' questions from the driver's records."""

from __future__ import annotations

import dataclasses
from typing import Callable, Optional, Sequence

import gdb

from .. import inferior
from ..model import Device, Id, Kernel, Launch, Status, WorkItem
from .focus import Focus
from .parked import ParkedView
from .process import Process
from .records import Fiber, LoadedKernel, State


class CpuDevice(Device):
    def __init__(self) -> None:
        self._process = Process()
        self._focus = Focus(self._process)
        self._view = ParkedView(self._process, self._resume_shown_item)
        self._process.adopt_loaded()
        gdb.events.stop.connect(self._explain_fault)

    def kernels(self) -> list[Kernel]:
        def describe(kernel: LoadedKernel) -> Kernel:
            symbol = kernel.symbol()
            runs = "all groups" if not kernel.narrowed else \
                "groups with a breakpoint" if kernel.spots else "no (full speed)"
            return Kernel(kernel.name, symbol.symtab.fullname(), symbol.line, runs)

        return list(map(describe, self._process.kernels()))

    def on_load(self, callback: Callable[[], None]) -> None:
        self._process.on_kernels.append(callback)

    def focus(self, names: Sequence[str]) -> None:
        self._focus.restrict_to(names)

    def launch(self) -> Optional[Launch]:
        state = self._process.state()
        return state.launch() if state else None

    def is_selected(self) -> bool:
        state = self._process.state()
        return state is not None and state.is_selected()

    def items(self) -> list[WorkItem]:
        return list(self._state().items())

    def current(self) -> Optional[WorkItem]:
        item = self._view.item or self._state().running()
        # Stepping past a kernel's closing brace ends in the function that called it.
        if item and self.is_selected() and \
                (gdb.newest_frame().name() or "").startswith("cruller_call_"):
            return item if self._view.item else dataclasses.replace(item, status=Status.FINISHED)
        return item

    def place_of(self, item: WorkItem) -> Optional[gdb.Symtab_and_line]:
        assert isinstance(item, Fiber)
        if item.status != Status.RUNNING:
            return gdb.find_pc_line(item.pc - 1)
        shown, thread, level = self._view.item, gdb.selected_thread(), gdb.selected_frame().level()
        try:
            self.show(item)
            return gdb.selected_frame().find_sal()
        finally:
            self._view.show(shown)
            thread.switch()
            inferior.select_frame(level)

    def show(self, item: WorkItem) -> None:
        assert isinstance(item, Fiber)
        self._select_thread()
        is_parked = item.status in (Status.AT_BARRIER, Status.AT_MEETING, Status.POLLING)
        self._view.show(item if is_parked else None)
        frames = list(inferior.frames())[is_parked:]
        in_source = (frame for frame in frames if Process.is_kernel_source(frame.find_sal()))
        next(in_source, frames[0]).select()

    def run_to(self, global_id: Id) -> bool:
        self._view.show(None)
        symbol = self._kernel().symbol()
        return self._focus.run_to(f"-qualified {symbol.name}", global_id)

    def memory_arguments(self) -> dict[str, tuple[int, int]]:
        state = self._state()
        found = {}
        for argument in self._kernel().arguments:
            if "memory" in argument:
                address, size = inferior.read_words(state.argument_block() + argument["offset"], 2)
                base = state.local_memory if argument["memory"] == "local" else 0
                found[argument["name"]] = (base + address, size)
        return found

    def element_type(self, argument: str) -> gdb.Type:
        kernel = self._kernel()
        index = [entry["name"] for entry in kernel.arguments].index(argument)
        element = kernel.symbol().type.fields()[index].type.strip_typedefs().target().unqualified()
        if element.strip_typedefs().code == gdb.TYPE_CODE_VOID or element.sizeof == 0:
            return gdb.selected_inferior().architecture().integer_type(8, False)
        return element

    def _state(self) -> State:
        state = self._process.state()
        assert state is not None
        return state

    def _kernel(self) -> LoadedKernel:
        address = self._state().focus_address()
        for kernel in self._process.kernels():
            if kernel.focus_address == address:
                return kernel
        raise gdb.GdbError("gdb has no symbols for this kernel's program.")

    def _select_thread(self) -> None:
        state = self._state()
        if not state.is_selected():
            for thread in gdb.selected_inferior().threads():
                if thread.ptid[1] == state.thread:
                    thread.switch()

    def _explain_fault(self, event: gdb.StopEvent) -> None:
        if not isinstance(event, gdb.SignalEvent) or event.stop_signal not in ("SIGSEGV", "SIGBUS"):
            return
        frame = gdb.newest_frame()
        program = gdb.solib_name(frame.pc())
        if not frame.function() and not self.is_selected() and \
                any(kernel.objfile.username == program for kernel in self._process.kernels()):
            gdb.write("The fault is in a kernel, in a work-group that ran at full speed.\n"
                      "To see its line, run again without --kernel and without item breakpoints.\n")

    def _resume_shown_item(self) -> None:
        """Runs on until the parked work-item that the user looks at has its turn."""
        item = self._view.item
        if item is None or not self.is_selected() or not inferior.is_live():
            return
        level = max(gdb.selected_frame().level() - 1, 0)
        self._view.show(None)
        if not self._focus.run_to(f"*{item.pc:#x}", item.global_id):
            raise gdb.GdbError("The program stopped before that work-item had its turn.")
        inferior.select_frame(level)
