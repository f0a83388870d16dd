"""Finding GPUs, on machines that umockdev makes up."""

import os

import pytest

pytestmark = pytest.mark.skipif(os.path.exists("/dev/nvidiactl"), reason="a real GPU shows through")

COUNT_GPUS = """
import ctypes
cl, platform, count = ctypes.CDLL("libOpenCL.so.1"), ctypes.c_void_p(), ctypes.c_uint()
cl.clGetPlatformIDs(1, ctypes.byref(platform), None)
cl.clGetDeviceIDs(platform, ctypes.c_uint64(4), 0, None, ctypes.byref(count))
print(count.value)
"""


def card(number, address, vendor, driver):
    device = f"/devices/pci0000:00/{address}"
    return f"""P: {device}/drm/card{number}
N: dri/card{number}
E: DEVNAME=/dev/dri/card{number}
E: SUBSYSTEM=drm
A: dev=226:{number}
L: device=../../../{address}

P: {device}
E: PCI_SLOT_NAME={address}
E: SUBSYSTEM=pci
A: vendor={vendor}
A: device=0x1234
A: subsystem_vendor=0x0000
A: subsystem_device=0x0000
L: driver=../../../bus/pci/drivers/{driver}

"""


def node(name, minor):
    return (f"P: /devices/virtual/nvidia/{name}\nN: {name}\nE: DEVNAME=/dev/{name}\n"
            f"E: SUBSYSTEM=nvidia\nA: dev=195:{minor}\n\n")


TWO_NVIDIA_NODES = node("nvidiactl", 255) + node("nvidia0", 0) + node("nvidia3", 3)


@pytest.fixture
def machine(cruller):
    def run(devices, *words, **settings):
        cruller.write("machine", devices)
        # Without CHARSET, umockdev-run refuses a path with accents.
        return cruller(*words, before=["umockdev-run", "-d", "machine", "--"], CHARSET="UTF-8",
                       LD_LIBRARY_PATH=str(cruller.build_folder / "utests/cli"), **settings)
    return run


def test_doctor_says_why_each_gpu_is_unusable(machine):
    report = machine(card(0, "0000:00:02.0", "0x8086", "i915")
                     + card(1, "0000:01:00.0", "0x10de", "nouveau")
                     + card(2, "0000:02:00.0", "0x10de", "nvidia"), "doctor")
    assert "Intel at 0000:00:02.0, kernel driver i915: Cruller drives only NVIDIA's" in report
    assert "NVIDIA at 0000:01:00.0, kernel driver nouveau: Cruller needs NVIDIA's own" in report
    assert "NVIDIA at 0000:02:00.0, kernel driver nvidia: there is no /dev/nvidiaN" in report


@pytest.mark.parametrize("visible, count", [
    (None, 2), ("", 0), ("1", 1), ("1,0", 2), ("0,7,1", 1), ("-1", 0), ("0,0", 0), ("GPU-8a", 1)])
def test_gpus_are_counted_without_starting_cuda(machine, visible, count):
    settings = {} if visible is None else {"CUDA_VISIBLE_DEVICES": visible}
    assert machine(TWO_NVIDIA_NODES, "run", "--", "/usr/bin/python3", "-c", COUNT_GPUS,
                   **settings) == f"{count}\n"


def test_a_gpu_whose_driver_fails_is_unavailable_and_the_cpu_works(machine):
    report = machine(TWO_NVIDIA_NODES, "doctor")
    assert "cannot start CUDA" in report and report.count("ok    self-test") == 1
    listing = machine(TWO_NVIDIA_NODES, "run", "--", "clinfo", "--prop", "CL_DEVICE_AVAILABLE")
    assert (listing.count("CL_TRUE"), listing.count("CL_FALSE")) == (1, 2)
