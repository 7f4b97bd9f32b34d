"""Each kind of file with its tools, and with an oracle that shares no code with lintkit."""

import ast
import codecs
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import yaml

from lintkit.processes.packages import provide
from tests.support.formatters import shared_context
from tests.support.partial_fixes import texts

REQUIREMENTS = {
    "clang-format": "clang-format==23.1.8",
    "codespell": "codespell==2.4.3",
    "isort": "isort==9.0.2",
    "ruff": "ruff==0.17.8",
}
CLANG_FORMAT = "clang-format", "--style=LLVM", "-i"
RUFF = "--isolated", "--no-cache", "--quiet", "--target-version=py311"
RUFF_FIX = "ruff", "check", *RUFF, "--fix-only", "--unsafe-fixes", "--select=UP,F401"
RUFF_FORMAT = "ruff", "format", *RUFF
DUMP = sys.executable, str(Path(__file__).with_name("dump.py"))


def command(words):
    """`words`, with the full path of the pinned program."""
    if words[0] not in REQUIREMENTS:
        return list(words)
    package = provide(shared_context(), [REQUIREMENTS[words[0]]]).package(words[0])
    return [package.program(words[0]), *words[1:]]


def included_paths(text):
    code = re.sub(r"//.*", "", text.decode("utf-8-sig"))
    rest = re.sub(r"#include.*|\s", "", code)
    assert rest.count("{") == rest.count("}")
    return set(re.findall(r"#include\s*(\S+)", code)), rest


def imported_names(text):
    """For the module and each function, the set of its imports and its other statements."""

    def scope(body):
        names, rest = set(), []
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                source = getattr(node, "level", None), getattr(node, "module", None)
                names |= {(source, alias.name, alias.asname or alias.name) for alias in node.names}
            else:
                rest.append(scope(node.body) if hasattr(node, "body") else ast.dump(node))
        return names, rest

    return scope(ast.parse(text).body)


def results(text):
    """What the module computes."""
    namespace = {}
    exec(compile(text, "module", "exec", dont_inherit=True), namespace)
    return namespace["out"]


def yaml_data(text):
    data = yaml.load(text, yaml.CSafeLoader)
    assert isinstance(data, list | dict)
    return data


class Kind(NamedTuple):
    suffix: str
    write: Callable
    oracle: Callable
    tools: list  # commands that rewrite the files named after them


KINDS = {
    "includes": Kind(".cc", texts.includes, included_paths, [CLANG_FORMAT]),
    "imports": Kind(".py", texts.imports, imported_names, [("isort", "--quiet")]),
    "imports, formatted": Kind(
        ".py",
        texts.imports,
        imported_names,
        [("ruff", "check", *RUFF, "--fix-only", "--select=I"), RUFF_FORMAT],
    ),
    "JSON": Kind(".json", texts.json_keys, json.loads, [(*DUMP, "sorted")]),
    "YAML": Kind(".yaml", texts.yaml_blocks, yaml_data, [(*DUMP, "unsorted")]),
    "YAML, sorted": Kind(".yaml", texts.yaml_blocks, yaml_data, [(*DUMP, "sorted")]),
    "upgrades": Kind(".py", texts.old_typing, results, [RUFF_FIX]),
    "upgrades, formatted": Kind(".py", texts.old_typing, results, [RUFF_FIX, RUFF_FORMAT]),
    "spelling": Kind(".py", texts.misspelt_keys, results, [("codespell", "--write-changes")]),
    "unknown language": Kind(".script", texts.script, results, [RUFF_FORMAT]),
}


class Case(NamedTuple):
    base: bytes
    text: bytes  # the change, which is staged
    working: bytes  # with more edits, and perhaps saved in another way


def make_case(kind, chance):
    def valid_edit(text):
        while True:
            new = texts.edited(text, kind.write(chance), chance)
            if new != text and meaning(kind, new.encode()) is not BROKEN:
                return new

    def saved(text, mark, line_end):
        return mark + text.encode().replace(b"\n", line_end)

    def way():
        return chance.choice((b"", b"", codecs.BOM_UTF8)), chance.choice((b"\n", b"\n", b"\r\n"))

    base = kind.write(chance)
    text = valid_edit(base)
    in_git = way() if chance.random() < 0.3 else (b"", b"\n")
    working = saved(valid_edit(text) if chance.random() < 0.8 else text, *way())
    return Case(saved(base, *in_git), saved(text, *in_git), working)


BROKEN = object()


def meaning(kind, text):
    try:
        return kind.oracle(text)
    except Exception:  # running a broken module can raise anything
        return BROKEN


def agrees(kind, text, *trusted):
    """Whether `text` means what one of the `trusted` texts does."""
    found = meaning(kind, text)
    return found is not BROKEN and any(found == meaning(kind, one) for one in trusted)


def is_saved_soundly(text, before, staged, staged_fix):
    """The file keeps its own mark and line ends, unless the staged fix changes those."""

    def way(one):
        return one.startswith(codecs.BOM_UTF8), set(re.findall(rb"\r*\n", one))

    is_kept = way(text) == way(before) or way(staged) != way(staged_fix)
    return is_kept and codecs.BOM_UTF8 not in text[1:] and b"\r\r" not in text


def subsets(items, chance):
    """All, each alone, all but each, and some at random."""
    yield items
    if len(items) > 1:
        for n in chance.sample(range(len(items)), min(len(items), 6)):
            yield [items[n]]
            yield items[:n] + items[n + 1 :]
            yield [item for item in items if chance.random() < 0.5]
