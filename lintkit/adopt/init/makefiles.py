"""Reads the recipes of the root's Makefile as shell scripts."""

import re

from lintkit.adopt.init.scripts import LINT_WORDS, Script, ScriptReader
from lintkit.git.snapshot import Snapshot

_NAMES = ("GNUmakefile", "makefile", "Makefile")
_ASSIGNMENT = re.compile(r"(?m)^(?:export +)?(\w+) *[:?]*= *([^#\n]*)")
_RULE = re.compile(r"(?m)^([\w./ -]+):(?!=).*\n((?:\t.*\n|[ \t]*(?:#.*)?\n)*)")


def carry_makefile(reader: ScriptReader, snapshot: Snapshot) -> None:
    for path in filter(snapshot.files.__contains__, _NAMES):
        text = (snapshot.read(path) or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
        text = re.sub(r"\$\((\w+)\)", r"${\1}", text.replace("\\\n", " ")) + "\n"
        variables = {name: value.strip() for name, value in _ASSIGNMENT.findall(text)}
        for target, recipe in _RULE.findall(text):
            commands = re.sub(r"(?m)^\t[@+ -]*", "", recipe)
            reader.read(commands, Script(path, variables, "", bool(LINT_WORDS.search(target))))
