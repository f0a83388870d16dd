"""What is said when the program stops."""

from __future__ import annotations

import os

import gdb

from . import inferior
from .model import Launch, Status, WorkItem
from .session import Session

ERROR_HOOK = "cruller_breakpoint"


def describe(launch: Launch, item: WorkItem) -> str:
    return (f"work-item {launch.show(item.global_id)} "
            f"(group {launch.show(item.group_id)}, local id {launch.show(item.local_id)})")


def announce(launch: Launch, item: WorkItem) -> None:
    ending = " has finished" if item.status == Status.FINISHED else ""
    gdb.write(f"[{launch.kernel}: {describe(launch, item)}{ending}]\n")


def _show_caller() -> None:
    """At an error, says what it is and selects the application's frame."""
    # The hook's third argument is the message.
    gdb.write(inferior.read_text(int(gdb.newest_frame().read_register("rdx"))) + "\n")
    for frame in inferior.frames():
        library = os.path.basename(gdb.solib_name(frame.pc()) or "")
        if not library.startswith(("libcruller", "libOpenCL")):
            gdb.execute(f"frame {frame.level()}")
            return


def _show_waiting_item(session: Session) -> None:
    """A work-item that missed a barrier by returning has no frame left, but those that wait do."""
    for device in session.devices:
        if device.is_selected() and (gdb.selected_frame().name() or "").startswith("cruller_call_"):
            waiting = [item for item in device.items() if item.status == Status.AT_BARRIER]
            if waiting:
                device.show(waiting[0])
                gdb.execute("frame")


def register(session: Session) -> None:
    def stopped(event: gdb.StopEvent) -> None:
        if isinstance(event, gdb.BreakpointEvent) and all(b.silent for b in event.breakpoints):
            return
        if gdb.newest_frame().name() == ERROR_HOOK:
            _show_caller()
            _show_waiting_item(session)
        interrupted = isinstance(event, gdb.SignalEvent) and event.stop_signal == "SIGINT"
        for device in session.devices:
            launch = device.launch() if interrupted or device.is_selected() else None
            item = device.current() if launch else None
            if launch and item:
                if interrupted and item.live:
                    # The signal goes to a thread of the host, which only waits for this one.
                    device.show(item)
                    gdb.execute("frame")
                announce(launch, item)

    gdb.events.stop.connect(stopped)
