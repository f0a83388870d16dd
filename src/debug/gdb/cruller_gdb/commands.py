"""The `cl` commands. Each one's docstring is its help."""

from __future__ import annotations

import itertools
import os
import re
import shutil
from typing import Iterable, Optional, Sequence, Union

import gdb

from . import inferior, queues, spots, stops
from .model import Device, Id, Launch, Status, WorkItem
from .session import Session

Completion = Union[int, Sequence[str]]


def _parse_id(text: str) -> Id:
    """Coordinates that are left out are 0."""
    parts = text.strip().strip("()").split(",")
    if len(parts) > 3 or not all(re.fullmatch(r"\s*[0-9]{1,18}\s*", part) for part in parts):
        raise gdb.GdbError(f'Expected X[,Y[,Z]], such as 37 or 4,2, not "{text}".')
    return tuple(map(int, parts)) + (0,) * (3 - len(parts))


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        gdb.write("  ".join(map(str.ljust, row, widths)).rstrip() + "\n")


def _show_place(place: Optional[gdb.Symtab_and_line]) -> str:
    if place is None or place.symtab is None:
        return ""
    return f"{os.path.basename(place.symtab.filename)}:{place.line}"


def _starting_with(word: Optional[str], candidates: Iterable[str]) -> list[str]:
    return [candidate for candidate in candidates if candidate.startswith(word or "")]


def _item_label(launch: Launch, item: WorkItem, current: Optional[WorkItem]) -> str:
    is_current = current is not None and item.global_id == current.global_id
    return ("* " if is_current else "  ") + launch.show(item.global_id)


class Prefix(gdb.Command):
    """Debug OpenCL kernels that run on Cruller.

In a kernel, cl_global_id, cl_local_id and cl_group_id hold the work-item's ids."""

    def __init__(self) -> None:
        super().__init__("cl", gdb.COMMAND_USER, gdb.COMPLETE_COMMAND, prefix=True)

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError(f'Undefined cl command: "{argument}". Try "help cl".')
        gdb.execute("help cl")


class Subcommand(gdb.Command):
    name: str

    def __init__(self, session: Session) -> None:
        super().__init__(f"cl {self.name}", gdb.COMMAND_USER)
        self.session = session

    def run(self, argument: str) -> None:
        raise NotImplementedError

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        try:
            self.run(argument.strip())
        except gdb.error as error:
            raise gdb.GdbError(str(error)) from None

    def complete(self, text: str, word: Optional[str]) -> Completion:
        return gdb.COMPLETE_NONE

    def usage(self) -> gdb.GdbError:
        lines = (self.__doc__ or "").split("\n\n")[0].splitlines()
        return gdb.GdbError("\n".join(lines[1:]))


class Info(Subcommand):
    """Show the kernel, its ranges and the current work-item.
Usage: cl info"""

    name = "info"

    def run(self, argument: str) -> None:
        device, launch = self.session.running()
        rows = [("kernel", launch.kernel),
                ("global size", launch.show(launch.global_size, " x ")),
                ("global offset", launch.show(launch.global_offset)),
                ("local size", launch.show(launch.local_size, " x ")),
                ("groups", launch.show(launch.group_count, " x "))]
        item = device.current()
        if item:
            rows += [("work-item", launch.show(item.global_id)),
                     ("local id", launch.show(item.local_id)),
                     ("group", launch.show(item.group_id))]
        _print_table(rows)


class Break(Subcommand):
    """Set a breakpoint for one work-item or group, in every kernel, or on errors.
Usage: cl break LOCATION item X[,Y[,Z]] [if CONDITION]
       cl break LOCATION group X[,Y[,Z]] [if CONDITION]
       cl break kernels
       cl break errors

"item" takes a global id, and "group" a group id. While all breakpoints in a kernel are of
this kind, its other work-groups run at full speed.
"kernels" stops at the start of each kernel, also of programs that are built later.
"errors" stops in the caller of each OpenCL call that fails, and at a missed barrier."""

    name = "break"

    def run(self, argument: str) -> None:
        if argument == "kernels":
            self.session.break_in_kernels()
            if not self.session.kernels():
                gdb.write("Each kernel gets a breakpoint when its program is built.\n")
        elif argument == "errors":
            gdb.Breakpoint(function=stops.ERROR_HOOK)
        else:
            self._break_at(argument)

    def _break_at(self, argument: str) -> None:
        match = re.fullmatch(r"(.+?)\s+(item|group)\s+([^a-z]+?)(?:\s+if\s+(.+))?", argument)
        if not match:
            raise self.usage()
        location, kind, coordinates, extra = match.groups()
        ids = _parse_id(coordinates)
        condition = spots.condition_for("global" if kind == "item" else "group", ids)
        if extra:
            condition += f" && ({extra})"
        # Forced, since a host function may bear the name of a kernel that is not built yet.
        with gdb.with_parameter("breakpoint pending", True):
            gdb.execute(f"break {location} -force-condition if {condition}")

    def complete(self, text: str, word: Optional[str]) -> Completion:
        if " " in text.lstrip():
            return _starting_with(word, ["item", "group"])
        names = [kernel.name for kernel in self.session.kernels()]
        return _starting_with(word, ["kernels", "errors", *names]) or gdb.COMPLETE_LOCATION


