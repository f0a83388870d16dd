"""The on-disk cache, as `cruller build` fills it."""

import os
import signal
import stat
import subprocess

import pytest


def stored_bytes(cruller):
    return sum(path.stat().st_size for path in cruller.cache.glob("*/*"))


def test_hits_start_no_compiler(cruller):
    assert [cruller.compiles(*options) for options in (
        ["-DN=1"], ["-DN=1"], ["-DN=2"], ["-DN=1", "--target", "x86-64"], ["-DN=1"])] == [
        True, False, True, True, False]
    assert "programs         3 files" in cruller("cache")
    cruller.write("home/.cache/cruller/the user's", "own")
    cruller("cache", "--clear")
    assert "total            0 files" in cruller("cache")
    assert (cruller.cache.parent / "the user's").exists()
    assert cruller.compiles()


def test_the_clock_is_not_cached(cruller):
    assert all(cruller.compiles("-DN=__TIME__[7]") for _ in range(2))


def test_off_stores_nothing(cruller):
    assert cruller.compiles(CRULLER_CACHE="off")
    assert not list((cruller.folder / "home").iterdir())


def test_damaged_entries_are_replaced(cruller):
    cruller.compiles()
    expected = (cruller.folder / "k.bin").read_bytes()
    entry, = cruller.cache.glob("programs/*")
    whole = entry.read_bytes()
    for damaged in (b"", whole[:len(whole) // 2], whole[:-9] + b"\xff" + whole[-8:]):
        entry.unlink()
        entry.write_bytes(damaged)
        assert cruller.compiles()
        assert (cruller.folder / "k.bin").read_bytes() == expected
    assert not cruller.compiles()


def test_it_is_private_and_avoids_open_folders(cruller):
    cruller.compiles(before=["sh", "-c", 'umask 0; exec "$@"', "sh"])
    assert stat.S_IMODE(cruller.cache.stat().st_mode) == 0o700
    assert not cruller.compiles()

    for folder, mode, reason in ((cruller.cache, 0o755, "another user can enter"),
                                 (cruller.cache.parent, 0o777, "another user can change")):
        os.chmod(folder, mode)
        before = stored_bytes(cruller)
        assert cruller.compiles() and cruller.compiles("-DN=7")
        assert stored_bytes(cruller) == before
        assert f"{reason} {folder}" in cruller("cache", status=1)
        os.chmod(folder, 0o700)


def test_builds_go_on_where_nothing_can_be_stored(cruller):
    assert cruller.compiles(HOME="")
    assert cruller.compiles(CRULLER_CACHE_DIR=cruller.write("file") + "/cache")
    cruller.write("home/.cache/cruller/private/programs")
    os.chmod(cruller.cache, 0o700)
    assert cruller.compiles() and cruller.compiles()


def test_the_least_recently_used_goes_first(cruller):
    cruller.write("k.cl", "/*" + "padding " * 25000 + "*/ kernel void k(global int* o) { *o = N; }")
    for n in range(8):
        assert cruller.compiles(f"-DN={n}", CRULLER_CACHE_SIZE="1")
        assert stored_bytes(cruller) <= 2**20
        assert not cruller.compiles("-DN=0", CRULLER_CACHE_SIZE="1")
    assert cruller.compiles("-DN=1")


def test_32_processes_compile_once(cruller):
    cruller.write("k.cl")
    builds = [cruller.start("build", "k.cl", "-o", f"{i}.bin", "-DN=1", CRULLER_LOG_LEVEL="info")
              for i in range(32)]
    logs = [build.communicate()[0] for build in builds]
    assert [build.returncode for build in builds] == [0] * 32
    assert "".join(logs).count("started the compiler") == 1
    assert len({path.read_bytes() for path in cruller.folder.glob("*.bin")}) == 1


def test_a_killed_build_holds_up_no_other(cruller):
    doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(60))
    cruller.write("k.cl", '#include "endless.h"\nkernel void k(void) {}')
    cruller.write("endless.h", f"#define M0\n{doubling}M60")
    with cruller.start("build", "k.cl", "-o", "k.bin", "-DN=1", CRULLER_LOG_LEVEL="info") as first:
        assert any("started the compiler" in line for line in first.stdout)
        first.kill()
    cruller.write("endless.h", "")
    assert cruller.compiles()


@pytest.mark.parametrize("call", ["fchmod", "rename"])
def test_a_kill_in_mid_write_leaves_no_entry(cruller, call):
    cruller.write("k.cl")
    kill = ["strace", "-o", "/dev/null", "-e", f"inject=/^{call}:signal=KILL"]
    cruller("build", "k.cl", "-o", "k.bin", "-DN=1", before=kill, status=-signal.SIGKILL)
    draft, = cruller.cache.glob("programs/*")
    assert draft.name.startswith(".draft")
    assert cruller.compiles() and not cruller.compiles()
    cruller("cache", "--clear")
    assert not draft.exists()


@pytest.mark.parametrize("mode, is_used", [(0o1777, True), (0o777, False)])
def test_code_is_loaded_from_no_temporary_folder_that_others_can_replace(cruller, mode, is_used):
    (cruller.folder / "tmp").mkdir()
    os.chmod(cruller.folder / "tmp", mode)
    output = cruller("run", "--", cruller.build_folder / "examples/heat", "32", "1",
                     CRULLER_CACHE="off", CRULLER_DEBUG="on", CRULLER_DEVICES="cpu",
                     TMPDIR=str(cruller.folder / "tmp"), LD_DEBUG="files")
    assert "keeps 100.00%" in output and ("/code/" in output) == is_used


@pytest.mark.skipif(os.geteuid() != 0, reason="in a user's own namespace, / is another user's")
@pytest.mark.parametrize("options, prepare, compiles", [
    ("noexec", "true", 1),
    ("size=8k", "true", 2),
    ("ro", "true", 2),
    ("rw", '"$@" >/dev/null 2>&1 && mount -o remount,ro "$HOME"', 0)],
    ids=["noexec", "full", "read-only", "read-only once filled"])
def test_kernels_run_and_debug_with_such_a_home(cruller, options, prepare, compiles):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*own_mounts, "mount", "-t", "tmpfs", "none", cruller.folder]).returncode:
        pytest.skip("this process may not mount file systems of its own")

    def twice(*words):
        script = f'mount -t tmpfs -o {options},mode=700 none "$HOME" && {prepare} && "$@" && "$@"'
        return cruller(*words, "--", cruller.build_folder / "examples/heat", "32", "1",
                       before=[*own_mounts, "sh", "-c", script, "sh"], CRULLER_LOG_LEVEL="info",
                       CRULLER_DEVICES="cpu", TMPDIR=str(cruller.folder))

    output = twice("run")
    assert (output.count("keeps 100.00%"), output.count("started the compiler")) == (2, compiles)
    output = twice("debug", "-batch", "-ex", "break flow", "-ex", "run")
    assert output.count("return 0.2f * (from - to);") == 2


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_cache_is_neither_read_nor_written(cruller):
    cruller.compiles()
    before = stored_bytes(cruller)
    os.chown(cruller.cache, 65534, 65534)
    assert cruller.compiles() and cruller.compiles("-DN=7")
    assert stored_bytes(cruller) == before
