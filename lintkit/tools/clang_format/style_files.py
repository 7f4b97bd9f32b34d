"""clang-format's style, found as clang-format finds it but in a snapshot."""

import functools
import os
import posixpath
import re

from lintkit.execution.context import Context
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.tools.style import Style

STYLE_FILES = (".clang-format", "_clang-format")
INHERITS = "inheritparentconfig"
END_OF_SEARCH = "LintkitEndOfSearch"


class ClangFormatStyles:
    """A style's items are the style files from the nearest outwards, as (path, content)."""
    def __init__(self, snapshot: Snapshot, chosen: str | None) -> None:
        self._snapshot = snapshot
        self._chosen = None if chosen == "file" else chosen
        self._of_folder = functools.cache(self._find)

    def style(self, path: str) -> Style:
        return self._of_folder(posixpath.dirname(path))

    def file_names(self) -> frozenset[str]:
        """The names of the files that styles come from, in any folder."""
        chosen = posixpath.basename((self._chosen or "").removeprefix("file:"))
        return frozenset({*STYLE_FILES, chosen})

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
                    copy.write(text.encode(errors="surrogateescape"))
                copies[copy.name] = path
            return copies

        return context.once(("clang-format style", style.digest), copy_files)

    def _find(self, folder: str) -> Style:
        if self._chosen:
            return self._from_config(self._chosen) if not folder else self._of_folder("")
        outer = self._of_folder(posixpath.dirname(folder)) if folder else Style(None, (), ())
        for name in STYLE_FILES:
            path = posixpath.join(folder, name)
            if (text := self._read(path)) is not None:
                inherited = outer.meaning if INHERITS in text.lower() else ()
                return Style(path, ((path, text), *outer.items), (_meaning(text), inherited))
        return outer

    def _from_config(self, chosen: str) -> Style:
        """As `clang-format --style`: a name, options in braces, or `file:PATH`."""
        if not chosen.startswith("file:"):
            text = chosen if chosen.startswith("{") else f"BasedOnStyle: {chosen}"
            return Style(None, (("tools.clang-format.style", text), ), (_meaning(text), ()))
        path = posixpath.normpath(chosen.removeprefix("file:"))
        if (content := self._read(path)) is None:
            raise SetupError(f"tools.clang-format.style: there is no {path} in the repository")
        return Style(path, ((path, content), ), (_meaning(content), ()))

    def _read(self, path: str) -> str | None:
        # clang-format reads bytes, so a comment in any encoding must get through.
        content = self._snapshot.read_style(path)
        return None if content is None else content.decode("utf-8-sig", "surrogateescape")


def _meaning(text: str) -> list[str]:
    """The YAML less its comments, its spacing within lines, and the marks at its two ends."""
    def plain(part: re.Match[str]) -> str:
        return part[0] if part["quoted"] else "" if "#" in part[0] else " "

    text = re.sub(r"""(?m)(?P<quoted>'.*'|".*")|(?:^|[ \t]+)#.*|(?<=\S)[ \t]+""", plain, text)
    lines = [line.rstrip() for line in text.split("\n") if line.strip()]
    return "\n".join(lines).removeprefix("---\n").removesuffix("\n...").split("\n")
