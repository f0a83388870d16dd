"""Kernels of OpenCL C 3.0 on shared virtual memory. Those named bad_* have a bug each."""

import numpy as np
import pyopencl as cl

SOURCE = """
#define G get_global_id(0)
typedef struct { global int* data; } Holder;
void put(int* p, long i, int value) { p[i] = value; }

kernel void from_the_middle(global int* p) { put(p, (long)G - 32, 1); }
kernel void bad_from_the_middle(global int* p) { put(p, (long)G - 31, 1); }
kernel void through_holder(global Holder* holder) { put(holder->data, G, 2); }
kernel void bad_through_holder(global Holder* holder) { put(holder->data, G + 1, 2); }
kernel void bad_race(global Holder* holder) { put(holder->data, G / 2, G); }
kernel void bad_null(global Holder* holder) { put(holder->data, G, 3); }

#define COUNT(p, scope) atomic_fetch_add_explicit(p, 1, memory_order_relaxed, memory_scope_##scope)
kernel void scoped(global atomic_int* p) {
  COUNT(p, device);
  COUNT(p + 1 + get_group_id(0), work_group);
}
kernel void bad_scope(global atomic_int* p) { COUNT(p, work_group); }
"""

context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
program = cl._cl._Program(context, SOURCE)
program.build(b"-cl-std=CL3.0")


def run(name, array):
    kernel = cl.Kernel(program, name)
    kernel.set_arg(0, cl.SVM(array))
    cl.enqueue_nd_range_kernel(queue, kernel, (64,), (16,)).wait()


def holder_of(address):
    holder = cl.fsvm_empty(context, 1, np.uint64)
    holder[0] = address
    return holder


for data in cl.fsvm_empty(context, 64, np.int32), np.zeros(64, np.int32):
    run("from_the_middle", data[32:])
    assert (data == 1).all()
    run("through_holder", holder_of(data.ctypes.data))
    assert (data == 2).all()

data = cl.fsvm_empty(context, 64, np.int32)
run("scoped", data)
run("bad_scope", data)
run("bad_from_the_middle", data[32:])
run("bad_through_holder", holder_of(data.ctypes.data))
run("bad_race", holder_of(data.ctypes.data))
run("bad_null", holder_of(0))
