"""The driver under cruller trace and perf."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CRULLER = Path(os.environ["BUILD_FOLDER"]) / "bin" / "cruller"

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


@pytest.fixture
def run(tmp_path):
    (tmp_path / "app.py").write_text(APPLICATION)
    environment = dict(os.environ, XDG_CACHE_HOME=tmp_path, HOME=tmp_path, PYOPENCL_NO_CACHE="1")

    def run(*words):
        return subprocess.run(words, cwd=tmp_path, env=environment, text=True, capture_output=True)

    return run


def test_trace_writes_calls_builds_commands_and_their_dependencies(run, tmp_path):
    result = run(CRULLER, "trace", "-o", "my trace.json", "--", sys.executable, "app.py")
    assert result.returncode == 7, result.stderr
    assert re.findall(r"^(dawdle|dash) +(\d+) ", result.stderr, re.MULTILINE) == [
        ("dawdle", "3"), ("dash", "1")]

    events = json.loads((tmp_path / "my trace.json").read_text())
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


def test_trace_refuses_a_file_that_it_cannot_write(run):
    result = run(CRULLER, "trace", "-o", "no/such/folder.json", "--", "echo", "ran")
    assert result.returncode != 0 and result.stdout == ""
    assert "cannot write" in result.stderr


def test_perf_names_kernels(run):
    record = ["perf", "record", "-q", "-N", "-o", "perf.data", "-e", "cpu-clock:u", "--"]
    if not shutil.which("perf") or run(*record, "true").returncode != 0:
        pytest.skip("perf is missing, or may not record here")
    run(*record, CRULLER, "run", "--", sys.executable, "app.py")
    assert "dawdle" in run("perf", "report", "-i", "perf.data", "--stdio", "--sort", "symbol").stdout
