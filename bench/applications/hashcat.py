"""hashcat's own benchmark, which starts with a self-test."""

import subprocess

from .timing import Figures

MODES = {"md5": 0, "sha256": 1400, "bcrypt": 3200}


def measure() -> Figures:
    for name, mode in MODES.items():
        command = ["hashcat", "-b", "-m", str(mode), "-D", "1", "--force", "--machine-readable"]
        lines = subprocess.check_output([*command, "--quiet"], text=True).splitlines()
        per_second = float(next(line for line in lines if line.startswith("1:")).split(":")[-1])
        unit, scale = ("us", 1e6) if name == "bcrypt" else ("ns", 1e9)
        yield f"hashcat_{name}", scale / per_second, unit
