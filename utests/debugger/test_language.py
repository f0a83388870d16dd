"""What OpenCL C 2.0 and 3.0 add, as gdb shows it."""

BUILD = "options=-cl-std=CL3.0 build=language.cl"


def test_generic_pointers_show_what_they_point_to(shared):
    t = shared.gdb(f"{BUILD} visit:1", f"break {shared.place('generic')}", "run", "continue",
                   "next", "print *place", "continue", "print *place", "print place == &last[0]")
    assert t.values("print *place") == ["7", "-1"]
    assert t.value("print place == &last[0]") == "1"


def test_both_forms_share_the_programs_variables(shared):
    # Only the last, smaller group is in focus, so the fast form makes the visits before it.
    t = shared.debug(f"{BUILD} visit:70:16 total:1",
                     f"break {shared.place('visited')} if cl_global_id[0] == 64", "run",
                     "print visits", "print last", "print launches", "print own",
                     "set var visits = 1000", "continue")
    assert t.value("print visits") == "165"
    assert t.value("print last") == "{8, 8}"
    assert (t.value("print launches"), t.value("print own")) == ("5", "6")
    assert "total: 1005" in t["continue"]
