"""Writes files that were never formatted, and changes to them.

A file is a list of statements. Each has a mark of its own, such as `m17`, so that an oracle can
tell when text is lost or repeated.
"""

import codecs
import itertools
from typing import NamedTuple

#: Imports, each with an expression that needs it.
_USED = (
    ("import os", "os.sep"),
    ("import sys", "sys.byteorder"),
    ("import json, math", "json.dumps(math.pi)"),
    ("from string import digits,ascii_letters", "digits+ascii_letters[0]"),
    ("import re as regex", "regex.escape( 'a' )"),
    ("from operator import (sub,\n  add)", "add(1,sub(3,2))"),
)
#: Imports that the file does not use, and the names that another module takes from it.
_UNUSED = (
    ("from os.path import join", "join"),
    ("import zlib", "zlib"),
    ("from operator import mul", "mul"),
    ("from base64 import b64encode as encode", "encode"),
)
#: The same in the syntax of Python 3.15, which not every tool can parse.
_NEWEST_USED = (
    ("lazy import html", "html.escape( '<' )"),
    ("lazy from textwrap import indent,dedent", "indent(dedent('a'),t'-{1+1}'.strings[0])"),
)
_NEWEST_UNUSED = (("lazy from shlex import quote", "quote"),)
_HINTS = ("List[int]", "Dict[str,int]", "Optional[ List[int] ]", "Sequence[str]", "Callable")
_TYPING = ("List", "Dict", "Optional", "Sequence", "Callable")


class Case(NamedTuple):
    base: bytes
    text: bytes
    #: `text` with one more edit, which is not staged.
    working: bytes
    #: The names that other modules import, although the file itself has no use for them.
    exported: tuple[str, ...] = ()
    #: It is for a Python that evaluates annotations only when asked.
    defers_annotations: bool = False


class _Writer:
    def __init__(self, chance, number):
        self.chance = chance
        self._marks = itertools.count(number * 1000)

    def mark(self):
        return f"m{next(self._marks)}"

    def joined(self, statements):
        return [
            text + self.chance.choice(["\n"] * 5 + ["\n\n", " \n", "\n\n\n"]) for text in statements
        ]

    def saved(self, *versions):
        """Gives all versions one kind of line end, and the same start and end."""
        line_end = self.chance.choice([b"\n"] * 7 + [b"\r\n"])
        start = self.chance.choice([b""] * 15 + [codecs.BOM_UTF8])
        cut = self.chance.random() < 0.1
        texts = ("".join(version) for version in versions)
        return [
            start + (text.rstrip() if cut else text).encode().replace(b"\n", line_end)
            for text in texts
        ]

    def insert(self, statements, new, start=0):
        statements.insert(self.chance.randint(start, len(statements)), *self.joined([new]))


