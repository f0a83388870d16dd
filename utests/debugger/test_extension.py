"""`cruller debug` and its `cl` commands."""

import re


def rows(table):
    return [re.split(r"  +", line.strip()) for line in table.splitlines()]


def stops(text):
    return re.findall(r"^\[(\w+): work-item ([\d,]+)", text, re.MULTILINE)


def test_looking_around_a_group(shared):
    place = shared.place
    t = shared.debug("build=tour.cl rotate_left:12:4", f"cl break {place('last')} item 5", "run",
                     "cl info", "cl items", "cl each mine + 1", "cl each cl_local_id[0]",
                     "print mine", "cl item 7", "bt", "print cl_global_id[0]", "up", "print theirs",
                     "cl each me", "print me", "cl item 4", "cl item 1", "cl item 12", "cl item x",
                     "cl buffer out", "cl buffer scratch 1,2", "cl buffer me", "continue")
    assert "[rotate_left: work-item 5 (group 1, local id 1)]" in t["run"]
    assert dict(rows(t["cl info"])) == {
        "kernel": "rotate_left", "global size": "12", "global offset": "0", "local size": "4",
        "groups": "3", "work-item": "5", "local id": "1", "group": "1"}
    assert rows(t["cl items"])[1:] == [
        ["4", "0", "finished"], ["* 5", "1", "running", place("last")],
        ["6", "2", "at barrier", place("inner barrier")],
        ["7", "3", "at barrier", place("inner barrier")]]
    assert rows(t["cl each mine + 1"])[1:] == [
        ["* 5", place("last"), "51"], ["6", place("second"), "61"], ["7", place("second"), "71"]]
    assert [row[-1] for row in rows(t["cl each cl_local_id[0]"])[1:]] == ["1", "2", "3"]
    assert t.value("print mine") == "50"

    assert "wait_for_all (round=3)" in t["cl item 7"]
    assert t.frames("bt")[:2] == ["wait_for_all", "rotate_left"]
    assert t.value("print cl_global_id[0]") == "7"
    assert t.value("print theirs") == "40" and t.value("print me") == "3"
    assert "Work-item 4 has finished" in t["cl item 4"] and "has finished" in t["cl item 1"]
    assert "There is no work-item 12" in t["cl item 12"] and "Expected X" in t["cl item x"]

    assert t["cl buffer out"].startswith("out: 12 x int (48 bytes)")
    assert rows(t["cl buffer out"])[1] == "[0] 10 20 30 0 50 0 0 0 0 0 0 0".split()
    assert rows(t["cl buffer scratch 1,2"])[1] == ["[1]", "50", "60"]
    assert "It has: out, scratch" in t["cl buffer me"]
    assert "rotate_left: 10 20 30 0 50 60 70 40, sum 660" in t["continue"]


def test_other_work_items_do_not_steal_a_step(shared):
    t = shared.debug("build=tour.cl rotate_left:8:4", f"break {shared.place('barrier')}",
                     f"break {shared.place('inner barrier')}", "run", "next", "print tile", "next",
                     "step", "finish", "info breakpoints", "continue", "continue")
    assert [item for _, item in stops(t.text)] == ["0"] * 5 + ["4", "5"]
    assert t.value("print tile") == "{0, 10, 20, 30}"
    assert len(re.findall(r"keep y", t["info breakpoints"])) == 2


def test_going_on_in_another_work_item(shared):
    t = shared.debug("build=tour.cl rotate_left:400:4", "break rotate_left", "run", "cl item 2",
                     "cl items", "cl item 1", "next", "print mine", "cl item 398", "next 2",
                     "print mine", "delete", "continue")
    assert stops(t["cl item 2"]) == [("rotate_left", "2")]
    assert [row[2] for row in rows(t["cl items"])[1:]] == \
        ["at barrier", "at barrier", "running", "not started"]
    assert stops(t["next"]) == [("rotate_left", "1")] and "// after" in t["next"]
    assert t.values("print mine") == ["10", "3980"]
    assert f"sum {10 * sum(range(400))}" in t["continue"]


