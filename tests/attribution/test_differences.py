"""What counts as yours."""

import pytest

from lintkit.tools.clang_format.clang_format import ClangFormat
from lintkit.tools.yapf.yapf import Yapf
from tests.support import samples
from tests.support.formatters import Bench


@pytest.fixture(params=["0.30.0", None])
def python(request, repo):
    return Bench(Yapf, repo.path, version=request.param)


@pytest.fixture(params=["11.1.0", None])
def cpp(request, repo):
    return Bench(ClangFormat, repo.path, version=request.param, style="google")


def test_a_clean_file_passes_although_a_line_range_would_fail(cpp):
    assert cpp.findings(b"namespace n {\nint a;\n\n}\n", b"namespace n {\nint z;\n\n}\n") == ()


def test_comments_that_a_new_line_puts_out_of_line_are_findings(cpp):
    base = b"int a;  // one\nint b;  // three\n"
    text = b"int a;  // one\nint long_name;  // two\nint b;  // three\n"
    assert [finding.line for finding in cpp.findings(text, base)] == [1, 3]


def test_deleting_the_blank_lines_before_a_function_is_a_finding(python):
    base = b"x = 1\n\n\ndef f():\n    pass\n"
    assert python.fixed(base.replace(b"\n\n\n", b"\n"), base) == base


def test_a_fix_leaves_the_next_function_alone(python):
    base = b"def b():\n  return [1,\n          2]\n"
    text = b"def a():\n  return 1\n\n\n" + base
    assert python.fixed(text, base) == b"def a():\n    return 1\n\n\n" + base


def test_a_clean_function_passes_in_a_file_that_was_never_formatted(python):
    text = samples.PYTHON.replace(b"def report", b"def new(a):\n    return a + 1\n\n\ndef report")
    assert python.findings(text, samples.PYTHON) == ()


def test_a_bad_function_is_fixed_and_no_other_byte(python):
    def with_function(source):
        return samples.PYTHON.replace(b"def report", source + b"\n\ndef report")

    fixed = python.fixed(with_function(b"def new( a ):\n  return a+1\n"), samples.PYTHON)
    assert fixed == with_function(b"def new(a):\n    return a + 1\n")


@pytest.mark.parametrize(
    "added, fixed",
    [
        (b"  y = 2\n", b"  y = 2\n"),
        (b"  y=2\n  # note\n", b"  y = 2\n  # note\n"),
        (b"  if x:\n    y=2\n", b"  if x:\n    y = 2\n"),
        (b"  if x:\n         y = 2\n", b"  if x:\n      y = 2\n"),
        (b'  f( """a\n    b""",2)\n', b'  f("""a\n    b""", 2)\n'),
    ],
)
def test_a_new_line_keeps_the_old_wrong_indentation_of_its_block(python, added, fixed):
    base = b"def f():\n  x=1\n"
    assert python.fixed(base + added, base) == base + fixed


def test_the_only_line_of_a_wrongly_indented_block_can_be_edited(python):
    assert python.findings(b"def f():\n  return 2\n", b"def f():\n  return 1\n") == ()


def test_a_new_cpp_line_keeps_the_old_wrong_indentation_too(cpp):
    base = b"void f() {\n    a( 1 );\n    b();\n}\n"
    text = base.replace(b"    b", b"    if (x) {\n        c( 2 );\n    }\n    b")
    assert cpp.fixed(text, base) == text.replace(b"( 2 )", b"(2)")


def test_a_block_that_must_be_re_indented_is_one_finding(python):
    [finding] = python.findings(b"if a:\n  b = 1\n\n  if c:\n    d = 1\ne = 1\n")
    assert (finding.line, finding.end_line) == (2, 5)


def test_an_edited_line_is_yours_with_its_old_problem(python):
    assert python.fixed(b"a=1\nb=3\n", b"a=1\nb=2\n") == b"a=1\nb = 3\n"


def test_a_copy_of_an_old_bad_line_is_yours(python):
    assert len(python.findings(b"a=1\nb = 2\na=1\n", b"a=1\nb = 2\n")) == 1


def test_sorting_includes_is_one_finding_that_says_so(cpp):
    [finding] = cpp.findings(b"#include <d>\n#include <b>\n#include <c>\n#include <a>\n")
    assert finding.replacement == b"#include <a>\n#include <b>\n#include <c>\n#include <d>\n"
    assert "#include lines are moved" in finding.message


def test_old_unsorted_includes_do_not_fail_an_edit_elsewhere(cpp):
    assert cpp.findings(samples.CPP + b"int added;\n", samples.CPP) == ()


def test_a_problem_that_either_parent_of_a_merge_had_is_old(python):
    findings = python.findings(b"a=1\nb=2\nc=3\n", b"a=1\n", b"b=2\n")
    assert [finding.line for finding in findings] == [3]


def test_repairing_a_syntax_error_does_not_make_the_rest_yours(python):
    rest = b"if a:\n  x=1\n"
    assert python.fixed(b"f( 1)\n" + rest, b"f( 1\n" + rest) == b"f(1)\n" + rest


def test_a_new_case_may_copy_the_wrong_indentation_of_the_one_beside_it(repo):
    start, end = b"void f(int a) {\n    switch (a) {\n", b"    }\n}\n"
    case = b"        case %d:\n            g();\n            break;\n"
    llvm = Bench(ClangFormat, repo.path)
    assert llvm.findings(start + case % 1 + case % 2 + end, start + case % 1 + end) == ()


@pytest.mark.parametrize(
    "base",
    [
        b"       int stray;\n",
        b"int a;\nint b;\n       int stray;\n",
        b"       int stray;\n       int other;\nint a;\nint b;\n",
    ],
)
def test_a_stray_line_is_no_habit_for_a_new_function_to_follow(cpp, base):
    added = b"void f() {\n  g();\n  h();\n}\n"
    indented = b"".join(b" " * 7 + line for line in added.splitlines(keepends=True))
    assert cpp.fixed(base + indented, base) == base + added
