"""`cruller check` on planted bugs, and on correct programs that look like bugs."""

import functools
import json
import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ.get("BUILD_FOLDER", HERE.parents[1] / "build"))
PYTHON = ["/usr/bin/python3", "-B"]


def planted(file):
    """Each kernel, with its bug's kind, and the number and text of that line."""
    text = (HERE / file).read_text()
    kernels = re.findall(r"^kernel void (\w+)", text, re.M)
    marks = [(found[1], number, line.strip()) for number, line in enumerate(text.splitlines(), 1)
             if (found := re.search(r"; // ([a-z-]+)$", line))]
    return [(kernel, *mark) for kernel, mark in zip(kernels, marks, strict=True)]


@pytest.fixture(scope="module")
def cruller(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")

    def run(*words, **settings):
        return subprocess.run([BUILD / "bin/cruller", *words], capture_output=True, text=True,
                              env={"PATH": os.environ["PATH"], "HOME": str(home), **settings},
                              cwd=home, timeout=300)
    return run


@pytest.fixture(scope="module")
def check(cruller, tmp_path_factory):
    def run(*command, **settings):
        path = tmp_path_factory.mktemp("run") / "findings.json"
        result = cruller("check", "--json", path, "--", *command, **settings)
        return result, json.loads(path.read_text())
    return run


@pytest.fixture(scope="module")
def check_bugs(check):
    # With one thread, it is always the same side of a race that comes second.
    return functools.cache(
        lambda file: check(*PYTHON, HERE / "launch.py", HERE / file, CRULLER_THREADS="1"))


@pytest.fixture
def bugs(check_bugs):
    return check_bugs("bugs.cl")


@pytest.fixture(scope="module")
def host(check):
    result, report = check(*PYTHON, HERE / "host.py")
    assert "Traceback" not in result.stderr
    return report


def only(report, kernel):
    [finding] = [finding for finding in report["findings"] if finding["kernel"] == kernel]
    return finding


@pytest.mark.parametrize("file, kernel, kind, line, text", [
    pytest.param(file, *bug, id=bug[0]) for file in ("bugs.cl", "bugs-3.0.cl")
    for bug in planted(file)])
def test_planted_bug(check_bugs, file, kernel, kind, line, text):
    finding = only(check_bugs(file)[1], kernel)
    frame = finding["what"]["stack"][0]
    assert (finding["kind"], frame["line"], frame["text"]) == (kind, line, text)


def test_findings_fail_the_run(bugs):
    result, _ = bugs
    assert result.returncode == 1
    assert f"cruller: {len(planted('bugs.cl'))} findings" in result.stderr
    assert ("out-of-bounds in kernel write_past_end: write of element 64 of `out`, which has 64, "
            "by work-item 63") in result.stderr


def test_details(bugs):
    _, report = bugs
    overrun = only(report, "in_callee")
    assert [frame["function"] for frame in overrun["what"]["stack"]] == ["element", "in_callee"]
    assert (overrun["object"], overrun["offset"], overrun["objectSize"]) == ("in", 256, 256)
    assert only(report, "past_private_array")["count"] == 64
    [other] = only(report, "missing_barrier")["related"]
    assert (other["workItem"], other["stack"][0]["text"]) == ([0], "scratch[L] = L;")
    assert only(report, "unset_sum")["related"][0]["stack"][0]["text"] == "int sum;"
    assert only(report, "unset_buffer")["object"] == "out"
    assert only(report, "unset_by_way_of_memory")["object"] == "forgotten"
    assert only(report, "lane_past_end")["what"]["message"] == (
        "write of 4 bytes at offset 4 in element 16 of `in`, which has 16")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_lines_are_quoted_however_they_end(check, tmp_path, end):
    lines = ["\ufeff// Größe", "kernel void k(global int* out) {", "\tout[64] = 1; // é", "}"]
    source = tmp_path / "my kernel.cl"
    source.write_bytes(end.join(lines).encode())
    frame, = only(check(*PYTHON, HERE / "launch.py", source)[1], "k")["what"]["stack"]
    assert (frame["line"], frame["text"]) == (3, "out[64] = 1; // é")


@pytest.mark.parametrize("file, output", [("tricky.cl", "three is 3\n"), ("tricky-3.0.cl", "")])
def test_tricky_kernels_are_clean(check, file, output):
    result, report = check(*PYTHON, HERE / "launch.py", HERE / file)
    assert (result.returncode, report["findings"]) == (0, []), result.stderr
    assert result.stdout == output


def test_host_findings(host):
    found = sorted((finding["kind"], re.search(r"bad_\w+|absent|$", finding["what"]["message"])[0])
                   for finding in host["findings"])
    assert found == [("failed-call", "absent"), ("mapped-buffer", "bad_mapped"),
                     ("out-of-bounds", ""), ("released-buffer", ""),
                     ("released-buffer", "bad_kept_alive"), ("released-buffer", "bad_released"),
                     ("unordered-commands", "bad_out_of_order"),
                     ("unordered-commands", "bad_transfer"),
                     ("unordered-commands", "bad_two_queues"),
                     ("unordered-commands", "bad_unmap")]


def test_shared_virtual_memory_and_atomic_scopes(check):
    result, report = check(*PYTHON, HERE / "shared.py")
    assert "Traceback" not in result.stderr
    assert sorted((finding["kernel"], finding["kind"]) for finding in report["findings"]) == [
        ("bad_from_the_middle", "out-of-bounds"), ("bad_null", "out-of-bounds"),
        ("bad_race", "data-race"), ("bad_scope", "data-race"),
        ("bad_through_holder", "out-of-bounds")]
    assert "memory scope" in only(report, "bad_scope")["related"][0]["message"]
    assert only(report, "bad_through_holder")["objectSize"] == 256


def test_system_pointer_within_a_struct(check):
    result, report = check(*PYTHON, HERE / "system.py")
    assert (result.returncode, report["findings"]) == (0, []), result.stderr


def test_binary_that_was_stored_under_the_checker_runs_without_it(cruller):
    for launcher in "check", "run":
        result = cruller(launcher, "--", *PYTHON, HERE / "stored.py", CRULLER_CACHE="off")
        assert (result.returncode, result.stdout) == (0, "[0 3 6 9]\n"), result.stderr


def test_loaded_binary_is_checked_from_its_source(host):
    assert "void from_binary" in only(host, "from_binary")["what"]["stack"][0]["text"]


def test_leak_is_a_note(host):
    leaks = {note["what"]["message"] for note in host["notes"]}
    assert {"1 cl_mem handle", "1 cl_kernel handle"} <= leaks


def test_status_of_the_application_comes_first(check):
    result, _ = check("sh", "-c", "exit 7")
    assert (result.returncode, result.stderr) == (7, "cruller: no findings, but no kernel ran\n")


def test_a_time_limit_ends_the_application_and_not_the_summary(check):
    result, report = check("sh", "-c", "kill $PPID; exec sleep 200")
    assert (result.returncode, report["findings"]) == (128 + 15, [])


def test_debugger_stops_at_the_line(cruller):
    result = cruller("debug", "--check", "-batch", "-ex", "run", "--",
                     *PYTHON, HERE / "launch.py", HERE / "bugs.cl", "in_callee")
    assert "by work-item 63" in result.stdout, result.stdout + result.stderr
    assert re.search(r"element \(p=0x\w+, i=64\).*\n\d+\s+return p\[i\];", result.stdout)


def test_pipes_and_blocks_have_each_planted_bug_and_no_other(check):
    source = HERE / "optional-3.0.cl"
    planted = {(number, found[1]) for number, line in enumerate(source.read_text().splitlines(), 1)
               if (found := re.search(r"; // ([a-z-]+)$", line))}
    result, report = check(*PYTHON, HERE / "launch.py", source)
    findings = [finding for finding in report["findings"] if finding["kernel"]]
    assert {(each["what"]["stack"][0]["line"], each["kind"]) for each in findings} == planted
    overruns = [(each["object"], each["offset"]) for each in findings
                if each["kind"] == "out-of-bounds"]
    assert overruns == [("half_way", 256), ("end", 256)]
    assert result.stdout == "63 64\n" * 2
