"""examples/heat-mpi.c under Open MPI, with its ranks talking over the loopback interface."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(os.environ["BUILD_FOLDER"])
CRULLER = BUILD / "bin/cruller"
HEAT = BUILD / "examples/heat-mpi"
MPIRUN = ("mpirun --allow-run-as-root --oversubscribe --mca plm isolated --mca pml ob1 "
          "--mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo "
          "--mca mpi_yield_when_idle 1").split()
RUN = [CRULLER, "run", "--device", "cpu", "--"]

pytestmark = pytest.mark.skipif(not HEAT.exists(), reason="Open MPI is not installed")


@pytest.fixture
def mpirun(tmp_path):
    def run(*words, **settings):
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), **settings}
        result = subprocess.run([*MPIRUN, *words], cwd=tmp_path, env=environment, text=True,
                                capture_output=True, stdin=subprocess.DEVNULL, timeout=300)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout
    return run


def assert_right(output, size, steps):
    plate = np.zeros((size, size))
    hot = slice(size * 3 // 8, size * 5 // 8)
    plate[hot, hot] = 100
    for _ in range(steps):
        wide = np.pad(plate, 1, "edge")
        plate = 0.2 * (plate + wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:])
    corner = float(re.search(r"to ([\d.]+), and the plate keeps 100.00%", output)[1])
    assert corner == pytest.approx(plate[hot.start, hot.start], abs=1e-3)


def test_ranks_compile_once_and_write_their_own_logs_and_traces(mpirun, tmp_path):
    output = mpirun("-np", "4", CRULLER, "trace", "--device", "cpu", "--", HEAT, "30", "50",
                    CRULLER_LOG_LEVEL="info", CRULLER_LOG_FILE="log-%r")
    assert_right(output, 30, 50)
    logs = [(tmp_path / f"log-{rank}").read_text() for rank in range(4)]
    assert sorted(log.count("started the compiler") for log in logs) == [0, 0, 0, 1]
    assert sum("hit for programs/" in log for log in logs) == 3
    for rank in range(4):
        events = json.loads((tmp_path / f"cruller-trace-{rank}.json").read_text())
        assert sum(event.get("cat") == "kernel" for event in events) == 50


def test_ranks_keep_to_their_processors(mpirun):
    bound = ["-np", "2", "--use-hwthread-cpus", "--bind-to", "hwthread:overload-allowed"]
    assert mpirun(*bound, *RUN, HEAT, "16", "1").count("compute units: 1\n") == 2

    # With more threads than that, each is still where its rank may be.
    watch = """
import os, subprocess, sys, time
rank, allowed = subprocess.Popen(sys.argv[1:]), set()
while rank.poll() is None:
    try:
        for task in os.listdir(f"/proc/{rank.pid}/task"):
            if open(f"/proc/{rank.pid}/task/{task}/comm").read().startswith("cruller-"):
                allowed |= os.sched_getaffinity(int(task))
    except OSError:
        pass
    time.sleep(0.005)
print("kept:", allowed == os.sched_getaffinity(0))
sys.exit(rank.returncode)"""
    output = mpirun(*bound, "/usr/bin/python3", "-c", watch, *RUN, HEAT, "1024", "200",
                    CRULLER_THREADS="3")
    assert output.count("kept: True") == 2


def test_one_rank_runs_under_the_debugger_and_the_others_at_full_speed(mpirun, tmp_path):
    heat = [HEAT, "24", "3"]
    debug = [CRULLER, "debug", "--device", "cpu", "-batch", "-ex",
             "tbreak diffuse if cl_global_id[0] == 10 && cl_global_id[1] == 1", "-ex", "run",
             "-ex", "print now[2 * 24 + 10]", "-ex", "continue", "--"]
    output = mpirun("-np", "1", *RUN, *heat, ":", "-np", "1", *debug, *heat, ":",
                    "-np", "1", *RUN, *heat, CRULLER_LOG_LEVEL="info", CRULLER_LOG_FILE="log-%r")
    assert "$1 = 100\n" in output
    assert_right(output, 24, 3)
    logs = [(tmp_path / f"log-{rank}").read_text() for rank in range(3)]
    assert ["-debug" in log for log in logs] == [False, True, False]


def test_each_rank_is_checked(mpirun, tmp_path):
    mpirun("-np", "2", CRULLER, "check", "--json", "findings-%r.json", "--", HEAT, "16", "3")
    for rank in range(2):
        report = json.loads((tmp_path / f"findings-{rank}.json").read_text())
        assert report["findings"] == report["notes"] == []
