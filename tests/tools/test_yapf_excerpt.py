"""An excerpt gives what the whole file gives. benchmarks/excerpts.py is the long form of this."""

import random

import pytest

from lintkit.tools.yapf.yapf import Yapf
from tests.support import samples
from tests.support.formatters import Bench, FinelyCutYapf, WholeFileYapf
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
            taken += quick.excerpt(text, base) is not None
    assert taken >= 4


def test_yapf_is_given_the_change_and_not_the_file(repo):
    given = []

    class Watched(Yapf):
        def format(self, file):
            given.append(file.text)
            return super().format(file)

    base = FUNCTIONS + b"x = 1\n"
    bench = Bench(Watched, repo.path, version="0.43.0")
    assert bench.findings(base.replace(b"return 9", b"return 99"), base) == ()
    [text] = given
    assert b"return 99" in text and text.count(b"\n") < 12


def test_a_block_that_becomes_a_function_wants_blank_lines_after_it(repo):
    base = FUNCTIONS + b"if x:\n    y = 1\n\nz = 1\n"
    findings = Bench(Yapf, repo.path, version="0.43.0").findings(
        base.replace(b"if x:", b"def x():"), base
    )
    assert [finding.replacement for finding in findings] == [b"\n\n"]


def test_newer_syntax_stays_in_the_excerpt_for_yapf_to_parse(repo):
    base = FUNCTIONS + b"match x:\n    case 1:\n        pass\n"
    text = base.replace(b"return 1\n", b"return 0\n")
    new, old = (Bench(Yapf, repo.path, version=version) for version in ("0.43.0", "0.30.0"))
    part = new.excerpt(text, base)
    assert b"match x:\n" in part.lines and len(part.lines) < 20
    assert new.outcome(text, base) == ()
    assert old.outcome(text, base)[1] == 81


@pytest.mark.parametrize("version", ["0.30.0", "0.43.0"])
@pytest.mark.parametrize("style", ["pep8", "yapf"])
def test_a_file_in_parts_is_formatted_as_the_whole(repo, version, style):
    cut, whole = (
        Bench(k, repo.path, version=version, style=style) for k in (FinelyCutYapf, WholeFileYapf)
    )
    chance = random.Random(version + style)
    were_cut = 0
    for base in (samples.PYTHON, whole.clean(samples.PYTHON)):
        for text in (base, *(mutate(base, chance) for _ in range(4))):
            assert cut.attempt(text) == whole.attempt(text)
            were_cut += cut.tool.was_cut
    assert were_cut >= 5


def test_a_part_that_yapf_cannot_read_is_refused_at_its_line_in_the_file(repo):
    text = FUNCTIONS * 3 + b"match x:\n    case 1:\n        pass\n"
    assert Bench(FinelyCutYapf, repo.path, version="0.30.0").attempt(text)[1] == 241


@pytest.mark.parametrize(
    "base, old, new",
    [
        (b"# yapf: disable\n" + FUNCTIONS + b"x  = 1\n", b"# yapf: disable\n", b""),
        (b"# yapf: disable\n" + FUNCTIONS + b"x  = 1\n", b"x  = 1", b"x  = 2"),
        (b"'''\n" + FUNCTIONS + b"x  = 1\n#'''\n", b"'''\ndef", b"def"),
        (
            b"class A:\n"
            + b"".join(b"\n    def f%d():\n        pass\n" % n for n in range(9))
            + b"\n\nx = 1\n",
            b"\n    def f1",
            b"# out\n    def f1",
        ),
        (
            b"if a:\n    b\nelse:\n"
            + b"    c\n" * 20
            + b"\n    def f():\n        pass\n\n\nx = 1\n",
            b"else",
            b"# or\nelse",
        ),
        (
            FUNCTIONS + b"type Pair = tuple[int, int]\nmatch x:\n    case 1:\n        pass\n",
            b"return 1\n",
            b"return 0\n",
        ),
        (b"if a:\n" + b"    b\n" * 20 + b"x = 1\n", b"if a", b"def a()"),
        *(
            (FUNCTIONS + newer + b"\n", b"return 1\n", b"return 0\n")
            for newer in (
                b"x[*a]",
                b"lazy import a",
                b"[*a for a in b]",
                b"{**a for a in b}",
                b'f"{a["b"]}"',
                b't"{a}"',
            )
        ),
        (FUNCTIONS + b"x = 1", b"return 1\n", b"return  0\n"),
        (FUNCTIONS.replace(b"\n", b"\r\n") + b"x = 1\r\n", b"return 1\r", b"return  0\r"),
    ],
    ids=[
        "off removed",
        "off",
        "unquoted",
        "comment",
        "else",
        "syntax",
        "header",
        *("star", "lazy", "list of stars", "dict of stars", "quote in a field", "template"),
        "no line end",
        "crlf",
    ],
)
@pytest.mark.parametrize("version", ["0.30.0", "0.43.0"])
def test_edits_that_reach_far_get_the_same_findings(repo, version, base, old, new):
    quick, whole = (Bench(kind, repo.path, version=version) for kind in (Yapf, WholeFileYapf))
    text = base.replace(old, new, 1)
    assert text != base
    assert quick.outcome(text, base) == whole.outcome(text, base)
