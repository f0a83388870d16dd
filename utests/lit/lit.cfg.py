"""Each file here runs the compiler as its RUN lines say, and FileCheck reads the result."""

import os
import shutil
import subprocess

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]
build = lit_config.params["build"]

config.name = "Cruller"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll", ".cl"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "utests", "lit")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), os.path.join(build, "utests"), lit_config.params["llvm"],
     os.environ["PATH"]])
if ptxas := shutil.which("ptxas", path=config.environment["PATH"]):
    config.available_features.add("ptxas")
    if b"sm_120" in subprocess.check_output([ptxas, "--help"]):
        config.available_features.add("ptxas-sm_120")
# The checkout's path may hold spaces.
config.substitutions += [(name, f'"{name}"') for name in ("%s", "%t")]
