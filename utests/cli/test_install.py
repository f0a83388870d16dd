"""`cmake --install`, with the demo, the manual page and the completion that it brings."""

import os
import re
import subprocess

import pytest
from conftest import BUILD


def run(*words, **variables):
    return subprocess.run(words, env=os.environ | variables, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def install(prefix, **variables):
    run("cmake", "--install", BUILD, "--prefix", prefix, **variables)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    path = tmp_path_factory.mktemp("install") / "my préfix"
    install(path)
    return path


def test_the_demo_runs_from_the_installation_alone(prefix, tmp_path):
    output = run(prefix / "libexec/cruller/demo", XDG_CACHE_HOME=str(tmp_path))
    assert re.search(r"^here = 100$", output, re.M) and "keeps 100.00% of its heat" in output
    report = run(prefix / "bin/cruller", "doctor", XDG_CACHE_HOME=str(tmp_path))
    assert f"{prefix}/lib/libcruller.so" in report and str(BUILD) not in report


def test_the_loader_finds_it(prefix):
    assert "Cruller" in run("clinfo", "--list", OCL_ICD_VENDORS=f"{prefix}/etc/OpenCL/vendors")


def test_an_installation_into_usr_registers_it(tmp_path):
    install("/usr", DESTDIR=str(tmp_path))
    assert (tmp_path / "etc/OpenCL/vendors/cruller.icd").read_text() == "/usr/lib/libcruller.so\n"
    assert (tmp_path / "usr/lib/libcruller.so").exists()


def test_the_manual_page_has_each_option_and_setting(prefix):
    page = (prefix / "share/man/man1/cruller.1").read_text().replace("\\-", "-")
    cruller = prefix / "bin/cruller"
    commands = re.findall(r"^  ([a-z]+) ", run(cruller, "--help"), re.M)
    assert "check" in commands
    for command in commands:
        section = page.split(f".SS {command}\n")[1].split("\n.S")[0]
        options = set(re.findall(r"--[a-z]+", run(cruller, command, "--help"))) - {"--help"}
        assert all(option in section for option in options)
    assert all(name in page for name in re.findall(r"`(CRULLER_\w+)`", run(cruller, "settings")))


@pytest.mark.parametrize("line, offers", [
    ("c", "check cache completion"),
    ("run --device c", "cpu cuda"),
    ("debug --device cpu --k", "--kernel"),
    ("build k.cl --t", "--target"),
    ("inspect k", ""),
    ("check -- clinf", "clinfo"),
    ("run -- clinfo --d", "")])
def test_completion(prefix, line, offers):
    script = ('. "$0"; COMP_WORDS=(cruller "$@") COMP_CWORD=$#; '
              '_cruller cruller "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"')
    output = run("bash", "-c", script, prefix / "share/bash-completion/completions/cruller",
                 *line.split())
    assert set(output.split()) == set(offers.split())