def test_a_private_variable_is_watched_across_barriers(shared):
    t = shared.debug("build=tour.cl total:8:4", f"cl break {shared.place('round')} item 1", "run",
                     "watch reach", "next", "delete 1", *["continue"] * 4)
    assert re.findall(r"New value = (\d+)", t.text) == ["2", "1", "0"]
    assert {item for _, item in stops(t.text)} == {"1"}


def test_an_interrupt_shows_the_work_item_that_hangs(shared):
    t = shared.debug("build=tour.cl hangs:8:4", "cl break hangs item 5", "run", "delete",
                     "python import os; os.kill(gdb.selected_inferior().pid, 2)", "continue")
    assert "SIGINT" in t["continue"] and stops(t["continue"]) == [("hangs", "5")]
    assert " hangs (out=" in t["continue"]


def test_only_the_groups_in_focus_run_the_plain_form(shared):
    """An internal breakpoint, which the extension ignores, counts the plain form's work-items."""
    count = "python counter = gdb.Breakpoint('cruller_call_grid', internal=True); " \
            "counter.ignore_count = 10**9"
    t = shared.debug("build=tour.cl grid:1024,1024:4,2", count,
                     f"cl break {shared.place('loop')} item 1023,1022 if i == 2",
                     "cl break grid group 1,3 if cl_local_id[0] + cl_local_id[1] == 4",
                     "break grid if cl_group_id[1] == 9 && (out && get_group_id(0) == 0) && 0",
                     "run",
                     "cl kernels", "continue", "print sum", "continue",
                     "python print(counter.hit_count)")
    assert stops(t.text) == [("grid", "7,7"), ("grid", "1023,1022")]
    assert t.value("print sum") == str(2 * 2045)
    assert f"sum {3 * 1024 * 1024 * 1023}" in t.all("continue")[1]
    assert t["python print(counter.hit_count)"] == "24\n"
    runs = {row[0]: row[1] for row in rows(t["cl kernels"])}
    assert runs["grid"] == "groups with a breakpoint" and runs["scale"] == "no (full speed)"


def test_conditions_that_single_out_nobody_miss_no_stop(shared):
    t = shared.debug("build=tour.cl run:16:2 copy:16:2",
                     "break run if cl_global_id[0] == 3 || cl_global_id[0] == 9",
                     "break copy if !(cl_group_id[0] == 0 && 1) && cl_global_id[0] == 2 + 3",
                     "cl break copy item 15", "run", *["continue"] * 4)
    assert stops(t.text) == [("run", "3"), ("run", "9"), ("copy", "5"), ("copy", "15")]


def test_what_is_set_at_a_stop_widens_the_focus_until_it_is_gone(shared):
    t = shared.debug("build=tour.cl scale:64:4", "cl break scale item 7", "run", "watch -l out[40]",
                     "continue", "delete 2", "tbreak twice", "continue", "cl kernels", "run")
    assert [item for _, item in stops(t.text)] == ["7", "40", "41", "7"]
    assert rows(t["cl kernels"])[1][:2] == ["scale", "groups with a breakpoint"]


def test_kernels_outside_the_focus_run_at_full_speed(shared):
    t = shared.debug("build=tour.cl run:1 copy:1 scale:1", "break run", "cl break kernels", "run",
                     "cl kernels", "cl focus", "tbreak scale", "continue", "continue",
                     options=["--kernel", "copy", "--kernel", "cpoy"])
    assert stops(t.text) == [("copy", "0"), ("scale", "0")]
    assert "Breakpoint 1 is in a kernel that runs at full speed" in t["run"]
    assert ["copy", "all groups", f"{shared.folder}/tour.cl:20"] in rows(t["cl kernels"])


def test_an_item_breakpoint_holds_when_its_program_is_built_again(own):
    (own.folder / "j.cl").write_text("kernel void run(global int* out) { *out = 1; }")
    (own.folder / "k.cl").write_text("kernel void pad() {} kernel void run(global int* out) {}")
    t = own.debug("build=j.cl run:4:4 build=k.cl run:4:4", "cl break run item 1", "run", "continue")
    assert stops(t.text) == [("run", "1"), ("run", "1")]


def test_a_fault_outside_the_focus_is_explained(shared):
    t = shared.debug("build=tour.cl wild:8:4", "cl break wild item 0", "run", "continue")
    assert "SIGSEGV" in t["continue"] and "ran at full speed" in t["continue"]


