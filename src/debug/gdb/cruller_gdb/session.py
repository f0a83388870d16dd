"""What the user has asked for, across devices and across runs of the program."""

from __future__ import annotations

import os
from typing import Sequence

import gdb

from .model import Device, Kernel, Launch
from .spots import spot_of


class Session:
    def __init__(self, devices: Sequence[Device]) -> None:
        self.devices = devices
        self._focus: Sequence[str] = ()
        self._seen: set[str] = set()
        self._breaks_in_kernels = False
        self._entered: set[tuple[str, str]] = set()
        for device in devices:
            device.on_load(self._kernels_loaded)
        gdb.events.exited.connect(self._exited)

    def kernels(self) -> list[Kernel]:
        return [kernel for device in self.devices for kernel in device.kernels()]

    def running(self) -> tuple[Device, Launch]:
        for device in sorted(self.devices, key=lambda device: not device.is_selected()):
            launch = device.launch()
            if launch:
                return device, launch
        raise gdb.GdbError("The program is not stopped inside a kernel that can be debugged.")

    def focus(self, names: Sequence[str]) -> None:
        self._focus = names
        for device in self.devices:
            device.focus(names)

    def break_in_kernels(self) -> None:
        self._breaks_in_kernels = True
        self._entered.clear()
        for device in self.devices:
            device.break_in_kernels()
        self._kernels_loaded()

    def _kernels_loaded(self) -> None:
        for kernel in self.kernels():
            self._seen.add(kernel.name)
            # With its file, since the host may have a function of the same name.
            place = (os.path.basename(kernel.file), kernel.name)
            wanted = self._breaks_in_kernels and (not self._focus or kernel.name in self._focus)
            if wanted and place not in self._entered:
                self._entered.add(place)
                gdb.Breakpoint(source=place[0], function=place[1])

    def _exited(self, _: gdb.ExitedEvent) -> None:
        for name in self._focus:
            if name not in self._seen:
                known = ", ".join(sorted(self._seen)) or "none"
                gdb.write(f"The program had no kernel named {name}. Its kernels: {known}.\n")
        for point in gdb.breakpoints():
            if point.visible and point.enabled and point.hit_count == 0 and spot_of(point):
                gdb.write(f"Breakpoint {point.number} did not stop: its work-item is outside the "
                          "range, or did not get there with the condition true.\n")
