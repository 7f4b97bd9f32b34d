"""An excerpt gives what the whole file gives. benchmarks/excerpts.py is the long form of this."""

import random

import pytest

from lintkit.model.check import File
from lintkit.tools.yapf.yapf import Yapf
from tests.support import samples
from tests.support.formatters import Bench, WholeFileYapf
from tests.support.mutate import mutate

FUNCTIONS = b"".join(b"def f%d():\n    return %d\n\n\n" % (n, n) for n in range(20))


@pytest.mark.parametrize("version", ["0.30.0", "0.43.0"])
@pytest.mark.parametrize("style", ["pep8", "google", "yapf", "facebook"])
def test_random_edits_get_the_same_findings(repo, version, style):
    quick, whole = (
        Bench(k, repo.path, version=version, style=style) for k in (Yapf, WholeFileYapf)
    )
    chance = random.Random(version + style)
    taken = 0
    for base in (samples.PYTHON, whole.clean(samples.PYTHON)):
        for _ in range(6):
            text = mutate(base, chance)
            assert quick.outcome(text, base) == whole.outcome(text, base)
            taken += quick.tool.excerpt(File("a.py", text), base) is not None
    assert taken >= 4


def test_yapf_is_given_the_change_and_not_the_file(repo):
    given = []

    class Watched(Yapf):
        def format(self, file):
            given.append(file.text)
            return super().format(file)

    base = FUNCTIONS + b"x = 1\n"
    assert Bench(Watched, repo.path).findings(base.replace(b"return 9", b"return 99"), base) == ()
    [text] = given
    assert b"return 99" in text and text.count(b"\n") < 12


@pytest.mark.parametrize(
    "base, old, new", [
        (b"# yapf: disable\n" + FUNCTIONS + b"x  = 1\n", b"# yapf: disable\n", b""),
        (b"# yapf: disable\n" + FUNCTIONS + b"x  = 1\n", b"x  = 1", b"x  = 2"),
        (b"'''\n" + FUNCTIONS + b"x  = 1\n#'''\n", b"'''\ndef", b"def"),
        (b"class A:\n" + b"".join(b"\n    def f%d():\n        pass\n" % n for n in range(9))
         + b"\n\nx = 1\n", b"\n    def f1", b"# out\n    def f1"),
        (b"if a:\n    b\nelse:\n" + b"    c\n" * 20 + b"\n    def f():\n        pass\n\n\nx = 1\n",
         b"else", b"# or\nelse"),
        (FUNCTIONS + b"type Pair = tuple[int, int]\nmatch x:\n    case 1:\n        pass\n",
         b"return 1\n", b"return 0\n"),
        (FUNCTIONS + b"x = 1", b"return 1\n", b"return  0\n"),
        (FUNCTIONS.replace(b"\n", b"\r\n") + b"x = 1\r\n", b"return 1\r", b"return  0\r"),
    ], ids=["off removed", "off", "unquoted", "comment", "else", "syntax", "no line end", "crlf"]
)  # yapf: disable
@pytest.mark.parametrize("version", ["0.30.0", "0.43.0"])
def test_edits_that_reach_far_get_the_same_findings(repo, version, base, old, new):
    quick, whole = (Bench(kind, repo.path, version=version) for kind in (Yapf, WholeFileYapf))
    text = base.replace(old, new, 1)
    assert text != base
    assert quick.outcome(text, base) == whole.outcome(text, base)
