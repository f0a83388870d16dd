"""Runs `cruller` in a folder and with a home of its own."""

import os
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("BUILD_FOLDER", Path(__file__).resolve().parents[2] / "build"))


class Cruller:
    build_folder = BUILD

    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "bin/cruller"
        self.cache = folder / "home/.cache/cruller/private"
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(folder / "home")}
        (folder / "home").mkdir()

    def start(self, *words, before=(), **settings):
        return subprocess.Popen([*before, self.program, *words], cwd=self.folder, text=True,
                                env=self.environment | settings, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)

    def __call__(self, *words, status=0, **settings):
        """Returns all that it printed."""
        process = self.start(*words, **settings)
        output = process.communicate(timeout=120)[0]
        assert process.returncode == status, output
        return output

    def write(self, name, text="kernel void k(global int* out) { *out = N; }"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return name

    def compiles(self, *options, **settings):
        """Builds k.cl, and says whether that started the compiler."""
        if not (self.folder / "k.cl").exists():
            self.write("k.cl")
        log = self("build", "k.cl", "-o", "k.bin", *(options or ["-DN=1"]),
                   CRULLER_LOG_LEVEL="info", **settings)
        return "started the compiler" in log


@pytest.fixture
def cruller(tmp_path):
    return Cruller(tmp_path)
