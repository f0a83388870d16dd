"""darktable's pixel pipeline, as it exports a raw picture with its default modules."""

import os
import re
import struct
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from .timing import Figures

WIDTH, HEIGHT, WHITE = 3000, 2000, 16000

#: TIFF's field types, by the struct format of one value.
TYPES = {"B": 1, "s": 2, "H": 3, "I": 4, "ii": 10}


def raw_picture() -> bytes:
    """A DNG file of waves and squares behind a Bayer filter."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    colour = x % 2 + y % 2
    waves, squares = np.sin(x / 90 + colour) * np.cos(y / 70), (x // 150 + y // 170) % 2
    pixels: bytes = ((0.25 + 0.2 * waves + 0.15 * squares) * WHITE).astype("<u2").tobytes()

    matrix = [n for value in (67, -6, -10, -43, 124, 21, -9, 22, 57) for n in (value, 100)]
    fields: dict[int, tuple[str, list[int]]] = {
        254: ("I", [0]), 256: ("I", [WIDTH]), 257: ("I", [HEIGHT]), 258: ("H", [16]),
        259: ("H", [1]), 262: ("H", [32803]), 271: ("s", [*b"Synthetic\0"]),
        272: ("s", [*b"Chart\0"]), 273: ("I", [8]), 277: ("H", [1]), 278: ("I", [HEIGHT]),
        279: ("I", [len(pixels)]), 33421: ("H", [2, 2]), 33422: ("B", [0, 1, 1, 2]),
        50706: ("B", [1, 4, 0, 0]), 50717: ("I", [WHITE]), 50721: ("ii", matrix),
        50778: ("H", [21]),
    }
    data, directory = pixels, struct.pack("<H", len(fields))
    for tag, (form, values) in fields.items():
        content = struct.pack(f"<{len(values)}{form[0].replace('s', 'B')}", *values)
        if len(content) > 4:
            content, data = struct.pack("<I", 8 + len(data)), data + content
        directory += struct.pack("<HHI4s", tag, TYPES[form], len(values) // len(form), content)
    return b"II*\0" + struct.pack("<I", 8 + len(data)) + data + directory + bytes(4)


def export(picture: Path, settings: Path) -> str:
    output = picture.with_suffix(".pfm")
    output.unlink(missing_ok=True)
    command = ["darktable-cli", str(picture), str(output), "--core", "--configdir", str(settings)]
    return subprocess.check_output([*command, "-d", "opencl", "-d", "perf"], text=True)


def measure() -> Figures:
    settings = Path(os.environ["XDG_CACHE_HOME"], "darktable-settings")
    with TemporaryDirectory() as folder:
        picture = Path(folder, "chart.dng")
        picture.write_bytes(raw_picture())
        # The first run notes the device, and turns it off because it is a CPU.
        if not (settings / "darktablerc").exists():
            export(picture, settings)
        text = (settings / "darktablerc").read_text()
        enabled = re.sub(r"(?m)^(cldevice_v4_.*=(?:\S+ ){7})1", r"\g<1>0", text)
        (settings / "darktablerc").write_text(enabled)
        logs = [export(picture, settings) for _ in range(3)]
    if not all("on GPU" in log for log in logs):
        raise RuntimeError("darktable does not use the device")
    times = re.findall(r"pixel pipeline processing took ([\d.]+)", "".join(logs))
    yield "darktable_export", 1e3 * min(map(float, times)), "ms"