class _Python(_Writer):
    used, unused = _USED, _UNUSED

    def statement(self, hints):
        pick, mark = self.chance.choice, self.mark()
        step = " " * pick((2, 4, 4))
        hint = pick(hints) if hints else "int"
        forms = (
            f"out.append( '{mark}' )",
            f'out.append("{mark}")',
            f'out.append(f"{mark}")',
            f"out+=['{{}}'.format('{mark}'),1]  #{self.mark()}",
            f"out.append(sorted(set(['{mark}'])))",
            f"# {mark}",
            f"{mark}:{hint}=[1,\n  2]",
            f"def {mark}(a:{hint}=1):\n{step}b=[a,1]\n{step}return b\nout.append({mark}())",
            f"def {mark}():\n{step}return {{\n{step}  'a': 1,\n{step}  'b': lost_{mark},\n{step}}}",
            f"class {mark}(object):\n{step}size=1\n{step}def f(self) -> '{mark}':\n"
            f"{step * 2}return self\nout.append({mark}().f().size)",
            f"for x in ( 1,2 ):\n{step}if x>1:\n{step * 2}out+=[x]\n{step}out.append('{mark}')",
        )
        return pick(forms)

    def use(self, expression):
        return f"out.append(['{self.mark()}',{expression}])"

    def case(self):
        chance = self.chance
        used = chance.sample(self.used, len(self.used))
        old = [used.pop() for _ in range(chance.randint(0, 3))]
        unused = chance.sample(self.unused, chance.choice((0, 1, 1, 2)))
        hints = chance.sample(_HINTS, chance.choice((0, 0, 1, 3)))
        imports = [statement for statement, _ in old + unused]
        body = [self.use(expression) for _, expression in old]
        body += [self.statement(hints) for _ in range(chance.randint(2, 7))]
        body += [f"{self.mark()}: {hint} = 1" for hint in hints]
        if names := [name for name in _TYPING if any(name in hint for hint in hints)]:
            imports.append(f"from typing import {', '.join(chance.sample(names, len(names)))}")
        imports, body = (self.joined(chance.sample(part, len(part))) for part in (imports, body))
        head = [f'"""{self.mark()}"""\n'] * chance.randrange(2)
        early = self.joined([f"def {self.mark()}():\n    return 1"]) * (chance.random() < 0.1)
        base = [*head, *early, *imports, "out=[]\n", *body]
        for _ in range(chance.randint(1, 3)):
            self._change(imports, body, used, hints)
        if chance.random() < 0.1:  # the imports move below a function, or it goes
            early = [] if early else self.joined([f"def {self.mark()}():\n    return 1"])
        text = [*head, *early, *imports, "out=[]\n", *body]
        self._change(imports, body, used, hints)
        working = [*head, *early, *imports, "out=[]\n", *body]
        return Case(*self.saved(base, text, working), tuple(name for _, name in unused))

    def _change(self, imports, body, spare_imports, hints):
        kind = self.chance.choice(("add", "add", "edit", "edit", "delete", "import", "hint"))
        at = self.chance.randrange(len(body))
        if kind == "edit":
            body[at] = body[at].replace("1,", "7,", 1).replace("append(", "append(2*", 1)
        elif kind == "delete" and len(body) > 1:
            del body[at]
        elif kind == "import" and spare_imports:
            statement, expression = spare_imports.pop()
            self.insert(imports, statement)
            self.insert(body, self.use(expression))
        elif kind == "hint" and not any("Set" in one for one in imports):
            self.insert(imports, "from typing import Set,Iterable")
            self.insert(body, f"{self.mark()}:Set[Iterable]=1")
        else:
            self.insert(body, self.statement(hints))


class _NewestPython(_Python):
    used, unused = _USED + _NEWEST_USED, _UNUSED + _NEWEST_UNUSED

    def case(self):
        return super().case()._replace(defers_annotations=True)

    def statement(self, hints):
        if self.chance.random() < 0.8:
            return super().statement(hints)
        mark = self.mark()
        forms = (
            f"out.append( t'{mark} {{out!r:>{{1}}}}'.strings )",
            f"out.append([*x for x in ( ['{mark}'],[1,2] )])",
            f"try:\n  out.append('{mark}')\nexcept OSError,KeyError:\n  out+=[1,2]",
        )
        return self.chance.choice(forms)


class _Cpp(_Writer):
    def include(self):
        name = f"{self.chance.choice(('base', 'net', 'util'))}/{self.mark()}.h"
        return self.chance.choice((f'#include "{name}"', f"#include <{name}>"))

    def statement(self):
        mark, step = self.mark(), " " * self.chance.choice((2, 4))
        forms = (
            f"int  {mark}=1;",
            f"int {mark} = 1; // {self.mark()}",
            f"/* {mark} \n * text  \n */",
            f"int {mark}(int a){{\n{step}if(a>1) \n{step * 2}return 1;\n{step}return a+1;\n}}",
            f"struct {mark}\n{{\n{step}int a[2]={{1,2}};\n{step}char * b;\n}};",
            f"#define {mark}(a) \\\n{step}(a+1)",
        )
        return self.chance.choice(forms)

    def case(self):
        chance = self.chance
        includes = self.joined(self.include() for _ in range(chance.randint(0, 5)))
        body = self.joined(self.statement() for _ in range(chance.randint(2, 7)))
        base = includes + body
        for _ in range(chance.randint(1, 3)):
            self._change(includes, body)
        text = includes + body
        self._change(includes, body)
        return Case(*self.saved(base, text, includes + body))

    def _change(self, includes, body):
        kind = self.chance.choice(("add", "edit", "delete", "include"))
        at = self.chance.randrange(len(body))
        if kind == "edit":
            body[at] = body[at].replace("1;", "7 ;", 1)
        elif kind == "delete" and len(body) > 1:
            del body[at]
        elif kind == "include":
            self.insert(includes, self.include())
        else:
            self.insert(body, self.statement())


_LANGUAGES = {"Python": (_Python, "py"), "Python 3.15": (_NewestPython, "py"), "C++": (_Cpp, "cc")}


def make_cases(language, chance, count):
    """Gives `count` cases by the names of their files."""
    writer, suffix = _LANGUAGES[language]
    return {f"case{n}.{suffix}": writer(chance, n + 1).case() for n in range(count)}
