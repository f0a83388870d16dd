#!/usr/bin/python3
"""Adds up a year's rain at a million stations, wrongly: docs/debugging.md finds the bug."""

from pathlib import Path

import numpy
import pyopencl
import pyopencl.array

STATIONS = 1_000_000

queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
program = pyopencl.Program(queue.context, Path(__file__).with_suffix(".cl").read_text()).build()

rain = (numpy.arange(STATIONS * 12, dtype=numpy.int32) % 97).reshape(STATIONS, 12)
monthly = pyopencl.array.to_device(queue, rain)
total = pyopencl.array.empty(queue, STATIONS, numpy.int32)
program.yearly(queue, (STATIONS * 12,), (12,), monthly.data, total.data)
print(f"The last station had {rain[-1].sum()} mm, and the kernel says {total.get()[-1]}.")
