"""The drivers to compare: where each comes from, and the environment that selects it."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

NAMES = {"cruller": "Cruller", "intel": "Intel", "pocl": "PoCL", "nvidia": "NVIDIA"}
VENDORS = "etc/OpenCL/vendors"


@dataclass
class Driver:
    name: str
    #: Part of the platform's name, so that no other driver can be measured by mistake.
    platform: str
    #: A folder that holds this driver's .icd file alone.
    vendors: Path
    settings: dict[str, str] = field(default_factory=dict)

    def variants(self, group: str) -> list["Driver"]:
        """The driver at each setting that may be its best for this group of benchmarks."""
        if self.name != "pocl":
            return [self]
        if group in ("kernels", "sub-groups"):
            return [self, replace(self, settings={"POCL_WORK_GROUP_METHOD": "cbs"})]
        return [self, replace(self, settings={"POCL_DEVICES": "basic"})]

    def environment(self, cache: Path) -> dict[str, str]:
        """For a process that sees only this driver, and keeps compiled programs in `cache`."""
        caches = ["CRULLER_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"]
        return {
            **{name: value for name, value in os.environ.items() if name != "OCL_ICD_FILENAMES"},
            **dict.fromkeys(caches, str(cache)),
            **self.settings,
            "OCL_ICD_VENDORS": f"{self.vendors}/",
        }

    def for_applications(self, cache: Path) -> dict[str, str]:
        """Keeps their own caches apart. A peer needs the libraries that it came with."""
        names = {"intel": ["libstdc++.so.6", "libtbb.so.12"], "pocl": ["libstdc++.so.6"]}
        paths = [str(self.vendors.parents[2] / "lib" / name) for name in names.get(self.name, [])]
        preload = {"LD_PRELOAD": ":".join(paths)}
        return {"XDG_CACHE_HOME": str(cache), "XDG_DATA_HOME": str(cache), **preload}


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cruller-bench"


def install(name: str, package: str) -> Path:
    """Returns the vendors folder of a conda-forge package, installing it if it is missing."""
    prefix = Path(os.environ.get("CRULLER_PEERS") or user_cache()).absolute() / name
    if not any((prefix / VENDORS).glob("*.icd")):
        if not shutil.which("micromamba"):
            sys.exit(f"{NAMES[name]} is not in {prefix}, and installing it needs micromamba")
        print(f"Installing {package} into {prefix}", file=sys.stderr)
        command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix)]
        subprocess.run([*command, "--channel", "conda-forge", package], check=True)
    return prefix / VENDORS


def find(name: str, build: Path, scratch: Path) -> Driver:
    if name == "cruller":
        # The build folder may have been moved since its own .icd file was written.
        return Driver(name, "Cruller", register(scratch / name, build / "lib/libcruller.so"))
    if name == "intel":
        return Driver(name, "Intel", install(name, "intel-opencl-rt=2026.2"))
    if name == "pocl":
        return Driver(name, "Portable", install(name, "pocl-cpu=7.1"))
    return Driver(name, "NVIDIA", register(scratch / name, Path("libnvidia-opencl.so.1")))


def register(vendors: Path, library: Path) -> Path:
    vendors.mkdir()
    (vendors / "driver.icd").write_text(f"{library}\n")
    return vendors