class Items(Subcommand):
    """List the work-items of the current group, and the line that each is at.
Usage: cl items

In a group of more than 64, neighbours that stand at the same place share a row."""

    name = "items"

    def run(self, argument: str) -> None:
        device, launch = self.session.running()
        items, current = device.items(), device.current()

        def state(item: WorkItem) -> tuple[str, str, Optional[Id]]:
            alone = len(items) <= 64 or item == current
            place = _show_place(device.place_of(item)) if item.live else ""
            return item.status.value, place, item.global_id if alone else None

        rows = [("  work-item", "local id", "state", "line")]
        for (status, place, _), neighbours in itertools.groupby(items, state):
            first, *others = neighbours
            label, local = _item_label(launch, first, current), launch.show(first.local_id)
            if others:
                label += " .. " + launch.show(others[-1].global_id)
                local += " .. " + launch.show(others[-1].local_id)
            rows.append((label, local, status, place))
        _print_table(rows)


class Item(Subcommand):
    """Look at the stack and variables of another work-item.
Usage: cl item X[,Y[,Z]]

Takes a global id. If that work-item has not started, the program runs on until it does,
past all breakpoints. Stepping commands then go on in that work-item."""

    name = "item"

    def run(self, argument: str) -> None:
        device, launch = self.session.running()
        if argument and not self._go_to(device, launch, _parse_id(argument)):
            return
        item = device.current()
        if item is None or not device.is_selected():
            raise self.usage()
        gdb.execute("frame")
        stops.announce(launch, item)

    @staticmethod
    def _go_to(device: Device, launch: Launch, wanted: Id) -> bool:
        name = ",".join(map(str, wanted)) if any(wanted[launch.work_dim:]) else launch.show(wanted)
        if not launch.contains(wanted):
            raise gdb.GdbError(f"There is no work-item {name}: the global size is "
                               f"{launch.show(launch.global_size, ' x ')}, at offset "
                               f"{launch.show(launch.global_offset)}.")
        if device.switch_to(wanted):
            return True
        items = device.items()
        item = next((item for item in items if item.global_id == wanted), None)
        if item and item.live:
            device.show(item)
            return True
        group = tuple((i - offset) // size
                      for i, offset, size in zip(wanted, launch.global_offset, launch.local_size))
        if group[::-1] < items[0].group_id[::-1] or (item and item.status == Status.FINISHED):
            raise gdb.GdbError(f"Work-item {name} has finished. To stop in it on the next run: "
                               f"cl break {launch.kernel} item {name}")
        if not inferior.is_live():
            raise gdb.GdbError(f"Work-item {name} had not started.")
        return device.run_to(wanted)


class Each(Subcommand):
    """Show the value of an expression in every live work-item of the group.
Usage: cl each EXPRESSION

A work-item is live from its start to its end. They run in turn, from one barrier to the
next, so those after the current one show their values at the last barrier."""

    name = "each"

    def run(self, argument: str) -> None:
        if not argument:
            raise self.usage()
        device, launch = self.session.running()
        current = device.current()
        thread, selected = gdb.selected_thread(), gdb.selected_frame()
        function, level = selected.name(), selected.level()
        rows = [("  work-item", "line", argument)]
        try:
            for item in device.items():
                if item.live:
                    device.show(item)
                    rows.append((_item_label(launch, item, current),
                                 *self._evaluate(argument, function)))
        finally:
            if current and current.live:
                device.show(current)
            if gdb.selected_thread() != thread:  # In cuda-gdb, switching leaves the GPU.
                thread.switch()
            inferior.select_frame(level)
        _print_table(rows)

    @staticmethod
    def _evaluate(expression: str, function: Optional[str]) -> tuple[str, str]:
        """In the work-item's frame of the selected function, or else wherever it has a meaning."""
        innermost = gdb.selected_frame().level()
        frames = [frame for frame in inferior.frames()
                  if frame.level() >= innermost and frame.function()]
        failures = []
        for frame in [frame for frame in frames if frame.name() == function] or frames:
            frame.select()
            place = _show_place(frame.find_sal())
            try:
                return place, gdb.parse_and_eval(expression).format_string(pretty_structs=False)
            except gdb.error as error:
                failures.append((place, f"<{str(error).rstrip('.')}>"))
        return failures[0] if failures else ("", "")

    def complete(self, text: str, word: Optional[str]) -> Completion:
        return gdb.COMPLETE_EXPRESSION


