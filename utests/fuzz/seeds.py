"""seeds.py FOLDER: writes the inputs that each fuzzer starts from into FOLDER/NAME."""

import struct
import sys
from pathlib import Path

STORED = Path(__file__).parents[1] / "api/version-1"
BINARIES = [path.read_bytes() for path in sorted(STORED.glob("*.bin"))]
INTEGER, FLOAT, TEXT = range(3)


def program_note(binary):
    type_and_owner = struct.pack("<I", 0x43520002) + b"Cruller\0"
    at = binary.index(type_and_owner)
    size, = struct.unpack_from("<I", binary, at - 4)
    return binary[at + len(type_and_owner):][:size]


def packed(value):
    """As MessagePack, for short strings, lists and dictionaries."""
    if isinstance(value, str):
        return bytes([0xa0 + len(value)]) + value.encode()
    if isinstance(value, list):
        return bytes([0x90 + len(value)]) + b"".join(map(packed, value))
    pairs = (packed(key) + packed(item) for key, item in value.items())
    return bytes([0x80 + len(value)]) + b"".join(pairs)


def argument(kind, code, *values):
    data = struct.pack(f"<{len(values)}{code}", *values)
    header = struct.pack("<HHI", kind, struct.calcsize(code), len(values))
    return header + data + bytes(-len(data) % 8)


def call(*arguments, work_item=0, format_index=0):
    data = b"".join(arguments)
    return struct.pack("<IIQ", 16 + len(data), format_index, work_item) + data


DEPENDENCIES = [{"path": "tile.h", "hash": "0123"}]
SEEDS = {
    "binary": BINARIES,
    "notes": [
        *map(program_note, BINARIES),
        packed({"binary": "ELF", "log": "warning", "dependencies": DEPENDENCIES}),
        packed({"request": {"step": "compile", "source": "kernel void k() {}", "options": "-w",
                            "headers": [{"name": "a.h", "text": "int a;"}],
                            "device": {"target": {"architecture": "nvptx", "processor": "sm_90"}}},
                "dependencies": DEPENDENCIES}),
    ],
    "options": [
        b"-D N=4 -DSEPARATOR=',' -UDEBUG -I \"my kernels\" -Imy\\ headers -w -Werror",
        b"-cl-std=CL3.0\t-cl-fast-relaxed-math\r\n-cl-kernel-arg-info -debug -g",
        b"-create-library -enable-link-options -cl-no-signed-zeroes",
        '-DNAME=\\"größe\\" -I C:\\\\kernels'.encode(),
    ],
    "printf": [
        b"%-8d|%#06hx|%c%%\n\0" + call(*(argument(INTEGER, "i", n) for n in (-5, 255, 65))),
        b"%.2v4hlf %v2hhu %a \0" + b"".join(
            call(argument(FLOAT, "f", 1, 2, 3, 4), argument(INTEGER, "B", 7, 9),
                 argument(FLOAT, "e", 0.5), work_item=item) for item in (0, 1, 0)),
        b"%*.*s %p %lg\0" + call(argument(INTEGER, "i", 9), argument(INTEGER, "i", 2),
                                 argument(TEXT, "B", *b"text"), argument(INTEGER, "Q", 4096),
                                 argument(FLOAT, "d", 1e100)),
        b"\0" + call(argument(TEXT, "B", *b"%u\n"), argument(INTEGER, "I", 3),
                     format_index=2**32 - 1),
    ],
}

for name, inputs in SEEDS.items():
    folder = Path(sys.argv[1], name)
    folder.mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(inputs):
        (folder / str(index)).write_bytes(content)
