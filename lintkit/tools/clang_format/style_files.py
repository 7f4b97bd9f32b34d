"""Finds clang-format's style as clang-format does, but in a snapshot."""

import functools
import os
import posixpath
import re
from collections.abc import Mapping

from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.processes.context import Context
from lintkit.tools.clang_format.ignore import IGNORE_FILE
from lintkit.tools.formatter import Style, Styles

STYLE_FILES = (".clang-format", "_clang-format")
INHERITS = "inheritparentconfig"
# From clang-format 23, a style can name the folder that it inherits from.
_PARENT_FOLDER = r"""(?im)^([^#\r\n]*InheritParentConfig=)([^\r\n"',}]*?)(?=\s*(?:["',}]|\s#|$))"""
END_OF_SEARCH = "LintkitEndOfSearch"
_NO_STYLE = Style(None, (), ())


class ClangFormatStyles(Styles):
    """Finds each folder's style, whose items are (path, content) from the nearest file out."""

    def __init__(self, snapshot: Snapshot, chosen: str | None) -> None:
        self._snapshot = snapshot
        self._chosen = None if chosen == "file" else chosen
        self._of_folder = functools.cache(self._find)

    def style(self, path: str) -> Style:
        return self._of_folder(posixpath.dirname(path))

    def file_names(self) -> frozenset[str]:
        chosen = posixpath.basename((self._chosen or "").removeprefix("file:"))
        return self.release_files | {*STYLE_FILES, IGNORE_FILE, chosen}

    def lay_out(self, context: Context, style: Style) -> dict[str, str]:
        """Copies the style files into nested folders. Returns each copy's source, outermost first.

        Above them all is one that ends clang-format's search, so that nothing from outside the
        repository applies: the default if one is needed, else one that it cannot read.
        """

        def copy_files() -> dict[str, str]:
            needs_default = not style.items or INHERITS in style.items[-1][1].lower()
            last = "BasedOnStyle: LLVM\n" if needs_default else f"{END_OF_SEARCH}: 1\n"
            folder = context.scratch_folder()
            copies = {}
            for path, text in reversed((*style.items, ("the default style", last))):
                folder = os.path.join(folder, "s")
                os.mkdir(folder)
                with open(os.path.join(folder, STYLE_FILES[0]), "wb") as copy:
                    # Its parent's copy is one folder up, wherever the parent is.
                    text = re.sub(_PARENT_FOLDER, r"\1..", text)
                    copy.write(text.encode(errors="surrogateescape"))
                copies[copy.name] = path
            return copies

        return context.once(("clang-format style", style.digest), copy_files)

    def _find(self, folder: str) -> Style:
        if self._chosen:
            return self._from_config(self._chosen) if not folder else self._of_folder("")
        return self._nearest(folder, {})

    def _nearest(self, folder: str, met: Mapping[str, str]) -> Style:
        """Finds the nearest style. `met` has the text of each style file that led here."""
        for name in STYLE_FILES:
            path = posixpath.join(folder, name)
            if path in met:
                if all(INHERITS in text.lower() for text in met.values()):
                    raise SetupError("it inherits from itself, through InheritParentConfig", path)
                return _NO_STYLE
            if (text := self._read(path)) is not None:
                met = {**met, path: text}
                outer = self._named_parent(path, text, met) or self._above(folder, met)
                return _style(path, path, text, outer)
        return self._above(folder, met)

    def _above(self, folder: str, met: Mapping[str, str]) -> Style:
        if not folder:
            return _NO_STYLE
        parent = posixpath.dirname(folder)
        return self._nearest(parent, met) if met else self._of_folder(parent)

    def _named_parent(self, path: str, text: str, met: Mapping[str, str]) -> Style | None:
        names = {name for _, name in re.findall(_PARENT_FOLDER, text)}
        if not names:
            return None
        if len(names) > 1:
            raise SetupError("lintkit can follow only one InheritParentConfig=FOLDER in it", path)
        folder = posixpath.normpath(posixpath.join(posixpath.dirname(path), *names))
        folder = "" if folder == "." else folder
        if all(self._snapshot.read(posixpath.join(folder, name)) is None for name in STYLE_FILES):
            raise SetupError(
                f"it inherits from {names.pop()}, where this repository has no .clang-format", path
            )
        return self._nearest(folder, met)

    def _from_config(self, chosen: str) -> Style:
        """Reads a value of `clang-format --style`: a name, options in braces, or `file:PATH`."""
        if not chosen.startswith("file:"):
            key = "tools.clang-format.style"
            text = chosen if chosen.startswith("{") else f"BasedOnStyle: {chosen}"
            return _style(None, key, text, self._named_parent(key, text, {}) or _NO_STYLE)
        path = posixpath.normpath(chosen.removeprefix("file:"))
        if (content := self._read(path)) is None:
            raise SetupError(f"tools.clang-format.style: there is no {path} in the repository")
        return _style(path, path, content, self._named_parent(path, content, {}) or _NO_STYLE)

    def _read(self, path: str) -> str | None:
        # clang-format reads bytes, so a comment in any encoding must get through.
        content = self._snapshot.read_style(path)
        return None if content is None else content.decode("utf-8-sig", "surrogateescape")


def _style(path: str | None, origin: str, text: str, outer: Style) -> Style:
    inherited = outer.meaning if INHERITS in text.lower() else ()
    return Style(path, ((origin, text), *outer.items), (_meaning(text), inherited))


def _meaning(text: str) -> list[str]:
    """Gives the YAML less its comments, its spacing within lines, and the marks at its two ends."""

    def plain(part: re.Match[str]) -> str:
        return part[0] if part["quoted"] else "" if "#" in part[0] else " "

    text = text.replace("\r", "\n")
    text = re.sub(r"""(?m)(?P<quoted>'.*'|".*")|(?:^|[ \t]+)#.*|(?<=\S)[ \t]+""", plain, text)
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    return "\n".join(lines).removeprefix("---\n").removesuffix("\n...").split("\n")
