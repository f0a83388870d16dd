"""Kernels on an NVIDIA GPU, in an unmodified program under cuda-gdb."""

import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not (shutil.which("cuda-gdb") and Path("/dev/nvidiactl").exists()),
                                reason="needs an NVIDIA GPU and cuda-gdb")


@pytest.fixture
def gpu(shared):
    """Runs commands on tour.cl."""
    return lambda steps, *commands: shared.debug(f"build=tour.cl {steps}", *commands,
                                                 options=["--device", "cuda"])


def test_arguments_locals_and_frames(gpu, shared):
    store = shared.place("store")
    session = gpu("scale:64:32", "break scale if cl_global_id[0] == 37", "run", "print count",
                  "print weights", "print pair", "cl info", "delete",
                  f"cl break {shared.place('twice')} item 37", "continue", "bt", "print value",
                  "delete", f"cl break {store} item 37", "continue", "print id", "print squares",
                  "print scaled", "print result", "print primes", "print out[37]", "delete",
                  "continue")
    assert "options: [-debug]" in session["run"]
    assert "[scale: work-item 37 (group 1, local id 5)]" in session["run"]
    assert session.value("print count") == "7"
    assert session.value("print weights") == "{1.5, 2.5, 3.5, 4.5}"
    assert session.value("print pair") == "{tag = 42, share = 0.25}"
    assert "global size    64" in session["cl info"]
    assert session.frames("bt") == ["twice", "scale"]
    assert session.value("print value") == "44"
    assert session.value("print id") == "37"
    assert session.value("print squares") == "{1, 4, 9}"
    assert session.value("print scaled") == "{55.5, 92.5, 129.5, 166.5}"
    assert session.value("print result") == "88"
    assert session.value("print primes") == "{2, 3, 5, 7}"
    assert session.value("print out[37]") == "0"
    assert "scale: 22 24 26 29 31 33 36 38" in session.all("continue")[-1]


def test_stepping_local_memory_and_other_work_items(gpu, shared):
    session = gpu("rotate_left:8:4", f"cl break {shared.place('after')} item 5", "run",
                  "print tile", "print scratch[2]", "delete", "next", "print theirs", "cl item 7",
                  "print mine", "cl each mine", "cl item 5", "step", "bt", "continue")
    assert session.value("print tile") == "{40, 50, 60, 70}"
    assert session.value("print scratch[2]") == "60"
    assert session.value("print theirs") == "60"
    assert "work-item 7 (group 1, local id 3)" in session["cl item 7"]
    assert session.value("print mine") == "70"
    assert [row.split()[-1] for row in session["cl each mine"].splitlines()[1:]] == [
        "40", "50", "60", "70"]
    assert session.frames("bt") == ["wait_for_all", "rotate_left"]
    assert "rotate_left: 10 20 30 0 50 60 70 40" in session["continue"]
