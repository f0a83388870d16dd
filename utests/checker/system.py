"""Hands a kernel pointers to the system's memory, without calling any SVM function."""

import numpy as np
import pyopencl as cl

SOURCE = """
typedef struct { global int* data; } Holder;
kernel void fill(Holder holder, global Holder* table, ulong address) {
  size_t i = get_global_id(0);
  holder.data[i] = table->data[i] + ((global int*)address)[i];
}
"""

context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
program = cl._cl._Program(context, SOURCE)
program.build(b"-cl-std=CL3.0")
source, target = np.arange(64, dtype=np.int32), np.zeros(64, np.int32)
table = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.uint64([source.ctypes.data]))
kernel = cl.Kernel(program, "fill")
kernel.set_args(np.uint64(target.ctypes.data), table, np.uint64(source.ctypes.data))
cl.enqueue_nd_range_kernel(cl.CommandQueue(context), kernel, (64,), None).wait()
assert (target == 2 * source).all()
