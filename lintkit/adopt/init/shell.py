"""Splits a shell script into pipelines, as far as that can be done without running it."""

import itertools
import re
import shlex
from collections.abc import Iterator, Mapping

Pipeline = list[list[str]]
_VARIABLE = re.compile(r"\$\{\{ *env\.(\w+) *\}\}|\$\{(\w+)\}|\$(\w+)")
_ASSIGNMENT = re.compile(r"(\w+)=(.*)", re.DOTALL)
_LEADING = ("if", "then", "else", "do", "!", "sudo", "time", "exec", "export", "{", "uvx")


def pipelines(script: str, variables: Mapping[str, str]) -> Iterator[Pipeline]:
    """Splits a script into pipelines of words. A variable that is not known keeps its `$`."""
    known = dict(variables)
    for line in re.sub(r"\\\n|(?<=\|)[ \t]*\n", " ", script.replace("\r\n", "\n")).split("\n"):
        line = _VARIABLE.sub(lambda found: known.get(found[found.lastindex or 0], found[0]), line)
        # `tool $(find …)` hands over the same files as `find … | tool`.
        line = re.sub(r"^([^|;&=]+)(?:\$\(|`)((?:find|git ls-files) .*)[)`]", r"\2 | \1", line)
        lexer = shlex.shlex(re.sub(r" \d?>+ *&?\S+", "", line), posix=True, punctuation_chars="|&;")
        lexer.whitespace_split = True
        try:
            words = list(lexer)
        except ValueError:
            continue  # part of a string that spans lines
        for statement in _split(words, (";", "&&", "||", "&")):
            commands = [_bare(command, known) for command in _split(statement, ("|",))]
            if all(commands):
                yield commands


def _split(words: list[str], marks: tuple[str, ...]) -> list[list[str]]:
    groups = itertools.groupby(words, lambda word: word in marks)
    return [list(group) for is_mark, group in groups if not is_mark]


def _bare(words: list[str], known: dict[str, str]) -> list[str]:
    """Drops what precedes a command's program, and puts its assignments into `known`."""
    for index, word in enumerate(words):
        if assignment := _ASSIGNMENT.fullmatch(word):
            if re.search("[$`(]", assignment[2]):
                known.pop(assignment[1], None)
                return []
            known[assignment[1]] = assignment[2]
        elif re.fullmatch(r"python[\d.]*", word) and words[index + 1 : index + 2] == ["-m"]:
            return words[index + 2 :]
        elif word not in _LEADING:
            return words[index:]
    return []
