"""NVIDIA GPUs under cuda-gdb. A work-item is a CUDA thread, and its frames hold its ids."""

from __future__ import annotations

import itertools
from typing import Callable, Optional, Sequence

import gdb

from . import inferior
from .model import Device, Id, Kernel, Launch, Status, WorkItem


def _triple(array: gdb.Value) -> Id:
    return tuple(int(array[d]) for d in range(3))


def _source_frames() -> list[gdb.Frame]:
    """Of the selected work-item. Empty if the focus is on the host."""
    if gdb.selected_thread() is None or gdb.selected_thread().is_running():
        return []
    frames = []
    for frame in inferior.frames():
        try:
            frame.read_var("cl_launch")
            frames.append(frame)
        except (ValueError, RuntimeError):
            pass
    return frames


def _item_at(launch: Launch, group_id: Id, local_id: Id, status: Status) -> WorkItem:
    global_id = tuple(offset + group * size + local for offset, group, size, local in
                      zip(launch.global_offset, group_id, launch.local_size, local_id))
    return WorkItem(global_id, local_id, group_id, status)


class CudaDevice(Device):
    @staticmethod
    def is_supported() -> bool:
        try:
            gdb.execute("help cuda block", to_string=True)
        except gdb.error:
            return False
        return True

    def kernels(self) -> list[Kernel]:
        return []

    def on_load(self, callback: Callable[[], None]) -> None:
        """cuda-gdb tells scripts nothing of the code that it loads."""

    def focus(self, names: Sequence[str]) -> None:
        """A program for a GPU has one form, so all of its kernels can be debugged."""

    def break_in_kernels(self) -> None:
        gdb.execute("set cuda break_on_launch application")

    def launch(self) -> Optional[Launch]:
        frames = _source_frames()
        if not frames:
            return None
        record = frames[0].read_var("cl_launch").dereference()
        return Launch(frames[-1].name() or "", int(record["work_dim"]),
                      *(_triple(record[field]) for field in
                        ("global_offset", "global_size", "local_size", "group_count")))

    def is_selected(self) -> bool:
        return bool(_source_frames())

    def current(self) -> Optional[WorkItem]:
        frames = _source_frames()
        if not frames:
            return None
        global_id, local_id, group_id = (_triple(frames[0].read_var(f"cl_{kind}_id"))
                                         for kind in ("global", "local", "group"))
        return WorkItem(global_id, local_id, group_id, Status.RUNNING)

    def items(self) -> list[WorkItem]:
        launch, current = self.launch(), self.current()
        assert launch and current
        items = []
        for z, y, x in itertools.product(*map(range, reversed(launch.local_size))):
            status = Status.RUNNING if self._select("thread", (x, y, z)) else Status.FINISHED
            items.append(_item_at(launch, current.group_id, (x, y, z), status))
        self.show(current)
        return items

    def place_of(self, item: WorkItem) -> Optional[gdb.Symtab_and_line]:
        current = self.current()
        assert current
        self.show(item)
        place = gdb.newest_frame().find_sal()
        self.show(current)
        return place

    def show(self, item: WorkItem) -> None:
        self._select("thread", item.local_id)

    def switch_to(self, global_id: Id) -> bool:
        launch, current = self.launch(), self.current()
        assert launch and current
        group_id, local_id = zip(*(divmod(i - offset, size) for i, offset, size in
                                   zip(global_id, launch.global_offset, launch.local_size)))
        # A large range takes several grids, and CUDA numbers blocks within the running one.
        index = gdb.parse_and_eval("blockIdx")
        block = tuple(int(index[axis]) + wanted - shown
                      for axis, wanted, shown in zip("xyz", group_id, current.group_id))
        if min(block) >= 0 and self._select(f"block {_text(block)} thread", local_id):
            return True
        name = launch.show(global_id)
        raise gdb.GdbError(f"Work-item {name} is not on the GPU now: it has finished, or is still "
                           f"to start. To stop in it: cl break {launch.kernel} item {name}")

    def run_to(self, global_id: Id) -> bool:
        return self.switch_to(global_id)

    def memory_arguments(self) -> dict[str, tuple[int, int]]:
        raise gdb.GdbError("On a GPU a buffer's length is not known. Use: print *POINTER@COUNT")

    def element_type(self, argument: str) -> gdb.Type:
        return _source_frames()[-1].read_var(argument).type.target()

    @staticmethod
    def _select(kind: str, coordinates: Id) -> bool:
        try:
            answer = gdb.execute(f"cuda {kind} {_text(coordinates)}", to_string=True)
        except gdb.error:
            return False
        return "cannot be satisfied" not in (answer or "")


def _text(coordinates: Id) -> str:
    return f"({','.join(map(str, coordinates))})"
