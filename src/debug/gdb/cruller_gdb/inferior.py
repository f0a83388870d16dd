"""Reads the debugged process. libcruller.so is stripped, so its records are read by offset."""

from __future__ import annotations

import itertools
import re
import struct
from typing import Iterator, Optional

import gdb


def address_of(symbol: str) -> Optional[int]:
    """Works in whatever language the selected frame has."""
    try:
        answer = gdb.execute(f"info address {symbol}", to_string=True)
    except gdb.error:
        return None
    found = re.search(r"0x[0-9a-f]+", answer or "")
    return int(found[0], 16) if found else None


def read_bytes(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def read_words(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack(f"<{count}Q", read_bytes(address, 8 * count))


def read_text(address: int) -> str:
    text = b""
    while b"\0" not in text:
        # An aligned piece cannot reach into a page that is not there.
        text += read_bytes(address + len(text), 64 - (address + len(text)) % 64)
    return text[:text.index(0)].decode(errors="replace")


def write_words(address: int, *words: int) -> None:
    gdb.selected_inferior().write_memory(address, struct.pack(f"<{len(words)}Q", *words))


def exists() -> bool:
    """As a process or as a core file."""
    return bool(gdb.selected_inferior().pid)


def is_live() -> bool:
    return exists() and gdb.selected_inferior().connection.type != "core"


def frames() -> Iterator[gdb.Frame]:
    """Of the selected thread, from the innermost on."""
    frame: Optional[gdb.Frame] = gdb.newest_frame()
    while frame is not None:
        yield frame
        frame = frame.older()


def select_frame(level: int) -> None:
    next(itertools.islice(frames(), level, None)).select()


def is_watchpoint(point: gdb.Breakpoint) -> bool:
    return point.type in (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT, gdb.BP_READ_WATCHPOINT,
                          gdb.BP_ACCESS_WATCHPOINT)
