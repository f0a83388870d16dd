"""Core files, lldb, the machine interface that editors use, and PyOpenCL."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MANUAL = (ROOT / "docs/debugging.md").read_text()

PYOPENCL = """
import numpy, pathlib, pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
queue = cl.CommandQueue(context)
out = cl.Buffer(context, cl.mem_flags.READ_WRITE, 32)
program = cl.Program(context, (pathlib.Path(__file__).parent / "tour.cl").read_text()).build()
program.rotate_left(queue, (8,), (4,), out, cl.LocalMemory(16))
result = numpy.empty(8, numpy.int32)
cl.enqueue_copy(queue, result, out)
print(result)
"""

RELEASED_BY_A_COPY = """
import numpy, pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices(cl.device_type.CPU))
first, second = cl.CommandQueue(context), cl.CommandQueue(context)
flags = numpy.zeros(2, numpy.int32)
out = cl.Buffer(context, cl.mem_flags.USE_HOST_PTR, hostbuf=flags)
source = "kernel void k(volatile global int* flags) { flags[1] = 1; while (!flags[0]) {} }"
cl.Program(context, source).build().k(first, (1,), None, out)
first.flush()
while not flags[1]:
    pass
cl.enqueue_copy(second, out, numpy.ones(1, numpy.int32))
first.finish()
print("released")
"""


def test_a_core_file_shows_the_line_and_every_work_item(own):
    # gdb writes the file, since the system may send core files anywhere.
    own.gdb("options=-debug build=tour.cl wild:8:4", "run", "gcore crash", CRULLER_DEBUG="off")
    t = own.core("crash", "bt", "info locals", "print cl_global_id[0]", "cl each mine", "cl item 7",
                 "print mine", "print cl_local_id[0]", "cl buffer out")
    line = own.place("wild").split(":")[1]
    assert re.match(rf"#0 .*wild \(out=0x\w+\) at .*/scale.cl:{line}\n", t["bt"])
    assert "mine = 18" in t["info locals"] and t.value("print cl_global_id[0]") == "6"
    assert re.findall(r"(\d+)$", t["cl each mine"], re.MULTILINE) == ["18", "21"]
    assert "// wild barrier" in t["cl item 7"]
    assert t.value("print mine") == "21" and t.value("print cl_local_id[0]") == "3"
    assert t["cl buffer out"].split("[0]")[1].split() == "0 3 6 9 12 15 0 0".split()


def test_lldb(shared):
    commands = ["breakpoint set -n rotate_left -c 'cl_global_id[0] == 5'", "run",
                "breakpoint delete 1", *["next"] * 5, "frame variable", "p cl_local_id[0] + theirs",
                "p tile", "step", "bt", "breakpoint set -n total -c 'cl_global_id[0] == 1'",
                "continue", "breakpoint delete 2", *["next"] * 10, "p 1000 + me * 10 + reach",
                "breakpoint set -n halve", "continue", "frame variable v", "finish",
                "continue"]
    output = shared.execute(["lldb-22", "-x", "-b", *[word for c in commands for word in ("-o", c)],
                             "--", shared.debuggee, "build=tour.cl", "rotate_left:8:4", "total:4:4",
                             "shapes:1"])
    for line in ("(int) mine = 50", "(int) theirs = 60", "(unsigned long) 61", "(int) 1012",
                 "([0] = 40, [1] = 50, [2] = 60, [3] = 70)", "v = (1.5, 2.5, 3.5, 4.5)",
                 "= (0.75, 1.25, 1.75, 2.25)", "rotate_left: 10 20 30 0 50 60 70 40"):
        assert line in output
    assert re.search(r"frame #0: .*`wait_for_all\(round=1\).*\n.*frame #1: .*`rotate_left", output)
    assert "warning" not in output


def test_an_editor_drives_it_through_the_machine_interface(shared):
    """With the commands that VS Code sends for the launch.json in docs/debugging.md."""
    text = re.search(r"```json(.*?)```", MANUAL, re.DOTALL)[1]
    text = text.replace("${userHome}/cruller/build", str(shared.build))
    configuration, = json.loads(text)["configurations"]
    settings = {entry["name"]: entry["value"] for entry in configuration["environment"]}
    gdb = subprocess.Popen(
        ["gdb", "-nx", "--interpreter=mi", "--args", shared.debuggee, "build=tour.cl",
         "rotate_left:65536:4"], cwd=shared.folder, env=shared.environment | settings, text=True,
        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def send(command, until="^"):
        print(command, file=gdb.stdin, flush=True)
        for line in gdb.stdout:
            print(line, end="")
            assert "Python Exception" not in line and not line.startswith("^error")
            if line.startswith(until):
                return line
        raise EOFError(command)

    try:
        send("-gdb-set mi-async on")
        for command in configuration["setupCommands"]:
            send("-interpreter-exec console " + json.dumps(command["text"], ensure_ascii=False))
        place = f'"{shared.folder}/{shared.place("barrier")}"'
        send(f'-break-insert -f -c "cl_global_id[0] == 65533" {place}')
        assert 'func="rotate_left"' in send("-exec-run", "*stopped")
        send("-break-insert " + place)
        assert 'reason="end-stepping-range"' in send("-exec-next", "*stopped")
        assert 'name="mine",value="655330"' in send("-stack-list-variables --all-values")
        assert 'reason="exited-normally"' in send("-exec-continue", "*stopped")
    finally:
        gdb.kill()
        gdb.wait()


def test_pyopencl_with_the_binary_that_it_cached_outside_the_debugger(own):
    (own.folder / "app.py").write_text(PYOPENCL)
    script = f"{own.folder.name}/app.py"
    own.folder = own.folder.parent / "elsewhere"
    own.folder.mkdir()
    assert own.execute(["/usr/bin/python3", f"../{script}"]) == "[10 20 30  0 50 60 70 40]\n"
    assert list(own.cache.glob("pyopencl/*/*/binary"))
    t = own.debug(f"../{script}", f"cl break {own.place('last')} item 6", "run", "print theirs",
                  "continue", program="/usr/bin/python3")
    assert t.value("print theirs") == "70" and "[10 20 30  0 50 60 70 40]" in t["continue"]


def test_copies_go_on_while_the_plain_form_runs(shared):
    output = shared.execute(["/usr/bin/python3", "-c", RELEASED_BY_A_COPY], CRULLER_DEBUG="on")
    assert "debugging is on" in output and output.endswith("released\n")


def test_the_manuals_transcript_is_true(shared):
    transcript = "".join(re.findall(r"```console\n(.*?)```", MANUAL, re.DOTALL))
    steps = [step.splitlines() for step in transcript.split("(gdb) ")[1:]]
    t = shared.debug("", *[step[0] for step in steps], program=ROOT / "examples/rainfall.py")
    expected = [line for step in steps for line in step[1:]]
    assert len(expected) > 10
    printed = iter(t.text.splitlines())
    for line in expected:
        pattern = ".*".join(map(re.escape, line.split("…")))
        assert any(re.match(pattern, candidate) for candidate in printed), line
