"""clang-format's style and ignore list, found as clang-format finds them but in a snapshot."""

import posixpath
import re

from lintkit.errors import SetupError
from lintkit.git.snapshot import Snapshot
from lintkit.tools.style import Style, folders_above

STYLE_FILES = (".clang-format", "_clang-format")
IGNORE_FILE = ".clang-format-ignore"
INHERITS = "inheritparentconfig"


class ClangFormatStyles:
    """A style's items are the style files from the nearest outwards, as (path, content)."""
    def __init__(self, snapshot: Snapshot, chosen: str | None) -> None:
        self._snapshot = snapshot
        self._chosen = None if chosen == "file" else chosen
        self._by_folder: dict[str, Style] = {}
        self._ignore_lists: dict[str, tuple[str, list[str]] | None] = {}

    def style(self, path: str) -> Style:
        return self._of_folder(posixpath.dirname(path))

    def _of_folder(self, folder: str) -> Style:
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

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
        content = self._snapshot.read(path)
        return None if content is None else content.decode("utf-8-sig", "surrogateescape")

    def ignored_by(self, path: str) -> str | None:
        """The pattern of the nearest ignore file that covers `path`, under every version."""
        for folder in folders_above(posixpath.dirname(path)):
            if listed := self._ignore_list(folder):
                origin, patterns = listed
                for pattern in patterns:
                    glob = posixpath.normpath(posixpath.join(folder, pattern.lstrip("! ")))
                    if bool(re.fullmatch(_as_regex(glob), path)) != pattern.startswith("!"):
                        return f"{pattern!r} in {origin}"
                break
        return None

    def _ignore_list(self, folder: str) -> tuple[str, list[str]] | None:
        if folder not in self._ignore_lists:
            path = posixpath.join(folder, IGNORE_FILE)
            text = self._read(path)
            self._ignore_lists[folder] = None if text is None else (
                path, [line.strip() for line in _meaning(text) if line.strip() != "!"]
            )
        return self._ignore_lists[folder]


def _meaning(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n") if line.strip()[:1] not in ("", "#")]


def _as_regex(glob: str) -> str:
    """clang-format's patterns are POSIX globs with `**`: not gitignore's, nor `fnmatch`'s."""
    def translate(part: re.Match[str]) -> str:
        if members := part["members"]:
            ranges = re.sub(r"(?s)(.)-(.)|.", _set_member, members)
            return f"[^/{ranges}]" if part["negated"] else f"[{ranges}]" if ranges else "(?!)"
        wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        return wild.get(part[0]) or ("[^/]*" if part[0][0] == "*" else re.escape(part[0][-1]))

    parts = r"(?<![^/])\*\*(?:/|$)|\*+|\[(?P<negated>!?)(?P<members>[^/][^]/]*)\]|\\?."
    return re.sub(parts, translate, glob)


def _set_member(member: re.Match[str]) -> str:
    if member[1] is None:
        return re.escape(member[0])
    return f"{re.escape(member[1])}-{re.escape(member[2])}" if member[1] <= member[2] else ""
