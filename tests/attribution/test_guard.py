"""The guard stops what the cutting gets wrong, so here the cutting is made to go wrong."""

import pytest

from lintkit.attribution import proposal
from lintkit.attribution.align import line_map
from lintkit.attribution.earlier import Earlier
from lintkit.attribution.languages.detect import language_of
from lintkit.attribution.proposal import Damage, Proposal, propose
from lintkit.model.edits import Edit, apply, split_lines

pytestmark = pytest.mark.quick


def proposed(path, text, output, *bases):
    """Each base is a text and the tool's output for it."""
    lines = split_lines(text)
    earlier = [
        Earlier(split_lines(old), split_lines(new), line_map(lines, split_lines(old)))
        for old, new in bases
    ]
    return propose(lines, split_lines(output), language_of(path), earlier)


@pytest.mark.parametrize(
    "path, text, output, edit",
    [
        ("a.txt", b"b\na\n", b"a\nb\n", Edit(0, 1, b"a\n")),
        ("a.cc", b"int  a;\nint b;\n", b"int a;\nint b;\n", Edit(0, 2, b"int a;\n")),
        ("a.json", b"[1,\n 2 ]\n", b"[1,\n2]\n", Edit(1, 2, b"[2]]\n")),
        ("a.toml", b"a=nan\n[t]\nb=2\n", b"a = nan\n[t]\nb = 2\n", Edit(0, 2, b"[t]\na=nan\n")),
        ("a.yml", b"-   a:\n    b: !Ref c\n", b"- a:\n  b: !Ref c\n", Edit(0, 1, b"- a:\n")),
        ("a.py", b"if a:\n  b\n  c\n", b"if a:\n    b\n    d\n", Edit(2, 3, b"d\n")),
        ("a.py", b"if a:\n  b\n  c\n", b"if a:\n    b\n    c\n", Edit(1, 2, b"    b\n")),
    ],
)
def test_a_bad_cut_gives_way_to_the_whole_output(monkeypatch, path, text, output, edit):
    monkeypatch.setattr(proposal, "own_edits", lambda *_: Proposal([edit]))
    edits, whole, _ = proposed(path, text, output)
    assert whole and len(edits) == 1 and apply(split_lines(text), edits) == output


@pytest.mark.parametrize(
    "path, text, edits",
    [
        ("a.txt", b"b\na\n", [Edit(0, 1, b"a\n"), Edit(1, 2, b"b\n")]),
        ("a.yaml", b"-   a:\n    b: 1\n", [Edit(0, 1, b"- a:\n"), Edit(1, 2, b"  b: 1\n")]),
    ],
)
def test_edits_that_are_right_only_together_become_one(monkeypatch, path, text, edits):
    monkeypatch.setattr(proposal, "own_edits", lambda *_: Proposal(edits))
    output = apply(split_lines(text), edits)
    assert proposed(path, text, output) == Proposal([Edit(0, 2, output)], whole=False)


def test_part_of_a_change_to_the_data_is_not_offered():
    base = b"a: |\n  x \n", b"a: |\n  x\n"
    assert proposed("a.yaml", base[0] + b"b: |\n  y \n", base[1] + b"b: |\n  y\n", base).whole


@pytest.mark.parametrize(
    "path, text, output, said",
    [
        ("a.json", b"[1,\n2]\n", b"[1,\n2\n", "valid JSON"),
        ("a.toml", b"a = 1\nb = 2\n", b"a = 1\nb 2\n", "valid TOML"),
        ("a.yaml", b"a: 1\nb: 2\n", b"a: 1\n b: 2\n", "valid YAML"),
        ("a.py", b"a = 1\nb = 2\n", b"a = 1\n b = 2\n", "valid Python"),
        ("a.cc", b"<<<<<<< a\n=======\n>>>>>>> b\n", b"<<<<<<< a\n== == ==\n>>>>>>> b\n", "merge"),
    ],
)
def test_a_tools_own_damage_is_refused_at_its_line(path, text, output, said):
    with pytest.raises(Damage, match=said) as refusal:
        proposed(path, text, output)
    assert refusal.value.line == 2


@pytest.mark.parametrize("path", ["a.py", "a.cc", "a.json", "a.toml", "a.yaml", "a"])
@pytest.mark.parametrize(
    "text, output",
    [
        (b"", b"\n"),
        (b" \n\n", b""),
        (b"\xef\xbb\xbf", b""),
        (b"\xef\xbb\xbf[1]\n", b"[1]\n"),
        (b"[1]", b"[1]\n"),
        (b"[1] \r\n\r\n", b"[1]\n"),
        (b"{{ template \xff }} \n", b"{{ template \xff }}\n"),
    ],
)
def test_a_fixer_of_white_space_gets_through_in_any_file(path, text, output):
    edits, whole, _ = proposed(path, text, output)
    assert not whole and apply(split_lines(text), edits) == output
