"""What holds for any edit, checked on seeded random ones with the real formatters."""

import ast
import random
import re

import pytest

from lintkit.model.edits import apply, edits_of, split_lines
from lintkit.model.errors import Refusal
from lintkit.tools.clang_format.clang_format import ClangFormat
from lintkit.tools.yapf.yapf import Yapf
from tests.support import mutate, samples
from tests.support.formatters import Bench

EDITS = 15
BRACES = "{BasedOnStyle: LLVM, InsertBraces: true}"
CASES = {
    "yapf 0.30 google": (Yapf, {"version": "0.30.0", "style": "google"}),
    "yapf pep8": (Yapf, {}),
    "clang-format 11 google": (ClangFormat, {"version": "11.1.0", "style": "google"}),
    "clang-format braces": (ClangFormat, {"version": "19.1.7", "style": BRACES}),
}


@pytest.fixture(params=CASES)
def bench(request, repo):
    kind, settings = CASES[request.param]
    return Bench(kind, repo.path, **settings)


def sample(bench):
    return samples.PYTHON if bench.path == "a.py" else samples.CPP


def edited(bench, base, seed):
    """Random edits of `base` that the formatter can take, with their findings."""
    chance = random.Random(seed)
    kinds = mutate.PYTHON if bench.path == "a.py" else mutate.CPP
    found = []
    for _ in range(2 * EDITS):
        text = mutate.mutate(base, chance, kinds)
        try:
            found.append((text, bench.findings(text, base)))
        except Refusal:
            continue
        if len(found) == EDITS:
            break
    assert len(found) == EDITS and any(findings for _, findings in found)
    return found


def test_on_a_clean_base_the_verdict_and_the_fix_are_the_formatters(bench):
    for text, findings in edited(bench, bench.clean(sample(bench)), seed=1):
        assert apply(split_lines(text), edits_of(findings)) == bench.clean(text)


def test_check_passes_after_one_fix(bench):
    base = sample(bench)
    for text, findings in edited(bench, base, seed=2):
        assert bench.findings(apply(split_lines(text), edits_of(findings)), base) == ()


def test_any_subset_of_findings_leaves_a_valid_file(bench):
    chance = random.Random(3)
    for text, own in edited(bench, sample(bench), seed=3)[:8]:
        for findings in (own, bench.findings(text)):
            for _ in range(5):
                some = [finding for finding in findings if chance.random() < 0.5]
                partly = apply(split_lines(text), edits_of(some))
                assert meaning(bench, partly) == meaning(bench, text)


def meaning(bench, text):
    """The syntax tree; for C++, the includes, the other tokens, and how far braces balance."""
    if bench.path == "a.py":
        return ast.dump(ast.parse(text))
    code = re.sub(rb"//.*|/\*(?s:.*?)\*/", b"", text)
    includes = set(re.findall(rb"#include\s*(\S+)", code))
    tokens = re.sub(rb"#include.*|[\s\\{}]", b"", code)
    return includes, tokens, code.count(b"{") - code.count(b"}")


def test_a_file_that_the_change_left_alone_has_no_findings(bench):
    assert bench.findings(sample(bench))
    assert bench.findings(sample(bench), sample(bench)) == ()
