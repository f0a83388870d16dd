"""Uses the API wrongly through the kernels named bad_*, and rightly through the others."""

import ctypes

import numpy as np
import pyopencl as cl

NAMES = ("bad_two_queues bad_out_of_order bad_transfer bad_mapped bad_released bad_kept_alive "
         "bad_unmap unmapped_in_time "
         "by_event by_finish by_barrier by_user_event in_halves unmapped from_binary").split()
SOURCE = "".join(f"kernel void {name}(global int* p) {{ p[get_global_id(0)] = 1; }}\n"
                 for name in NAMES)

context = cl.Context(cl.get_platforms()[0].get_devices())
first, second = cl.CommandQueue(context), cl.CommandQueue(context)
loose = cl.CommandQueue(context, None, cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
program = cl._cl._Program(context, SOURCE)
program.build(b"")
host = np.zeros(64, np.int32)


def fresh():
    for queue in first, second, loose:
        queue.finish()
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=host)


def run(name, queue, memory, size=64, offset=0, after=None):
    kernel = cl.Kernel(program, name)
    kernel.set_arg(0, memory)
    return cl.enqueue_nd_range_kernel(queue, kernel, (size,), None, (offset,), after)


buffer = fresh()
run("bad_two_queues", first, buffer)
run("bad_two_queues", second, buffer)

buffer = fresh()
run("bad_out_of_order", loose, buffer)
run("bad_out_of_order", loose, buffer)

buffer = fresh()
run("bad_transfer", first, buffer)
cl.enqueue_copy(second, host, buffer)

buffer = fresh()
view, _ = cl.enqueue_map_buffer(first, buffer, cl.map_flags.READ, 0, (64,), np.int32)
run("bad_mapped", first, buffer)
view.base.release(first)
run("unmapped", first, buffer)

buffer = fresh()
view, _ = cl.enqueue_map_buffer(first, buffer, cl.map_flags.WRITE, 0, (64,), np.int32)
view.base.release(first)
run("bad_unmap", second, buffer)

buffer, gate = fresh(), cl.UserEvent(context)
view, _ = cl.enqueue_map_buffer(first, buffer, cl.map_flags.WRITE, 0, (64,), np.int32)
run("unmapped_in_time", second, buffer, after=[gate])
view.base.release(first).wait()
gate.set_status(cl.command_execution_status.COMPLETE)

buffer = fresh()
stale = cl.Kernel(program, "bad_released")
stale.set_arg(0, buffer)
buffer.release()
for failing in (lambda: cl.enqueue_nd_range_kernel(first, stale, (64,), None),
                lambda: cl.Kernel(program, "absent")):
    try:
        failing()
    except cl.Error:
        pass

buffer, gate = fresh(), cl.UserEvent(context)
run("unmapped", first, buffer, after=[gate])
stale = cl.Kernel(program, "bad_kept_alive")
stale.set_arg(0, buffer)
buffer.release()
cl.enqueue_nd_range_kernel(first, stale, (64,), None)
gate.set_status(cl.command_execution_status.COMPLETE)

# New buffers would take the place of a released one.
opencl = ctypes.CDLL("libOpenCL.so.1")
handle = ctypes.c_void_p(fresh().int_ptr)
other, others = cl.Kernel(program, "unmapped"), [fresh() for _ in range(20)]
assert opencl.clSetKernelArg(ctypes.c_void_p(other.int_ptr), 0, ctypes.c_size_t(8),
                             ctypes.byref(handle)) == cl.status_code.INVALID_MEM_OBJECT

buffer = fresh()
run("by_event", second, buffer, after=[run("by_event", first, buffer)])

buffer = fresh()
run("by_finish", first, buffer)
first.finish()
run("by_finish", second, buffer)

buffer = fresh()
run("by_barrier", loose, buffer)
cl.enqueue_barrier(loose)
run("by_barrier", loose, buffer)

buffer = fresh()
gate = cl.UserEvent(context)
run("by_user_event", second, buffer, after=[gate])
run("by_user_event", first, buffer).wait()
gate.set_status(cl.command_execution_status.COMPLETE)

buffer = fresh()
run("in_halves", first, buffer, 32)
run("in_halves", second, buffer, 32, 32)

buffer = fresh()
binaries = program.get_info(cl.program_info.BINARIES)
assert b"__cruller_checked" not in binaries[0]
program = cl._cl._Program(context, context.devices, binaries)
program.build(b"")
run("from_binary", first, buffer, 65).wait()

opencl.clRetainMemObject(ctypes.c_void_p(buffer.int_ptr))
opencl.clRetainKernel(ctypes.c_void_p(stale.int_ptr))
