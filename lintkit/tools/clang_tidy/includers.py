"""Finds the sources that may read a file, before any compiler has run.

This follows every `#include`, whatever condition it is under, so it can name too many sources.
One that does not read the file after all is then answered from the cache.
"""

import collections
import functools
import itertools
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from lintkit.tools.clang_tidy.database import Command, path_in
from lintkit.tools.clang_tidy.file_kinds import is_source
from lintkit.tools.clang_tidy.overlay import IncludedNames, Overlay

_GAP = rb"(?:[ \t]|\\\r?\n|/\*.*?\*/)*"
_NAME = rb'[<"]([^>"\n\0]+)[>"]'
_DIRECTIVE = re.compile(rb"#%b(?:include|include_next|import|embed)%b%b" % (_GAP, _GAP, _NAME))
_QUESTION = re.compile(rb"__has_(?:include|include_next|embed)\s*\(\s*%b" % _NAME)
# `#include CONFIG` reads whichever name some macro stands for.
_MACRO = re.compile(rb'#%bdefine%b\w+%b[<"]([\w./+ -]+\.\w+)[>"]' % (_GAP, _GAP, _GAP))
_COMPUTED = re.compile(rb"(?m)^[ \t]*#%binclude[ \t]+(\w+)[ \t]*(\(?)" % _GAP)
_FUNCTION_MACRO = rb"#%bdefine%b%%b%b\w+[ \t]*\(" % (_GAP, _GAP, _GAP)
_FOLDER_OPTION = re.compile(r"(?:[-/]I|-isystem|-iquote|-idirafter|[-/]external:I|-imsvc)(.*)")
_FILE_OPTION = re.compile(r'(?:--?include=?|-imacros|[-/]FI)(.*)|[-/]D\w+=[<"](.+\.\w+)[>"]')


def included_names(text: bytes) -> set[str]:
    """Lists the names of the files that a text may include, or ask about."""
    found = (name for form in (_DIRECTIVE, _QUESTION, _MACRO) for name in form.findall(text))
    return {os.fsdecode(name).replace("\\", "/") for name in found}


class Includers:
    """Knows which files may include which, as far as the sources lead."""

    def __init__(
        self,
        overlay: Overlay,
        sources: Mapping[str, Sequence[Command]],
        common_words: Sequence[str],
        gone: Collection[str],
    ) -> None:
        """`common_words` are flags that every source gets. `gone` are paths that were deleted."""
        self._overlay = overlay
        self._sources = {self._name(path): path for path in sources}
        self._by_last_part = collections.defaultdict(list)
        for path in {*overlay.tree.paths(), *gone}:
            self._by_last_part[path.rpartition("/")[2].lower()].append(path)
        folders = {
            (command.directory, folder)
            for commands in sources.values()
            for command in commands
            for folder in _values(_FOLDER_OPTION, (*command.words, *common_words))
        }
        self._folders_with = collections.defaultdict(list)
        for folder in itertools.starmap(os.path.join, folders):
            for entry in overlay.entries(folder):
                self._folders_with[entry].append(folder)
        self._searched = functools.cache(self._search)
        self._includers: dict[str, set[str]] = collections.defaultdict(set)
        #: Files that put a name together with a macro, and so may include any header.
        self._computing: set[str] = set()
        for path, commands in sources.items():
            for command in commands:
                forced = set(_values(_FILE_OPTION, (*command.words, *common_words)))
                self._link(self._name(path), command.directory, forced)
        self._follow([*self._sources, *self._includers])

    def sources_reaching(self, path: str) -> list[str]:
        """Lists the sources that may read `path`, with itself if it is one."""
        todo = [self._name(path), *(() if is_source(path) else self._computing)]
        seen = set(todo)
        for name in todo:
            fresh = self._includers.get(name, set()) - seen
            seen |= fresh
            todo += fresh
        return sorted(self._sources[name] for name in self._sources.keys() & seen)

    def _follow(self, todo: list[str]) -> None:
        seen = set()
        for name in todo:
            if name not in seen:
                seen.add(name)
                text = self._overlay.read(name) or b""
                todo += self._link(name, os.path.dirname(name), included_names(text))
                # Libraries compute the names of their own headers, not of this project's.
                is_own = self._overlay.tree.is_file(path_in(self._overlay.root, name))
                if is_own and _computes_a_name(text):
                    self._computing.add(name)

    def _link(self, includer: str, folder: str, names: Collection[str]) -> set[str]:
        """Records that `includer` may read these names from `folder`, and gives their files."""
        files = set(self._overlay.find(folder, IncludedNames(names)))
        for name in names:
            files.update(self._searched(name))
        files.update(list(map(self._overlay.real, files)))
        for file in files:
            self._includers[file].add(includer)
        return files

    def _search(self, name: str) -> list[str]:
        """Lists the files that an included name may stand for, by any source's search path."""
        wanted = IncludedNames([name])
        folders = (folder for start in wanted for folder in self._folders_with.get(start, ()))
        found = [file for folder in folders for file in self._overlay.find(folder, wanted)]
        ending = "/" + name.rpartition("./")[2].lstrip("/").lower()
        namesakes = self._by_last_part.get(ending.rpartition("/")[2], ())
        return found + [self._name(one) for one in namesakes if f"/{one}".lower().endswith(ending)]

    def _name(self, path: str) -> str:
        return os.path.normpath(os.path.join(self._overlay.root, path))


def _computes_a_name(text: bytes) -> bool:
    return any(
        is_call or re.search(_FUNCTION_MACRO % macro, text)
        for macro, is_call in _COMPUTED.findall(text)
    )


def _values(option: re.Pattern[str], words: Sequence[str]) -> Iterator[str]:
    """Gives the values of an option, whether they are joined to it or follow it."""
    rest = (word for word in words if word != "-Xclang")
    for word in rest:
        if found := option.fullmatch(word):
            yield found[found.lastindex or 0] or next(rest, "")
