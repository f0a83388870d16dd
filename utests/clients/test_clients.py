"""Debian's OpenCL programs, unchanged, under `cruller run`."""

import re
import subprocess
import warnings

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.clmath
import pytest
from pyopencl.scan import InclusiveScanKernel


def output_of(*command):
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert process.stderr == ""
    return process.stdout


def test_clinfo_gets_an_answer_to_every_query():
    report = output_of("clinfo")
    assert re.search(r"Number of platforms +1\n +Platform Name +Cruller\n", report)
    assert re.search(r"Device Type +CPU", report)
    # clinfo builds a kernel to learn this.
    assert re.search(r"Preferred work group size multiple \(kernel\) +[1-9]", report)
    assert re.findall(r".*(?:error -?\d+|size mismatch).*", report) == []


def test_clpeak_measures_compute_and_latency():
    report = output_of("clpeak", "--device", "0", "--compute-sp", "--kernel-latency")
    assert "Platform: Cruller" in report
    figures = dict(re.findall(r"(float\d*|latency) +: ([\d.]+)", report))
    assert list(figures) == ["float", "float2", "float4", "float8", "float16", "latency"]
    assert all(float(figures[name]) > 0 for name in figures if name != "latency")


@pytest.mark.parametrize("routine", ["xaxpy", "xdot", "xnrm2"])
def test_clblast_agrees_with_the_host_blas(routine):
    report = output_of(f"clblast_test_{routine}", "-q")
    assert re.search(r"[1-9]\d* test\(s\) passed", report)
    assert not re.search(r"[1-9]\d* test\(s\) failed", report)


@pytest.fixture(scope="module")
def queue():
    (platform,) = cl.get_platforms()
    assert platform.name == "Cruller"
    return cl.CommandQueue(cl.Context(platform.get_devices(cl.device_type.CPU)))


@pytest.fixture
def values():
    return np.random.default_rng(1).uniform(-4, 4, 10_007).astype(np.float32)


def test_pyopencl_runs_a_kernel_built_from_source_and_from_its_own_cache(queue, values, tmp_path):
    source = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }"
    on_device = cl.array.to_device(queue, values)
    for _ in range(2):
        with warnings.catch_warnings():
            # PyOpenCL warns of a build log that is not empty, and of a cache that fails.
            warnings.simplefilter("error", UserWarning)
            program = cl.Program(queue.context, source).build(cache_dir=str(tmp_path))
        program.twice(queue, values.shape, None, on_device.data)
    np.testing.assert_array_equal(on_device.get(), 4 * values)


def test_pyopencl_array_arithmetic_and_reduction(queue, values):
    x = cl.array.to_device(queue, values)
    np.testing.assert_allclose((cl.clmath.sin(x) * x).get(), np.sin(values) * values, atol=1e-5)
    assert cl.array.max(x).get() == values.max()


def test_pyopencl_scan(queue, values):
    integers = (values * 100).astype(np.int32)
    scan = InclusiveScanKernel(queue.context, np.int32, "a + b", neutral="0")
    result = scan(cl.array.to_device(queue, integers))
    np.testing.assert_array_equal(result.get(), np.cumsum(integers))
