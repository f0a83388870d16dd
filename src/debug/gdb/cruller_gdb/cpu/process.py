"""Keeps track of the driver and the kernels that the process has loaded."""

from __future__ import annotations

import os
from typing import Callable, Optional

import gdb

from .. import inferior
from .records import VERSION, LoadedKernel, State


class Process:
    def __init__(self) -> None:
        self.on_driver: list[Callable[[], None]] = []
        self.on_kernels: list[Callable[[], None]] = []
        self._driver: Optional[gdb.Objfile] = None
        self._state: Optional[int] = None
        self._kernels: list[LoadedKernel] = []
        gdb.events.new_objfile.connect(lambda event: self._loaded(event.new_objfile))
        gdb.events.exited.connect(self._exited)

    def adopt_loaded(self) -> None:
        """For scripts that are sourced into a running session."""
        for objfile in gdb.objfiles():
            self._loaded(objfile)

    def kernels(self) -> list[LoadedKernel]:
        self._kernels = [kernel for kernel in self._kernels if kernel.objfile.is_valid()]
        return self._kernels

    def state(self) -> Optional[State]:
        """None unless a work-group is running in the plain form."""
        if not (self._state and self._driver and self._driver.is_valid() and inferior.exists()):
            return None
        state = State(self._state)
        return state if state.version == VERSION and state.kernel else None

    @staticmethod
    def is_kernel_source(place: gdb.Symtab_and_line) -> bool:
        return place.symtab is not None and "(Cruller;" in (place.symtab.producer or "")

    def is_in_host(self, location: gdb.BreakpointLocation) -> bool:
        """False also for a location whose code has been unloaded."""
        if self.is_kernel_source(gdb.find_pc_line(location.address)):
            return False
        symbol = gdb.execute(f"info symbol {location.address:#x}", to_string=True)
        return location.function is not None and location.function.split("(")[0] in symbol

    def kernels_at(self, address: int) -> list[LoadedKernel]:
        """Those that may run the code at this address."""
        objfile = gdb.current_progspace().solib_name(address)
        candidates = [kernel for kernel in self.kernels() if kernel.objfile.username == objfile]
        block = gdb.block_for_pc(address) if candidates else None
        function = None
        while block is not None:
            function = block.function or function
            block = block.superblock
        # In C++, gdb's name for a function has its scope and its parameters.
        name = function.name if function else ""
        return [kernel for kernel in candidates
                if name in kernel.functions or any(f"{own}(" in name for own in kernel.functions)]

    def _loaded(self, objfile: gdb.Objfile) -> None:
        if not inferior.exists() or objfile.owner is not None:
            return
        if os.path.basename(objfile.username or "").startswith("libcruller.so"):
            self._driver, self._state = objfile, inferior.address_of("cruller_state")
            callbacks = self.on_driver
        else:
            kernels = LoadedKernel.all_in(objfile) if self._state else []
            self._kernels += kernels
            callbacks = self.on_kernels if kernels else []
        for callback in callbacks:
            callback()

    def _exited(self, _: gdb.ExitedEvent) -> None:
        self._state = None
        self._kernels = []
