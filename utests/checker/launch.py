"""launch.py FILE [KERNEL]...: runs a file's kernels, with arguments chosen by their names."""

import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

FLAGS = cl.mem_flags
COUNT = 64


def arguments(context, kernel):
    """Buffers hold 64 ints. `out` and `writeonly` are uninitialised, and the others count up."""
    def counting(flags=0, count=COUNT):
        return cl.Buffer(context, flags | FLAGS.COPY_HOST_PTR,
                         hostbuf=np.arange(count, dtype=np.int32))

    made = {}
    makers = {
        "in": counting,
        "alias": lambda: made["in"],
        "out": lambda: cl.Buffer(context, FLAGS.READ_WRITE, 4 * COUNT),
        "readonly": lambda: counting(FLAGS.READ_ONLY),
        "writeonly": lambda: cl.Buffer(context, FLAGS.WRITE_ONLY, 4 * COUNT),
        "part": lambda: made.setdefault("parent", counting(count=4 * COUNT))[:4 * COUNT],
        "next": lambda: made["parent"][4 * COUNT:8 * COUNT],
        "packets": lambda: cl.Pipe(context, 0, 4, COUNT, ()),
        "null": lambda: None,
        "scratch": lambda: cl.LocalMemory(4 * 16),
        "image": lambda: cl.Image(
            context, FLAGS.COPY_HOST_PTR,
            cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT), (8, 8),
            hostbuf=np.zeros((8, 8, 4), np.float32)),
    }
    names = [kernel.get_arg_info(i, cl.kernel_arg_info.NAME) for i in range(kernel.num_args)]
    return [made.setdefault(name, makers[name]()) for name in names], made


def main(path, *names):
    context = cl.Context(cl.get_platforms()[0].get_devices())
    queue = cl.CommandQueue(context)
    # Oclgrind, which runs the other files too, has no queues on the device.
    is_3_0, bits = path.endswith("-3.0.cl"), cl.command_queue_properties
    _on_device = is_3_0 and cl._cl.CommandQueue(context, None, [  # noqa: F841 (kernels use it)
        cl.queue_properties.PROPERTIES,
        bits.ON_DEVICE | bits.ON_DEVICE_DEFAULT | bits.OUT_OF_ORDER_EXEC_MODE_ENABLE])
    # Past PyOpenCL's own cache, which would add to the source.
    program = cl._cl._Program(context, Path(path).read_bytes().decode())
    program.build(b"-w -cl-kernel-arg-info" + (b" -cl-std=CL3.0" if is_3_0 else b""))
    for name in names or program.get_info(cl.program_info.KERNEL_NAMES).split(";"):
        kernel = cl.Kernel(program, name)
        values, _owners = arguments(context, kernel)
        for index, value in enumerate(values):
            kernel.set_arg(index, value)
        cl.enqueue_nd_range_kernel(queue, kernel, (COUNT,), (16,)).wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
