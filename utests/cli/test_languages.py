"""`cruller build` and `cruller inspect` on SPIR-V, and on kernels that enqueue."""

import json
import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).resolve().parents[2] / "kernels"


def spirv(cruller, source):
    subprocess.run(["clang-22", "--target=spirv64", "-O2", "-c", source, "-o", "k.spv"],
                   cwd=cruller.folder, check=True)
    return "k.spv"


@pytest.mark.parametrize("name", ["image_rotate", "matmul_tiled"])
def test_clangs_spirv_is_vectorised_and_has_the_same_arguments(cruller, name):
    def kernel(source):
        cruller("build", source, "-o", "k.bin")
        [only] = json.loads(cruller("inspect", "k.bin", "--json"))["kernels"]
        assert only["versions"][0]["vectorised"]
        return only["name"], [(each["kind"], each["offset"]) for each in only["arguments"]]
    source = KERNELS / f"{name}.cl"
    assert kernel(spirv(cruller, source)) == kernel(source)


def test_spirv_is_cached_and_builds_for_a_gpu(cruller):
    module = spirv(cruller, KERNELS / "image_rotate.cl")
    build = ["build", module, "-o", "k.bin", "--target", "sm_90"]
    assert "started the compiler" in cruller(*build, CRULLER_LOG_LEVEL="info")
    assert "started the compiler" not in cruller(*build, CRULLER_LOG_LEVEL="info")
    assert "llvm-spirv" in cruller(*build, status=1, CRULLER_SPIRV_TRANSLATOR="off")


def test_clangs_spirv_may_copy_asynchronously(cruller):
    source = cruller.write("k.cl", """
        kernel void k(global float* from, local float* to) {
          event_t done = async_work_group_copy(to, from, 16, 0);
          wait_group_events(1, &done);
        }""")
    cruller("build", spirv(cruller, source), "-o", "k.bin")
    assert "kernel k" in cruller("inspect", "k.bin")


def test_inspect_shows_blocks(cruller):
    cruller("build", cruller.write("k.cl", """
        kernel void k(global float* data, int n) {
          enqueue_kernel(get_default_queue(), 0, ndrange_1D(n), ^{ data[get_global_id(0)] *= n; });
        }"""), "-o", "k.bin", "-cl-std=CL2.0")
    block = cruller("inspect", "k.bin").split("\nblock __k_block_invoke\n")[1]
    assert "captured at byte 16" in block and "vectorised" in block