def test_breaking_in_all_kernels(shared):
    t = shared.debug("build=tour.cl free:1 link=linked.cl,library.cl linked:1", "cl break kernels",
                     "run", "continue", "continue")
    assert stops(t.text) == [("free", "0"), ("linked", "0")]


def test_breaking_on_errors(shared):
    t = shared.debug("build=tour.cl mistake splits:4:4", "cl break errors", "run", "continue",
                     "cl items", "continue")
    assert re.search(r"clCreateKernel: .*no_such_kernel.*\n#\d+ .* in makeMistake", t["run"])
    assert re.search(r"#\d+ .* in splits .*\n.*// other barrier", t.all("continue")[0])
    assert [row[2:] for row in rows(t["cl items"])[2:4]] == [
        ["at barrier", shared.place("one barrier")], ["running", shared.place("other barrier")]]


def test_a_barrier_missed_by_returning_and_a_breakpoint_out_of_range(own):
    (own.folder / "k.cl").write_text(
        "kernel void early(global int* out) {\n  if (get_global_id(0) == 2) return;\n"
        "  barrier(CLK_LOCAL_MEM_FENCE);\n}")
    t = own.debug("build=k.cl early:4:4", "cl break errors", "run", "delete",
                  "cl break early item 99", "continue")
    assert re.search(r"in early .*k.cl:3", t["run"]) and stops(t["run"]) == [("early", "0")]
    assert "Breakpoint 2 did not stop" in t["continue"]


def test_a_host_function_may_bear_the_name_of_a_kernel(own):
    (own.folder / "k.cl").write_text("kernel void launch(global int* out) { *out = 1; }")
    t = own.debug("build=k.cl launch:4 launch:4", "cl break launch item 2", "run", "continue",
                  "continue")
    assert re.findall(r"Breakpoint [\d.]+, launch \((\w+)", t.text) == ["out", "out"]


def test_the_queue_shows_what_is_pending(shared):
    t = shared.debug("build=tour.cl gate scale:4", "cl queue", "break scale", "run", "cl queue")
    before, during = t.all("cl queue")
    assert before == "No command is pending.\n"
    assert [row[:1] + row[2:] for row in rows(during)[1:4]] == [
        ["#1", "queued", "FillBuffer", "a user event"], ["#2", "queued", "Marker", "#1"],
        ["#3", "running", "scale"]]


def test_help_completion_and_mistakes(shared):
    names = ["break", "buffer", "each", "focus", "info", "item", "items", "kernels", "queue"]
    script = shared.build / "share/cruller/gdb/cruller.py"
    t = shared.gdb("build=tour.cl scale:4", "break scale", "run", f"source {script}", "help cl",
                   "complete cl ", "complete cl buffer s", "complete cl break rot",
                   "complete cl break scale i", "cl break scale", "cl nonsense", "cl info", "kill",
                   "cl items")
    assert re.findall(r"^cl (\w+) -- ", t["help cl"], re.MULTILINE) == names
    assert t["complete cl "].split()[1::2] == names
    assert t["complete cl buffer s"] == "cl buffer scratch\n"
    assert t["complete cl break rot"] == "cl break rotate_left\n"
    assert t["complete cl break scale i"] == "cl break scale item\n"
    assert "Usage: cl break LOCATION item" in t["cl break scale"]
    assert "Undefined cl command" in t["cl nonsense"]
    assert ["kernel", "scale"] in rows(t["cl info"])
    assert "not stopped inside a kernel" in t["cl items"]


def test_stepping_over_sub_group_functions(shared):
    place = shared.place
    t = shared.debug("build=lanes.cl lanes:8:4", f"cl break {place('reduce')} item 6", "run",
                     "cl items", "next", "print total", "next", "print theirs", "continue")
    assert [row[2:] for row in rows(t["cl items"])[1:]] == \
        [["at sub-group function", place("reduce")]] * 2 + \
        [["running", place("reduce")], ["not started"]]
    assert [item for _, item in stops(t.text)] == ["6"] * 3
    assert (t.value("print total"), t.value("print theirs")) == ("26", "8")
