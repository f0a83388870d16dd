"""overloads.py COMPILER OPT OPENCL_C_H VERSION: every overload that Clang declares must link.

Turns each prototype in Clang's header into a function that calls it, under the header's own
conditions, so that the compiler picks those of the extensions that it offers.
"""

import re
import subprocess
import sys
from pathlib import Path

PROTOTYPE = re.compile(r"[^#;(]*\b__ovld\b[^;(]*?\b(\w+)\s*\(([^;()]*)\)\s*;")
CONDITION = re.compile(r"#\s*(if|elif|else|endif).*")
TYPE_WORD = re.compile(
    r"(u?(char|short|int|long)|half|float|double)\d*|\w+_t|(atomic|memory|clk?)_\w+|unsigned|void"
    r"|_*(const|volatile|global|local|private|constant|generic|read_only|write_only|read_write)"
    r"|\*")


def stub(number, name, parameters):
    types = [" ".join(filter(TYPE_WORD.fullmatch, re.findall(r"\w+|\*", parameter)))
             for parameter in parameters.replace("[", " private*").split(",")
             if parameter.strip() not in ("", "void")]
    declared = ", ".join(f"{type} a{i}" for i, type in enumerate(types))
    passed = ", ".join(f"a{i}" for i in range(len(types)))
    return f"__attribute__((used)) void call{number}({declared}) {{ (void){name}({passed}); }}"


def program(header):
    text = re.sub(r"/\*.*?\*/|//[^\n]*|\\\n", "", header, flags=re.S)
    lines = ["#pragma OPENCL EXTENSION cl_khr_fp16 : enable"]
    for item in re.findall(r"^\s*#.*|[^#;]*;", text, flags=re.M):
        if CONDITION.match(item.strip()):
            lines.append(item.strip())
        elif prototype := PROTOTYPE.match(item):
            lines.append(stub(len(lines), *prototype.groups()))
    return "\n".join(lines)


def main(compiler, opt, header, version):
    lowered = subprocess.run([compiler, "--emit=lowered", f"--options=-w -cl-std={version}"],
                             input=program(Path(header).read_text()), stdout=subprocess.PIPE,
                             text=True, check=True).stdout
    subprocess.run([opt, "-passes=verify", "-disable-output"], input=lowered, text=True, check=True)
    assert not re.findall(r"^declare .* @(?!llvm\.|__cruller_)(\w+)", lowered, flags=re.M)
    assert "spirv." not in lowered
    calls = len(re.findall(r"^define .* @call\d+\(", lowered, flags=re.M))
    assert calls > 10000, f"only {calls} overloads were found"
    print(f"{calls} overloads link")


if __name__ == "__main__":
    main(*sys.argv[1:])
