"""Blocks that are enqueued, and C++ for OpenCL, in the debugger."""


def test_a_breakpoint_in_a_block_shows_what_it_captured(shared):
    t = shared.debug("device-queue options=-cl-std=CL2.0 build=children.cl parent:64",
                     f"break {shared.place('child')} if cl_global_id[0] == 40", "run", "bt",
                     "print id", "print factor", "print out[39]", "next", "print out[40]",
                     "continue")
    assert t.frames("bt")[0] == "__parent_block_invoke"
    assert [t.value(f"print {each}") for each in ("id", "factor", "out[39]", "out[40]")] == [
        "40", "3", "117", "120"]
    assert f"sum {3 * sum(range(64))}\n" in t["continue"]


def test_a_method_shows_its_object(shared):
    t = shared.debug("options=-cl-std=CLC++2021 build=classes.cl scaled:64",
                     f"break {shared.place('method')} if cl_global_id[0] == 5", "run",
                     "print *this", "print value", "up", "print scaler", "continue")
    assert "Scaler<int>::apply" in t["run"]
    assert t.value("print *this") == t.value("print scaler") == "{factor = 3}"
    assert t.value("print value") == "5"
    assert f"sum {3 * sum(range(64))}\n" in t["continue"]
