"""Every way of fixing gives the same, harmless bytes. `benchmarks/one_fix.py` tries many more."""

import codecs

import pytest

from tests.support.one_fix import oracle
from tests.support.one_fix.cases import Case
from tests.support.one_fix.trial import trial


@pytest.mark.parametrize(
    "name", ["isort, black", "ruff, ruff-format, Python 3.15", "clang-format, white space"]
)
def test_the_ways_of_fixing_agree_on_random_changes(tmp_path, name):
    counts, faults = trial(tmp_path, name, seed="tests", count=8, singly=1)
    assert faults == []
    assert counts["fixed"] > counts["left to you"] and counts["the editor"]


MODULE = b"""\
from typing import List
from os.path import join
out=[]
# m1
a: List[int] = []
class A:
    def f(self) -> "A": ...
out.append(2)
"""
PROGRAM = b"#include <a.h>\nint m1=1;\n"


@pytest.mark.parametrize(
    ("path", "old", "new", "verdict"),
    [
        ("a.py", b"# m1\n", b"", "lost or repeated"),
        ("a.py", b"# m1\n", b"# m1\n# m1\n", "lost or repeated"),
        ("a.py", b"out=[]\n", b"from os.path import join\nout=[]\n", "import is repeated"),
        ("a.py", b"out.append(2)\n", b"", "gets []"),
        ("a.py", b"out.append(2)\n", b"out.append(2)\n" * 2, "gets [2, 2]"),
        ("a.py", b"from os.path import join\n", b"", "ImportError"),
        ("a.py", b"from typing import List\n", b"", "NameError"),
        ("a.py", b'"A"', b"A", "NameError"),
        ("a.py", b"class A:\n", b"", "IndentationError"),
        ("a.py", b"\n", b"\r\r\n", "line ends"),
        ("a.py", b"# m1", b"# m1" + codecs.BOM_UTF8, "byte order mark"),
        ("a.cc", b"#include <a.h>\n", b"", "another program"),
        ("a.cc", b"=1;", b"=1;;", "another program"),
    ],
)
def test_the_oracle_notices_harm(path, old, new, verdict):
    text = MODULE if path == "a.py" else PROGRAM
    cases = {path: Case(b"", text, text, exported=("join",))}
    [(_, harm)] = oracle.harm(cases, {path: text.replace(old, new)})
    assert verdict in harm
