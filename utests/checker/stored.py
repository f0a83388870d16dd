"""Stores a program's binary the first time, as applications do, and runs it from that file."""

from pathlib import Path

import numpy as np
import pyopencl as cl

SOURCE = "kernel void triple(global int* p) { p[get_global_id(0)] *= 3; }"

context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue, stored = cl.CommandQueue(context), Path("triple.bin")
if not stored.exists():
    program = cl._cl._Program(context, SOURCE)
    program.build(b"")
    stored.write_bytes(program.get_info(cl.program_info.BINARIES)[0])
program = cl._cl._Program(context, context.devices, [stored.read_bytes()])
program.build(b"")

numbers = np.arange(4, dtype=np.int32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
kernel = cl.Kernel(program, "triple")
kernel.set_arg(0, buffer)
cl.enqueue_nd_range_kernel(queue, kernel, (4,), None)
cl.enqueue_copy(queue, numbers, buffer)
print(numbers)
