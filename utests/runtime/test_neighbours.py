"""The driver with other programs: under cruller trace and perf, beside other drivers, in a JVM,
and with an allocator that fails."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

BUILD = Path(os.environ["BUILD_FOLDER"])
CRULLER = BUILD / "bin" / "cruller"

APPLICATION = """
import os, sys, pyopencl as cl
os.chdir("/")
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
first, second = cl.CommandQueue(context), cl.CommandQueue(context)
out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4096)
program = cl.Program(context, '''
    kernel void dawdle(volatile global uint* o) {
        for (int i = 0; i < 20000; ++i) o[get_global_id(0)] += i;
    }
    kernel void dash(global uint* o) { *o = 1; }''').build(['-DUNUSED="é ü"'])
for _ in range(3):
    event = program.dawdle(first, (1024,), (16,), out)
program.dash(second, (1,), None, out, wait_for=[event]).wait()
sys.exit(7)
"""

EVERY_PLATFORM = """
import numpy, pyopencl as cl
contexts = [cl.Context(platform.get_devices()[:1]) for platform in cl.get_platforms()]
queues = [cl.CommandQueue(context) for context in contexts]
for queue in queues * 2:
    out = numpy.zeros(4096, numpy.float32)
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, out.nbytes)
    source = "kernel void k(global float* o) { o[get_global_id(0)] = 8; }"
    cl.enqueue_copy(queue, buffer, out)
    cl.Program(queue.context, source).build().k(queue, out.shape, None, buffer)
    cl.enqueue_copy(queue, out, buffer)
    print(queue.device.platform.name, round(out.mean()), sep=":")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "app.py").write_text(APPLICATION)
    environment = dict(os.environ, XDG_CACHE_HOME=tmp_path, HOME=tmp_path, PYOPENCL_NO_CACHE="1")

    def run(*words, **variables):
        return subprocess.run(words, cwd=tmp_path, env=environment | variables, text=True,
                              capture_output=True)

    return run


def test_trace_writes_calls_builds_commands_and_their_dependencies(run, tmp_path):
    result = run(CRULLER, "trace", "-o", "my 100%%real trace.json", "--", sys.executable, "app.py")
    assert result.returncode == 7, result.stderr
    assert re.findall(r"^(dawdle|dash) +(\d+) ", result.stderr, re.MULTILINE) == [
        ("dawdle", "3"), ("dash", "1")]

    events = json.loads((tmp_path / "my 100%real trace.json").read_text())
    slices = [event for event in events if event["ph"] == "X"]
    assert {"api", "build", "kernel"} <= {event["cat"] for event in slices}
    named = {event["name"]: event for event in slices}
    assert "é ü" in named["clBuildProgram"]["args"]["arguments"]
    assert named["dawdle"]["args"]["size"] == "1024 in groups of 16"

    def around(end):
        return next(s["name"] for s in slices if s["tid"] == end["tid"]
                    and s["ts"] <= end["ts"] <= s["ts"] + s["dur"])

    starts = {event["id"]: around(event) for event in events if event["ph"] == "s"}
    arrows = {(starts[event["id"]], around(event)) for event in events if event["ph"] == "f"}
    assert arrows == {("clEnqueueNDRangeKernel", "dawdle"), ("clEnqueueNDRangeKernel", "dash"),
                      ("dawdle", "dash")}


def test_trace_keeps_the_status_under_a_parent_that_ignores_its_children(run):
    result = run("env", "--ignore-signal=CHLD", CRULLER, "trace", "--", "sh", "-c", "exit 7")
    assert result.returncode == 7


def test_trace_refuses_a_file_that_it_cannot_write(run):
    result = run(CRULLER, "trace", "-o", "no/such/folder.json", "--", "echo", "ran")
    assert result.returncode != 0 and result.stdout == ""
    assert "cannot write" in result.stderr


def test_perf_names_kernels(run):
    record = ["perf", "record", "-q", "-N", "-o", "perf.data", "-e", "cpu-clock:u", "--"]
    if not shutil.which("perf") or run(*record, "true").returncode != 0:
        pytest.skip("perf is missing, or may not record here")
    run(*record, CRULLER, "run", "--", sys.executable, "app.py")
    report = run("perf", "report", "-i", "perf.data", "--stdio", "--sort", "symbol")
    assert "dawdle" in report.stdout


def test_other_drivers_share_the_process(run, tmp_path):
    """Those of the system, or else those that the benchmarks use."""
    peers = os.environ.get("CRULLER_PEERS")
    others = list(Path(peers).glob("*/etc/OpenCL/vendors/*.icd") if peers
                  else Path("/etc/OpenCL/vendors").glob("pocl*.icd"))
    if not others:
        pytest.skip("no other driver is installed")
    for index, file in enumerate(others):
        shutil.copy(file, tmp_path / f"{index}.icd")
    (tmp_path / "cruller.icd").write_text(f"{BUILD}/lib/libcruller.so\n")
    preload = f"{peers}/intel/lib/libstdc++.so.6" if peers else ""

    result = run(sys.executable, "-c", EVERY_PLATFORM, OCL_ICD_VENDORS=f"{tmp_path}/",
                 LD_PRELOAD=preload)
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()
    assert lines.count("Cruller:8") == 2 and len(lines) > 2
    assert all(line.endswith(":8") for line in lines)


@pytest.mark.skipif(not shutil.which("java"), reason="Java is not installed")
def test_a_jvm_keeps_its_signals(run):
    result = run(CRULLER, "run", "--", "java", "-Xcheck:jni", Path(__file__).parent / "Guest.java",
                 BUILD / "utests/runtime/libguest.so")
    assert (result.returncode, result.stdout, result.stderr) == (0, "196605\n" * 3, "")


def test_any_one_allocation_may_fail(run):
    heat = BUILD / "examples/heat", "256", "3"
    driver = {"OCL_ICD_VENDORS": f"{BUILD}/lib/libcruller.so", "CRULLER_DEVICES": "cpu"}
    assert run(*heat, **driver).returncode == 0
    codes = set()
    for number in itertools.count(1):
        result = run(*heat, **driver, FAILING_MALLOC=str(number),
                     LD_PRELOAD="libfailing_malloc.so", LD_LIBRARY_PATH=BUILD / "utests/runtime")
        if "malloc fails" not in result.stdout:
            break
        if result.returncode != 0:
            refusal = re.fullmatch(r"heat: cannot .* error (-\d+)\)\n", result.stderr)
            assert refusal, f"allocation {number}: {result.stderr}"
            codes.add(int(refusal[1]))
    # Out of host memory, of buffer memory and of resources; and the loader's "no platform".
    assert {-6} <= codes <= {-6, -4, -5, -1001}
