"""Random edits of the kinds that people make, for property tests and the excerpt comparison."""

import re

from lintkit.attribution.languages.python import UNPARSABLE, parse
from lintkit.model.edits import split_lines

_LONG = b"long_name_" * 10


def _indent(line):
    return line[: len(line) - len(line.lstrip(b" \t"))]


def _block_end(lines, at):
    """The end of the lines that are indented under line `at`."""
    deeper = len(_indent(lines[at])) + 1
    end = at + 1
    while end < len(lines) and (not lines[end].strip() or len(_indent(lines[end])) >= deeper):
        end += 1
    return end


def _insert(*texts):
    def insert(lines, at, random):
        new = split_lines(random.choice(texts))
        lines[at:at] = [_indent(lines[at]) + line if line.strip() else line for line in new]

    return insert


def _substitute(pattern, replacement):
    def substitute(lines, at, random):
        lines[at] = re.sub(pattern, replacement, lines[at], count=1)

    return substitute


def _delete(lines, at, random):
    del lines[at : at + random.choice((1, 1, 2, 5))]


def _delete_block(lines, at, random):
    del lines[at : _block_end(lines, at)]


def _double(lines, at, random):
    lines.insert(at, lines[at])


def _move_block(lines, at, random):
    end = _block_end(lines, at)
    block = lines[at:end]
    del lines[at:end]
    to = random.randrange(len(lines) + 1)
    lines[to:to] = block


def _reindent(lines, at, random):
    for n in range(at + 1, _block_end(lines, at)):
        lines[n] = b" " + lines[n] if lines[n].strip() else lines[n]


def _wrap(lines, at, random):
    end = _block_end(lines, at)
    inner = [b"  " + line if line.strip() else line for line in lines[at:end]]
    lines[at:end] = [_indent(lines[at]) + b"if ready:\n", *inner]


def _new_header(lines, at, random):
    """The next block becomes another kind."""
    for n in range(at, len(lines)):
        if re.match(rb"\s*(if|for|with|def|class) .*:\n", lines[n]):
            lines[n] = _indent(lines[n]) + random.choice((b"if a:\n", b"def a():\n", b"class A:\n"))
            return


def _append(lines, at, random):
    lines += split_lines(random.choice((b"\n", b"last=1\n", b"# end\n", b"\n\ndef z():\n  pass\n")))


ANY_LANGUAGE = (
    _delete,
    _delete_block,
    _double,
    _move_block,
    _reindent,
    _insert(b"\n", b"\n\n\n", b"  \n"),
    _substitute(rb", ", b","),
    _substitute(rb" = ", b"="),
    _substitute(rb"\(", b"(\n"),
    _substitute(rb"\b([a-z]{4})(?=[(,.])", rb"\1_with_a_name_that_is_a_great_deal_longer"),
)
PYTHON = (
    *ANY_LANGUAGE,
    _wrap,
    _append,
    _insert(b"# note\n", b"#note  \n\n", b"\n# note\n# more\n"),
    _insert(b"@decorated\n", b"@decorated( 1 )\n# why\n"),
    _insert(b"# yapf: disable\n", b"# yapf: enable\n", b"a  = [1,\n  2]  # yapf: disable\n"),
    _insert(b"x = 1\n", b"x=1;y=2\n", b"import os\n", b'"""Text."""\n', b"x = 1 + \\\n   2\n"),
    _insert(b"def new(a):\n    return a\n", b"class New:\n  x=1\n", b"if a: b\n"),
    _insert(b'f( """one\n    two\n    """,3)\n'),
    _substitute(rb"\n", b" # note\n"),
)
#: Edits whose effect may be far from them, or on another statement than theirs.
FAR_REACHING = (
    _new_header,
    _insert(b'x = f"{x}"\n', b"x = 1_000\n", b"from __future__ import annotations\n"),
    _insert(b"f(\n    a,\n    *%b\n)\n" % _LONG, b"f(\n    a,\n    *%b,\n)\n" % _LONG),
    _insert(b"with %b as a, %b as b:\n    pass\n" % (_LONG[:45], _LONG[:45])),
    _insert(b"with (\n    a as b,\n    c as d,\n):\n    pass\n", b"x[(a := 1)]\n", b"x[*a]\n"),
    _insert(b"match x:\n    case 1:\n        pass\n", b"try:\n    a\nexcept* E:\n    b\n"),
    _insert(b"@a[0]\n", b"...\n", b"def stub(): ...\n", b'"""Text."""\n', b"import os\n"),
    _insert(b"# fmt: off\n", b"# fmt: on\n", b"a  = 1  # fmt: skip\n"),
    _substitute(rb'\bf"', b'"'),
)
CPP = (
    *ANY_LANGUAGE,
    _insert(b"// note\n", b"int  added=1; // note\n", b"#include <array>\n", b"f(a,\nb);\n"),
    _insert(b"#define TWICE(x) \\\n x; \\\n    x\n", b"// " + b"word " * 30 + b"\n"),
)


def mutate(text, random, kinds=PYTHON):
    """`text` after one to three edits. Python stays valid."""
    while True:
        lines = split_lines(text)
        for _ in range(random.choice((1, 1, 2, 3))):
            if lines:
                ends = (0, len(lines) - 1)
                at = random.choice(ends) if random.random() < 0.1 else random.randrange(len(lines))
                random.choice(kinds)(lines, at, random)
        changed = b"".join(lines)
        if changed != text and (kinds in (CPP, ANY_LANGUAGE) or is_python(changed)):
            return changed


def is_python(text):
    try:
        parse(text)
    except UNPARSABLE:
        return False
    return True
