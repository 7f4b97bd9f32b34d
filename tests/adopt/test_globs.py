import itertools
import random
import re

import pytest

from lintkit.adopt.init.globs import translate
from lintkit.model.patterns import Patterns

FOLDERS = ("", "src/", "lib/", "src/lib/", "lib/src/", "mysrc/", "src/gen/deep/")
PATHS = [folder + name for folder in FOLDERS for name in ("a.py", "b.cc", "a_pb2.py", "src.h")]


@pytest.mark.parametrize(
    ("expression", "patterns"), [
        ("^third_party/", ["/third_party/"]),
        ("^(a|b)/.*$", ["/a/", "/b/"]),
        ("(^|/)vendor/", ["vendor/"]),
        ("third_party/.*", ["*third_party/"]),
        (r"\.(c|h)(pp)?$", ["*.c", "*.cpp", "*.h", "*.hpp"]),
        (r"^src/.*_pb2\.py$", ["/src/**/*_pb2.py"]),
        (r"^src/[^/]+\.py$", ["/src/*.py"]),
        ("^setup.py$", ["/setup.py"]),
        ("(?x)^(\n  a/.*|  # why\n  b/c\\.py\n)$", ["/a/", "/b/c.py"]),
        (r"^a b/\[x\]$", [r"/a\ b/\[x]"]),
        ("^$", []),
    ]
)
def test_common_expressions_become_the_patterns_that_a_person_would_write(expression, patterns):
    assert translate(expression, PATHS) == (patterns, True)


@pytest.mark.parametrize(
    "expression", ["^(?!src/)", r"(a)\1", "(?i)^SRC/", "a{2,3}", "(a|bb)" * 20]
)
def test_what_is_no_glob_is_not_guessed_at(expression):
    assert translate(expression, PATHS) == ([], False)


def test_the_parts_that_are_globs_are_kept():
    assert translate(r"^lib/|^v\d+/", PATHS) == (["/lib/"], False)


def test_a_dot_that_matches_more_than_a_dot_here_is_reported():
    assert not translate("^a.pb2", PATHS).complete


def test_suffixes_narrow_a_folder_and_complete_an_open_end():
    found = translate(r"^src/|^setup\.py|\.cc$", PATHS, (".py", ))
    assert found == (["/src/**/*.py", "/setup.py"], True)


def test_patterns_choose_what_the_expression_does_even_among_files_never_seen():
    pieces = ["src", "lib/", "/", ".*", "(src|gen)/", "[^/]*", r"\.py", "a", "(_pb2)?"]
    chance = random.Random(0)
    for start, end, _ in itertools.product(("", "^", "(^|/)"), ("", r"\.py$"), range(60)):
        expression = start + "".join(chance.choices(pieces, k=chance.randint(1, 4))) + end
        patterns, complete = translate(expression, ())
        wanted = sorted(path for path in PATHS if re.search(expression, path))
        assert complete and Patterns(patterns).select(PATHS) == wanted, (expression, patterns)
