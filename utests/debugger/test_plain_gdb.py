"""An unmodified program in gdb with nothing loaded."""

import re

import pytest


def test_a_kernel_steps_like_a_c_function(shared):
    t = shared.gdb("build=tour.cl scale:64", "break scale if cl_global_id[0] == 37", "run", "list",
                   "info args", "next 3", "info locals", "print primes", "print scaled.y",
                   "print weights.s3", "print weights.hi", "print get_global_id(0)", "step", "bt",
                   "finish", "next", "set var result = 1000000", "continue")
    assert shared.place("first") in t["run"]
    assert "int squares[3] = {1, 4, 9};" in t["list"]
    assert t["info args"].splitlines()[2:] == [
        "count = 7", "weights = {1.5, 2.5, 3.5, 4.5}", "pair = {tag = 42, share = 0.25}"]
    assert re.findall(r"^\w+", t["info locals"], re.M) == ["id", "squares", "scaled", "result"]
    assert "id = 37\nsquares = {1, 4, 9}\nscaled = {55.5, 92.5, 129.5, 166.5}" in t["info locals"]
    assert t.value("print primes") == "{2, 3, 5, 7}"
    assert t.value("print scaled.y") == "92.5"
    assert t.value("print weights.s3") == "4.5"
    assert t.value("print weights.hi") == "{3.5, 4.5}"
    assert t.value("print get_global_id(0)") == "37"
    assert "twice (value=44)" in t["step"]
    assert t.frames("bt") == ["twice", "scale", "cruller_call_scale", "cruller_work_item"]
    assert "Backtrace stopped" not in t["bt"]
    assert re.search(r"Value returned is \$\d+ = 88", t["finish"])
    total = sum(2 * (i + 7) + 8 + int(i * 0.375) for i in range(64))
    assert f"sum {total - 88 + 1000000}\n" in t["continue"]


def test_everyday_names_stop_only_in_the_kernel(shared):
    t = shared.gdb("build=tour.cl run:1 copy:1 scale:1 free:1", "break run", "break copy",
                   "break scale", "break tour.cl:free", "run", *["continue"] * 4)
    stops = re.findall(r"hit Breakpoint [\d.]+, (\S+)", t.text)
    assert stops == ["run", "copy", "scale", "free"]
    assert "free: 3, sum 3" in t.all("continue")[3]


def test_next_over_a_barrier_stays_in_the_work_item(shared):
    t = shared.gdb("build=tour.cl rotate_left:8:4",
                   f"tbreak {shared.place('barrier')} if cl_global_id[0] == 5", "run", "print tile",
                   "next", "print tile", "print *scratch@4", "next", "print theirs", "step", "next",
                   "finish", "print mine", "print cl_local_id", "print cl_group_id", "continue")
    assert t.values("print tile") == ["{40, 50, 20, 30}", "{40, 50, 60, 70}"]
    assert t.value("print *scratch@4") == "{40, 50, 60, 70}"
    assert t.value("print theirs") == "60"
    assert "wait_for_all (round=1)" in t["step"]
    assert t.value("print mine") == "50"
    assert t.value("print cl_local_id") == t.value("print cl_group_id") == "{1, 0, 0}"
    assert "rotate_left: 10 20 30 0 50 60 70 40" in t["continue"]


def test_stops_come_in_the_order_of_the_work_items(shared):
    t = shared.gdb("build=tour.cl rotate_left:8:4", f'dprintf {shared.place("before")},"a%d ", me',
                   f'dprintf {shared.place("after")},"b%d ", mine', "run")
    assert "a0 a1 a2 a3 b0 b10 b20 b30 a0 a1 a2 a3 b40 b50 b60 b70" in t["run"]


def test_stepping_off_the_end_goes_on_to_the_next_breakpoint(shared):
    t = shared.gdb("build=tour.cl run:2", "break run", "run", "next", "next",
                   "print cl_global_id[0]")
    assert "Breakpoint 1, run" in t.all("next")[1]
    assert t.value("print cl_global_id[0]") == "1"


def test_a_watchpoint_stops_at_the_line_that_writes(shared):
    t = shared.gdb("build=tour.cl scale:64", "tbreak scale", "run", "watch -l out[50]", "continue",
                   "print id")
    assert "Old value = 0\nNew value = 140" in t["continue"]
    line = int(shared.place("store").split(":")[1])
    # As in C, the stop comes after the instruction that wrote.
    assert re.search(rf"tour.cl:({line}|{line + 1})\n", t["continue"])
    assert t.value("print id") == "50"


