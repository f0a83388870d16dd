"""PyOpenCL's scan, sort and reduction."""

import numpy as np
import pyopencl as cl
import pyopencl.array as device
from pyopencl.algorithm import RadixSort
from pyopencl.scan import InclusiveScanKernel

from .timing import Figures, best_milliseconds


def measure() -> Figures:
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    numbers = np.random.default_rng(1).integers(0, 1 << 30, 1 << 22, np.int32)
    values, sums = device.to_device(queue, numbers), device.to_device(queue, numbers)

    scan = InclusiveScanKernel(context, np.int32, "a ^ b", neutral="0")
    yield "pyopencl_scan", best_milliseconds(lambda: scan(values, sums), queue.finish), "ms"
    np.testing.assert_array_equal(sums.get(), np.bitwise_xor.accumulate(numbers))

    few = numbers[:1 << 18]
    keys, sort = device.to_device(queue, few), RadixSort(context, "int *a", "a[i]", ["a"])
    yield "pyopencl_sort", best_milliseconds(lambda: sort(keys, key_bits=30), queue.finish), "ms"
    np.testing.assert_array_equal(sort(keys, key_bits=30)[0][0].get(), np.sort(few))

    yield "pyopencl_reduction", best_milliseconds(lambda: device.max(values), queue.finish), "ms"
    np.testing.assert_equal(device.max(values).get(), numbers.max())
