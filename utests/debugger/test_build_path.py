"""Which contexts debug, and which file their debug information names."""

import re
import subprocess
from pathlib import Path

KERNEL = "// A comment.\nkernel void saxpy(global int* out) {\n  out[0] = 5;\n}\n"


def notices(output):
    return re.findall(r"^cruller: (.*)", output, re.MULTILINE)


def saved_path(output):
    notice, = notices(output)
    return Path(re.search(r"source saved as (.*) \(", notice)[1])


def test_only_a_debugger_turns_debugging_on(own):
    (own.folder / "k.txt").write_text(KERNEL)
    steps = "build=k.txt options=-DA=1 build=k.txt options=-debug build=k.txt"
    t = own.gdb(steps, "run")
    assert re.findall(r"options: \[(.*)\]", t.text) == ["-debug", "-DA=1 -debug", "-debug"]
    assert all("debugging is on" in notice and "CRULLER_DEBUG=off" in notice
               for notice in notices(t.text)) and len(notices(t.text)) == 3

    assert own.run("build=k.txt") == "options: []\n"
    assert own.execute(["strace", "-o", "calls", own.debuggee, "build=k.txt"]) == "options: []\n"
    off = own.gdb("build=k.txt saxpy:1", "break saxpy", "run", CRULLER_DEBUG="off")
    assert "options: []" in off["run"] and "saxpy: 5" in off["run"] and not notices(off.text)


def test_a_context_keeps_the_answer_that_it_got_when_it_was_made(own):
    (own.folder / "k.cl").write_text(KERNEL)
    steps = ["pause", "build=k.cl", "saxpy:1", "context", "build=k.cl", "saxpy:1"]
    # The shell becomes gdb, and so the parent of what it attaches to.
    script = ('"$0" "$@" & until grep -q "^State:.T" /proc/$!/status; do sleep 0.01; done; '
              "exec gdb -nx -batch -p $! -ex 'set breakpoint pending on' -ex 'break saxpy' "
              "-ex 'handle SIGSTOP nostop nopass' -ex 'shell kill -CONT '$! "
              "-ex 'handle SIGCONT nostop' -ex continue -ex kill")
    output = own.execute(["sh", "-c", script, own.debuggee, *steps])
    assert re.search(r"options: \[\]\n.*saxpy: 5.*options: \[-debug\].*Breakpoint 1, saxpy", output,
                     re.DOTALL)


def test_source_is_saved_read_only_under_a_stable_name(own):
    (own.folder / "k.txt").write_text(KERNEL)
    t = own.gdb("build=k.txt saxpy:1", "break saxpy.cl:3", "run")
    assert "3\t  out[0] = 5;" in t["run"]
    saved = saved_path(t.text)
    assert saved.name == "saxpy.cl" and own.cache in saved.parents
    assert saved.read_text() == KERNEL and saved.stat().st_mode & 0o777 == 0o400

    # With a warm cache too, a damaged copy is replaced and a link is not followed.
    saved.unlink()
    (own.folder / "precious").write_text("precious")
    saved.symlink_to(own.folder / "precious")
    t = own.gdb("build=k.txt saxpy:1", "break saxpy.cl:3", "run")
    assert "3\t  out[0] = 5;" in t["run"] and "more recent" not in t.text
    assert (own.folder / "precious").read_text() == "precious" and not saved.is_symlink()


def test_without_a_cache_the_source_lasts_as_long_as_the_process(own):
    (own.folder / "k.txt").write_text(KERNEL)
    t = own.gdb("build=k.txt saxpy:1", "break saxpy", "run", "continue", CRULLER_CACHE="off")
    assert "3\t  out[0] = 5;" in t["run"]
    assert not saved_path(t.text).exists() and not list(own.cache.rglob("*.cl"))


def test_the_users_own_file_is_found(own):
    def named(**settings):
        notice, = notices(own.run("build=k.txt", CRULLER_DEBUG="on", **settings))
        return re.search(r"source (?:is|saved as) (.*) \(", notice)[1]

    def write(path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
        return str(path)

    write(own.folder / "k.txt", KERNEL + "\n\n__constant int defeat_cache_12ab = 0;")
    write(own.folder / "almost.cl", KERNEL.replace("5", "6"))
    write(own.folder / "shifted.cl", "\n" + KERNEL)
    elsewhere = write(own.folder.parent / "elsewhere/far.cl", KERNEL)
    assert named().startswith(str(own.cache))
    assert named(CRULLER_SOURCE_PATH="/nowhere:../elsewhere") == elsewhere

    write(own.folder / "build/copy.cl", KERNEL)
    mine = write(own.folder / "src/größe x/mine.cl", "\ufeff" + KERNEL.replace("\n", "\r\n"))
    assert named() == mine
    t = own.gdb("build=k.txt saxpy:1", "break mine.cl:3", "run")
    assert "Breakpoint 1, saxpy" in t["run"]

    # A context that does not debug searches nowhere, whatever the options.
    assert own.cache in saved_path(own.run("options=-debug", "build=k.txt")).parents


def test_line_directives_are_honoured(own):
    (own.folder / "template.in").write_text("\n" * 40 + KERNEL)
    (own.folder / "k.txt").write_text('#line 41 "template.in"\n' + KERNEL)
    t = own.gdb("build=k.txt saxpy:1", "break template.in:43", "run")
    assert "43\t  out[0] = 5;" in t["run"]


def test_a_binary_from_outside_the_debugger_is_rebuilt_from_its_source(own):
    (own.folder / "k.cl").write_text(KERNEL)
    own.run("build=k.cl", "save=k.bin")
    t = own.gdb("load=k.bin saxpy:1", "break k.cl:3", "run")
    assert "3\t  out[0] = 5;" in t["run"]

    subprocess.run(["rm", "-r", own.cache / "cruller"], check=True)
    t = own.gdb("load=k.bin saxpy:1", "break k.cl:3", "run")
    notice, = notices(t.text)
    assert "no source to debug" in notice and "saxpy: 5" in t["run"]
