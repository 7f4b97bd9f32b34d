"""What counts as a change of white space alone."""

import random
import subprocess

import pytest

from lintkit.github.bot.white_space import objection
from tests.support import needs

HARMLESS = [
    ("a.py", "x=f( 1,\n  2 )#note\n", "x = f(1, 2)  # note\n"),
    ("a.py", "if a:\r\n\tb\r\n", "if a:\n    b\n"),
    ("a.py", "#!/bin/python\nif a: b", "#!/bin/python\n\nif a:\n    b\n"),
    ("a.cc", "int f( ){return a- -1;}//note", "int f() {\n  return a - -1;\n} // note\n"),
    ("a.cc", "#define F(x) a;b\n", "#define F(x) \\\n  a;         \\\n  b\n"),
    ("a.cc", "# if A\n#include<a.h>", "#if A\n#include <a.h>\n"),
    ("a.cc", 's=R"x(a\n )" b)x";', 's = R"x(a\n )" b)x";'),
    ("a.cc", "\ufeff#error don't\r\nint  n=1'000;", "\ufeff#error don't\nint n = 1'000;"),
    ("a.cc", "module.def(a,\nb);", "module.def(a, b);"),
    ("a.CU", "k<<<1,2>>>( );", "k<<<1, 2>>>();"),
]
HARMFUL = [
    ("a.py", "if a:\n    b\nc\n", "if a:\n    b\n    c\n"),
    ("a.py", "s = 'a b'\n", "s = 'ab'\n"),
    ("a.py", "# run()\n", "#\nrun()\n"),
    ("a.py", "a  # one\n", "a  # two\n"),
    ("a.py", "a = 'b'\n", 'a = "b"\n'),
    ("a.py", "f'{a=}'\n", "f'{a = }'\n"),
    ("a.py", "a\nb\n", "a\rb\n"),
    ("a.py", "#!/bin/env python\n", "#!/bin/envpython\n"),
    ("a.py", "def (:\n", "def  (:\n"),
    ("a.cc", "a + +b", "a ++b"),
    ("a.cc", "int a;", "inta;"),
    ("a.cc", "x = 1e +1;", "x = 1e+1;"),
    ("a.cc", "A<B<C> > d;", "A<B<C>> d;"),
    ("a.cc", "a<::b>", "a<: :b>"),
    ("a.cc", 'L "a"', 'L"a"'),
    ("a.cc", '"a" s', '"a"s'),
    ("a.cc", '"a\\" b"', '"a\\"b"'),
    ("a.cc", "' '", "'  '"),
    ("a.cc", "// a\nb();", "// a b();"),
    ("a.cc", "// a\rb();", "// a\r b();"),
    ("a.cc", "// a\\\n\nb();", "// a\\\nb();"),
    ("a.cc", "// a\\\nb();", "// a\\ \nb();"),
    ("a.cc", "// a??/\n\nb();", "// a??/\nb();"),
    ("a.cc", "/* a * / b(); /* */", "/* a */ b(); /* */"),
    ("a.cc", "/\\\n/ a\nb();", "/\\\n/ a b();"),
    ("a.cc", "in\\\nt a;", "in \\\nt a;"),
    ("a.cc", "int a;", "in\\\nt a;"),
    ("a.cc", "#define F(x) x", "#define F (x) x"),
    ("a.cc", "#define F\\\n(x) x", "#define F \\\n(x) x"),
    ("a.cc", "\ufeff%:define F(x) x", "\ufeff%:define F (x) x"),
    ("a.cc", "/**/ #define A\nb();", "/**/ #define A b();"),
    ("a.cc", "#define A \\\nb();", "#define A\nb();"),
    ("a.cc", "a;\n#if 0", "a; #if 0"),
    ("a.cc", "#include <a.h>", "#include < a.h>"),
    ("a.cc", "#include <a//b>", "#include <a// b>"),
    ("a.cc", "#if __has_include(<a.h>)", "#if __has_include(<a. h>)"),
    ("a.cc", "import a;", "import\na;"),
    ("a.cc", 'R"(" a ")"', 'R"("a")"'),
    ("a.cc", 'R"(a\\\n)"', 'R"(a)"'),
    ("a.cc", 'R"()\\\n" a )"', 'R"()\\\n"a)"'),
    ("a.sh", "a  b\n", "a b\n"),
]
PROGRAM = rb"""#define ONE (1)
#define PLUS(a, b) ((a) + \
  + (b))
#define GLUE(a) a ## 0 // note
#if ONE /* long
note */ - 1
int never;
#endif
int a = 3, b = 0xe + 1; // int hidden;
/* * / int c; /* */ int d = 4; /* */
const char *s = R"x( " )" // )x", *t = "\" /* " " ", u = ' ';
int f() { return a - - b + PLUS(a, GLUE(2)) - -- a + 1'0 / * s; }
// splice \

int e = 5;
"""


@pytest.mark.parametrize(("path", "before", "after"), HARMLESS)
def test_layout_passes(path, before, after):
    assert objection(path, before.encode(), after.encode()) is None


@pytest.mark.parametrize(("path", "one", "other"), HARMFUL)
def test_white_space_with_meaning_does_not(path, one, other):
    assert objection(path, one.encode(), other.encode())
    assert objection(path, other.encode(), one.encode())


@needs.programs("g++")
@pytest.mark.parametrize("seed", range(20))
def test_what_passes_compiles_to_the_same_code(seed):
    def compiled(text):
        command = "g++", "-std=c++17", "-w", "-S", "-o-", "-xc++", "-"
        return subprocess.check_output(command, input=text)

    chance, text = random.Random(seed), PROGRAM
    for _ in range(200):
        at = chance.randrange(len(text))
        space = chance.choice((b"", b"", b" ", b"\n", b"\\\n"))
        changed = text[:at] + space + (text[at:].lstrip() if chance.random() < 0.7 else text[at:])
        if not objection("a.cc", text, changed):
            text = changed
    assert text != PROGRAM and compiled(text) == compiled(PROGRAM)