class Kernels(Subcommand):
    """List the kernels of all programs that can be debugged.
Usage: cl kernels"""

    name = "kernels"

    def run(self, argument: str) -> None:
        rows = [(kernel.name, kernel.runs, f"{kernel.file}:{kernel.line}")
                for kernel in self.session.kernels()]
        if rows:
            _print_table([("kernel", "debugged", "source"), *rows])
        else:
            gdb.write("No program has been built for debugging yet.\n")


class Focus(Subcommand):
    """Debug only the named kernels, and leave all others at full speed.
Usage: cl focus [KERNEL...]

Without names, all kernels can be debugged again."""

    name = "focus"

    def run(self, argument: str) -> None:
        self.session.focus(argument.split())

    def complete(self, text: str, word: Optional[str]) -> Completion:
        return _starting_with(word, (kernel.name for kernel in self.session.kernels()))


class Queue(Subcommand):
    """List the commands that are pending, and what each waits for.
Usage: cl queue"""

    name = "queue"

    def run(self, argument: str) -> None:
        rows = [(f"#{command.number}", f"{command.queue:#x}", command.status, command.name,
                 ", ".join(f"#{other}" if other else "a user event" for other in command.waits_for))
                for command in queues.pending()]
        if rows:
            _print_table([("", "queue", "state", "command", "waits for"), *rows])
        else:
            gdb.write("No command is pending.\n")


class Buffer(Subcommand):
    """Show the memory that a pointer argument of the kernel stands for.
Usage: cl buffer ARGUMENT [FIRST[,COUNT]]

The driver knows its length, and the source its type. COUNT defaults to "print elements"."""

    name = "buffer"

    def run(self, argument: str) -> None:
        match = re.fullmatch(r"(\w+)(?:\s+([0-9]+)(?:\s*[, ]\s*([0-9]+))?)?", argument)
        if not match:
            raise self.usage()
        device, launch = self.session.running()
        name, arguments = match[1], device.memory_arguments()
        if name not in arguments:
            raise gdb.GdbError(f'Kernel {launch.kernel} has no pointer argument "{name}". '
                               f"It has: {', '.join(arguments) or 'none'}.")
        address, size = arguments[name]
        element = device.element_type(name)
        length = size // element.sizeof
        first = int(match[2] or 0)
        if first and first >= length:
            raise gdb.GdbError(f"{name} has only {length} elements.")
        limit = gdb.parameter("print elements")
        end = min(length, first + int(match[3] or (limit if isinstance(limit, int) else length)))

        gdb.write(f"{name}: {length} x {element} ({size} bytes) at {address:#x}\n")
        pointer = gdb.Value(address).cast(element.pointer())
        is_byte = element.sizeof == 1 and element.strip_typedefs().code != gdb.TYPE_CODE_STRUCT
        values = (pointer[index] for index in range(first, end))
        self._print_rows(first, [str(int(v)) if is_byte else v.format_string(pretty_structs=False)
                                 for v in values])
        if end < length and not match[3]:
            gdb.write(f"... {length - end} more: cl buffer {name} {end}\n")

    @staticmethod
    def _print_rows(first: int, cells: Sequence[str]) -> None:
        width = max(map(len, cells), default=0)
        room = shutil.get_terminal_size().columns - 12
        per_row = next((count for count in (16, 8, 4, 2) if count * (width + 2) <= room), 1)
        _print_table([(f"[{first + start}]",
                       "  ".join(cell.rjust(width) for cell in cells[start:start + per_row]))
                      for start in range(0, len(cells), per_row)])

    def complete(self, text: str, word: Optional[str]) -> Completion:
        return _starting_with(word, (name for device in self.session.devices if device.launch()
                                     for name in device.memory_arguments()))


def register(session: Session) -> None:
    Prefix()
    for command in Subcommand.__subclasses__():
        command(session)
