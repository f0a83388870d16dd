"""run, build, inspect and doctor."""

import json
import os
import shutil
import subprocess

SOURCE = """#include "factor.h"
typedef struct { char tag; float3 where; } Marker;
__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void scale(global const float* restrict in, Marker m, char c, local int* tile) {
  printf("%f\\n", in[get_global_id(0) * FACTOR] + EXTRA);
}
"""


def test_build_and_inspect(cruller):
    cruller.write("my kernels/factor.h", "#define FACTOR 37")
    source = cruller.write("my kernels/größe.cl", "\ufeff" + SOURCE.replace("\n", "\r\n"))
    assert cruller("build", source, "-o", "k.bin", "-D", "EXTRA=1 + 2", "-Werror") == ""

    text = cruller("inspect", "k.bin")
    for line in ("kernel scale", "global const float* restrict in", "local int* tile",
                 "reqd_work_group_size(8,1,1)", '"%f\\n"'):
        assert line in text
    kernel, = json.loads(cruller("inspect", "k.bin", "--json"))["kernels"]
    assert [(a["offset"], a["size"]) for a in kernel["arguments"]] == [
        (0, 16), (16, 32), (48, 1), (56, 16)]
    assert kernel["prints"]

    elf = subprocess.check_output(["readelf", "-n", "-d", cruller.folder / "k.bin"], text=True)
    assert elf.count("  Cruller ") == 3 and "NEEDED" not in elf


def test_explain_names_lines(cruller):
    cruller.write("k.cl", "kernel void k(global int* out, global int* at) {\n"
                          "  out[get_global_id(0)] = at[at[get_global_id(0)]];\n}")
    text = cruller("build", "k.cl", "--explain", "--target", "x86-64-v4")
    assert "k: 16 lanes" in text and "gather" in text and "line 2" in text


def test_mistakes_are_named_and_lose_nothing(cruller):
    cruller.write("k.cl")
    cruller.write("k.bin", "earlier")
    for words, message in [
            (["build", "k.cl", "-o", "k.bin"], "k.cl:1:41: error: use of undeclared identifier"),
            (["build", "k.cl", "-o", "k.bin", "-O9"], "'-O9' is not an option"),
            (["build", "k.cl", "-o", "./k.cl", "-DN=1"], "-o names the source"),
            (["build", "k.cl", "-o", "no/k.bin", "-DN=1"], "cannot write no/k.bin"),
            (["build", "k.cl", "-o", "k.bin", "--target", "arm"], "but not arm"),
            (["build", "absent.cl", "-o", "k.bin"], "cannot read absent.cl"),
            (["build", ".", "-o", "k.bin"], "Is a directory"),
            (["inspect", "k.cl"], "k.cl is not a program binary: it is not a 64-bit ELF file"),
            (["inspect", "/bin/sh"], "lacks Cruller's notes")]:
        assert message in cruller(*words, status=1)
    assert (cruller.folder / "k.bin").read_text() == "earlier"
    assert "kernel" in (cruller.folder / "k.cl").read_text()


def test_endless_builds_fail_with_their_limit(cruller):
    doubling = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(60))
    cruller.write("slow.cl", f"#define M0\n{doubling}M60")
    assert "limit of 1 s" in cruller("build", "slow.cl", "--explain", status=1,
                                     CRULLER_BUILD_SECONDS="1")
    cruller.write("big.cl", f"#define M0 1,\n{doubling}constant int all[] = {{M60}};")
    assert "limit is 100 MiB" in cruller("build", "big.cl", "--explain", status=1,
                                         CRULLER_BUILD_MEMORY="100")
    cruller.write("zero.cl", '#include "/dev/zero"')
    assert "/dev/zero" in cruller("build", "zero.cl", "--explain", status=1)


def test_a_small_stack_limit_does_not_bind_the_compiler(cruller):
    terms = "+".join(f"out[{i}]" for i in range(900))
    cruller.write("k.cl", f"kernel void k(global int* out) {{ *out = {terms}; }}")
    assert cruller.compiles(before=["prlimit", f"--stack={256 << 10}"])


def test_ten_times_the_kernel_takes_about_ten_times_the_memory_and_code(cruller):
    def cost(steps):
        body = "".join(f"""x = rotate(x, 5u) * {2 * i + 3};
            if (x >> {i % 13} & 1) out[me] ^= x;
            for (uint j = 0; j < (x & 3); ++j) x += out[j + {i}];
            tile[me] = x; barrier(CLK_LOCAL_MEM_FENCE);
            x += tile[(me + {i}) % 64]; barrier(CLK_LOCAL_MEM_FENCE);""" for i in range(steps))
        cruller.write("k.cl", "kernel void k(global uint* out) { local uint tile[64];"
                              f"uint me = get_local_id(0), x = me; {body} out[me] = x; }}")
        with cruller.start("build", "k.cl", "-o", "k.bin") as build:
            _, status, usage = os.wait4(build.pid, 0)
        assert status == 0
        return usage.ru_maxrss, (cruller.folder / "k.bin").stat().st_size

    idle, usual, large = map(cost, (0, 4, 40))
    assert large[0] < 10 * usual[0] and large[1] - idle[1] < 15 * (usual[1] - idle[1])


def test_run_passes_arguments_and_status(cruller):
    assert cruller("run", "--", "sh", "-c", 'echo "$1"; exit 3', "sh", "--device a", status=3) == (
        "--device a\n")
    assert "cannot run ./absent" in cruller("run", "--", "./absent", status=127)


def test_debug_starts_a_script_that_lies_in_the_path(cruller):
    script = cruller.folder / cruller.write("my tools/greet", '#!/bin/sh -e\necho "hello, $1"\n')
    script.chmod(0o755)
    assert "hello, a b\n" in cruller("debug", "-batch", "-ex", "run", "--", "greet", "a b",
                                     PATH=f"{script.parent}:{os.environ['PATH']}")


def test_run_reports_a_bad_setting_once(cruller):
    output = cruller("run", "--", "clinfo", "--list", CRULLER_THREADS="many")
    assert output.count("ignoring CRULLER_THREADS=many") == 1


def test_run_says_why_no_device_is_offered(cruller):
    for kind in ("cuda", "gpu"):
        assert f'no device is of the kind "{kind}"' in cruller(
            "run", "--", "clinfo", "--list", CRULLER_DEVICES=kind, CUDA_VISIBLE_DEVICES="")


def test_a_moved_tree_works_and_doctor_says_what_it_lacks(cruller):
    moved = cruller.folder / "moved here"
    for name in ("bin/cruller", "lib/libcruller.so"):
        (moved / name).parent.mkdir(parents=True)
        shutil.copy(cruller.build_folder / name, moved / name)
    cruller.program = moved / "bin/cruller"
    assert f"FAIL  compiler     error: cannot start {moved}/bin/cruller-cc" in cruller(
        "doctor", status=1)

    (moved / "bin/cruller-cc").symlink_to(cruller.build_folder / "bin/cruller-cc")
    report = cruller("doctor")
    assert f"ok    driver       {moved}/lib/libcruller.so" in report
    assert "ok    self-test" in report
    assert cruller("run", "--", "clinfo", "-l").count("Platform") == 1
