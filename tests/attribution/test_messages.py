"""Which of a linter's messages the base had too."""

import pytest

from lintkit.attribution.messages import OldMessages
from lintkit.model.check import File
from lintkit.model.findings import Message

pytestmark = pytest.mark.quick


def undefined(text, **more):
    """What a linter would say of each line that uses the name `missing`."""
    lines = enumerate(text.split("\n"), 1)
    return [
        Message("undefined name", "a.py", number, number, **{"code": "F821"} | more)
        for number, line in lines
        if "missing" in line
    ]


def excuses(text, base, **more):
    file, earlier = File("a.py", text.encode()), File("a.py", base.encode())
    return OldMessages(file, undefined(base, **more), earlier)


@pytest.mark.parametrize(
    "base, text",
    [
        ("x = missing\n", "y = 1\nx = missing\n"),
        ("x = {'a':missing}\n", 'x = {"a": missing}\n'),
        ("f(a, missing)\n", "f(\n    a,\n    missing,\n)\n"),
        ("f(a,\n  missing)\n", "f(a, missing)\n"),
        ("missing()\na = 1\nb = 2\n", "a = 1\nb = 2\nmissing()\n"),
    ],
    ids=["shifted", "respaced", "split", "joined", "moved"],
)
def test_a_message_stays_old_in_another_layout(base, text):
    assert excuses(text, base).new_among(undefined(text)) == []


@pytest.mark.parametrize(
    "base, text, line",
    [
        ("x = missing\n", "x = missing + 1\n", 1),
        ("x = missing + 1\n", "x = missing\n", 1),
        ("x = missing\n", "y = missing\n", 1),
        ("x = missing\n", "x = missing\ny = 1\nx = missing\n", 3),
        ("x = missing\ny = 1\n", "x = missing\ny = 1\nif y:\n    x = missing\n", 4),
    ],
    ids=["extended", "shortened", "rewritten", "copied", "copied and indented"],
)
def test_a_message_on_other_code_is_new(base, text, line):
    assert [one.line for one in excuses(text, base).new_among(undefined(text))] == [line]


def test_a_message_with_another_code_is_new():
    text = "x = missing\n"
    assert excuses(text, text, code="F822").new_among(undefined(text)) == undefined(text)


@pytest.mark.parametrize("before, now, is_new", [(3, 41, True), (41, 30, False), (41, 41, False)])
def test_a_measure_is_new_only_if_it_grew(before, now, is_new):
    text = "def missing(): pass\n"
    new = excuses(text, text, measure=before).new_among(undefined(text, measure=now))
    assert bool(new) == is_new


@pytest.mark.parametrize("fixed, is_new", [("x = {missing}\n", False), ("x = [missing]\n", True)])
def test_a_message_stays_old_on_a_line_that_a_fixer_makes_of_the_base_too(fixed, is_new):
    text = "x = {missing}\n"
    earlier = excuses(text, "x = set([missing])\n")
    new = earlier.new_after_fix(earlier.new_among(undefined(text)), fixed.encode())
    assert bool(new) == is_new
