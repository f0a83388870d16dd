"""Runs debuggee.c under real debuggers, in a folder of its own with a copy of kernels/."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("BUILD_FOLDER", HERE.parents[1] / "build"))
MARK = "<<next command>>"


class Transcript:
    """What each command printed. A command that was given twice has an entry for each time."""

    def __init__(self, commands, text):
        self.text = text
        self._outputs = list(zip(commands, text.split(MARK + "\n")[1:]))
        assert len(self._outputs) == len(commands), text
        assert "Python Exception" not in text and "Traceback" not in text, text

    def all(self, command):
        return [output for given, output in self._outputs if given == command]

    def __getitem__(self, command):
        output, = self.all(command)
        return output

    def values(self, command):
        """Of a `print`, without the history number."""
        return [re.sub(r"^\$\d+ = ", "", output).strip() for output in self.all(command)]

    def value(self, command):
        value, = self.values(command)
        return value

    def frames(self, command):
        return re.findall(r"^#\d+ +(?:0x\w+ in )?([^\s<]+|\S+)", self[command], re.MULTILINE)


class Workplace:
    build = BUILD
    cruller = str(BUILD / "bin/cruller")
    debuggee = str(BUILD / "utests/debugger/debuggee")

    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith(("CRULLER_", "OCL_", "DEBUGINFOD"))}
        self.environment.update(HOME=str(cache), XDG_CACHE_HOME=str(cache), COLUMNS="100",
                                OCL_ICD_VENDORS=f"{BUILD}/etc/OpenCL/vendors/")

    def place(self, marker):
        """FILE:LINE of the kernel line that ends in this comment."""
        for path in sorted((HERE / "kernels").iterdir()):
            for number, line in enumerate(path.read_text().splitlines(), 1):
                if line.endswith(f"// {marker}"):
                    return f"{path.name}:{number}"
        raise KeyError(marker)

    def execute(self, command, check=True, **settings):
        result = subprocess.run(command, cwd=self.folder, env=self.environment | settings,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, timeout=60, text=True)
        print(result.stdout)
        assert result.returncode == 0 or not check
        return result.stdout

    def run(self, *steps, **settings):
        return self.execute([self.debuggee, *steps], **settings)

    def _session(self, start, commands, end, settings):
        script = [word for command in commands
                  for word in ("-ex", f"echo {MARK}\\n", "-ex", command)]
        text = self.execute([*start, "-nx", "-batch", *script, *end], check=False, **settings)
        return Transcript(commands, text)

    def gdb(self, steps, *commands, program=None, **settings):
        """In gdb with nothing loaded."""
        return self._session(["gdb", "-iex", "set breakpoint pending on"], commands,
                             ["--args", program or self.debuggee, *steps.split()], settings)

    def core(self, file, *commands):
        script = f"{BUILD}/share/cruller/gdb/cruller.py"
        return self._session(["gdb", "-ix", script], commands, [self.debuggee, file], {})

    def debug(self, steps, *commands, options=(), program=None, **settings):
        """Under `cruller debug`."""
        return self._session([self.cruller, "debug", *options], commands,
                             ["--", program or self.debuggee, *steps.split()], settings)


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """For tests that change no file. They share the cache, and so compile each program once."""
    folder = tmp_path_factory.mktemp("shared") / "my kernels"
    return Workplace(shutil.copytree(HERE / "kernels", folder), tmp_path_factory.mktemp("cache"))


@pytest.fixture
def own(tmp_path):
    (tmp_path / "cache").mkdir()
    return Workplace(shutil.copytree(HERE / "kernels", tmp_path / "work"), tmp_path / "cache")
