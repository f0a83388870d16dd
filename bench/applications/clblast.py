"""CLBlast's single-precision products, with its default parameters."""

from ctypes import CDLL, byref, c_float, c_size_t, c_void_p
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as device

from .timing import Figures, best_milliseconds

ROW_MAJOR, NOT_TRANSPOSED = 101, 111


def measure() -> Figures:
    library = CDLL("libclblast.so.1")
    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    random = np.random.default_rng(1)

    def operand(array: Any) -> list[object]:
        """A buffer, an offset, and a matrix's pitch or a vector's increment."""
        step = array.shape[1] if array.ndim == 2 else 1
        return [c_void_p(array.data.int_ptr), c_size_t(0), c_size_t(step)]

    for name, size, rank in ("Sgemm", 1024, 2), ("Sgemv", 2048, 1):
        shapes = [(size, size), (size,) * rank, (size,) * rank]
        a, b, c = (device.to_device(queue, random.random(s, np.float32)) for s in shapes)
        arguments = [ROW_MAJOR, *[NOT_TRANSPOSED] * rank, *[c_size_t(size)] * (rank + 1)]
        arguments += [c_float(1), *operand(a), *operand(b), c_float(0), *operand(c)]
        arguments += [byref(c_void_p(queue.int_ptr)), None]
        routine = library[f"CLBlast{name}"]
        time = best_milliseconds(lambda: routine(*arguments), queue.finish)
        np.testing.assert_allclose(c.get()[:8], a.get()[:8] @ b.get(), rtol=1e-3)
        yield f"clblast_{name.lower()}", time, "ms"