def test_a_wild_pointer_stops_at_its_line(shared):
    t = shared.gdb("build=tour.cl wild:8:4", "run", "bt", "info locals")
    assert "SIGSEGV" in t["run"] and shared.place("wild") in t["run"]
    assert t.frames("bt")[0] == "wild"
    assert "id = 6\nmine = 18\ntarget = 0x10\n" in t["info locals"]


def test_finish_shows_vectors_and_structs(shared):
    functions = {"halve": "{0.75, 1.25, 1.75, 2.25}", "negate": "{-1, -2, -3, -4}",
                 "widen": "{1.5, 2.5, 3.5, 4.5, 1.5, 2.5, 3.5, 4.5}",
                 "retag": "{tag = 100, share = 0.25}", "ends": "{1.5, 7}"}
    t = shared.gdb("build=tour.cl shapes:1", *[f"break {name}" for name in functions], "run",
                   *["finish", "continue"] * len(functions))
    assert re.findall(r"Value returned is \$\d+ = (.*)", t.text) == list(functions.values())
    assert "shapes: 110," in t.text


def test_byte_vectors_print_as_numbers(shared):
    t = shared.gdb("build=tour.cl hangs:1", f"break {shared.place('spin')}", "run", "print pixel")
    assert t.value("print pixel") == "{1, 2, 200, 4}"


def test_functions_can_be_called(shared):
    t = shared.gdb("build=tour.cl shapes:1", f"break {shared.place('shapes')}", "run",
                   "print twice(21)", "print halve(weights)", "print negate(whole)",
                   "print retag(pair, 5)", "print ends(wide)")
    if "Couldn't write extended state status" in t.text:
        pytest.skip("this gdb can call no function on this processor")
    assert t.value("print twice(21)") == "42"
    assert t.value("print halve(weights)") == "{0.75, 1.25, 1.75, 2.25}"
    assert t.value("print negate(whole)") == "{-1, -2, -3, -4}"
    assert t.value("print retag(pair, 5)") == "{tag = 5, share = 0.25}"
    assert t.value("print ends(wide)") == "{1.5, 7}"


def test_breakpoints_in_headers_and_linked_programs(shared):
    t = shared.gdb("link=linked.cl,library.cl linked:4",
                   f"break {shared.place('triple')} if cl_global_id[0] == 3", "run", "bt", "up",
                   "print cl_global_id[0]", "continue")
    assert t.frames("bt")[:3] == ["triple", "offset", "linked"]
    for marker in ("triple", "offset", "linked"):
        assert f"{shared.folder}/{shared.place(marker)}" in t["bt"]
    assert t.value("print cl_global_id[0]") == "3"
    assert "linked: 1 4 7 10" in t["continue"]


def test_a_missed_barrier_is_reported_with_both_lines(shared):
    output = shared.run("build=tour.cl", "leaves_early:8:4", "splits:8:4", "leaves_early:8:4",
                        "rotate_left:8:4", CRULLER_DEBUG="on")
    output = output.replace(f"{shared.folder}/", "")
    assert re.findall("cruller: missed barrier (.*)", output) == [
        f"in kernel leaves_early: work-item 0 waits at {shared.place('lone barrier')}, "
        f"but work-item 2 returned at {shared.place('early return')}",
        f"in kernel splits: work-item 0 waits at {shared.place('one barrier')}, "
        f"but work-item 2 waits at another barrier at {shared.place('other barrier')}"]
    assert "leaves_early: 1 1 0 1 1 1 0 1" in output and "splits: 1 1 1 1 1 1 1 1" in output


@pytest.mark.parametrize("level", ["", "x86-64"])
def test_the_plain_form_computes_what_the_fast_form_does(shared, level):
    steps = ["options=-cl-std=CL3.0", "build=results.cl", "divides:4", "hoards:8:8", "stages:12:4",
             "passes:3"]
    plain = shared.run(*steps, "waits:4:4", CRULLER_DEBUG="on", CRULLER_CPU=level)
    for line in ("divides: 0 100 50 33", "hoards: 262137 262138", "five is in group 1",
                 "stages: 400 400 400 400 401 401 401 401, sum 4812", "passes: 3223 91 2048"):
        assert line in plain
    assert "waits: 14 13 12 11" in plain and "missed barrier" not in plain
    assert shared.run(*steps).split("divides")[1] in plain
