"""Finds yapf's style and ignore list as yapf does, but in a snapshot."""

import fnmatch
import functools
import posixpath
import re
from collections.abc import Mapping

from lintkit.config.formats import parse_ini, text_lines, tool_table
from lintkit.git.snapshot import Snapshot
from lintkit.model.errors import SetupError
from lintkit.model.paths import folders_above
from lintkit.tools.formatter import Style, Styles

STYLE_FILES = (".style.yapf", "setup.cfg", "pyproject.toml")
_NAMED_STYLES = ("pep8", "google", "yapf", "facebook", "chromium")
# The first releases that read these tables of pyproject.toml.
_READS_TOML_STYLE = (0, 31)
_READS_TOML_IGNORE = (0, 32)


class YapfStyles(Styles):
    """Finds yapf's style for each folder, and the files that it ignores."""

    def __init__(self, snapshot: Snapshot, chosen: str | None, pin: str | None) -> None:
        self._snapshot = snapshot
        self._chosen = chosen
        self.release = pin
        # Without a pin, or with one as loose as "0", yapf is recent.
        self._release = (*map(int, (pin or "0").split(".")), 99)
        self._of_folder = functools.cache(self._find)

    def style(self, path: str) -> Style:
        return self._of_folder("" if self._chosen else posixpath.dirname(path))

    def file_names(self) -> frozenset[str]:
        chosen = posixpath.basename(self._chosen or "")
        return self.release_files | {*STYLE_FILES, ".yapfignore", chosen}

    def _find(self, folder: str) -> Style:
        if self._chosen:
            return self._from_config(self._chosen)
        for name in STYLE_FILES if self._release >= _READS_TOML_STYLE else STYLE_FILES[:-1]:
            if style := self._from_file(posixpath.join(folder, name)):
                return style
        return self._of_folder(posixpath.dirname(folder)) if folder else _style(None, {})

    def _from_config(self, chosen: str) -> Style:
        """Reads a value of `yapf --style`: a name, options in braces, or a file."""
        if chosen.lower() in _NAMED_STYLES:
            return _style(None, {"based_on_style": chosen})
        if chosen.startswith("{") and chosen.endswith("}"):
            options = re.findall(r"""([\w-]+)\s*[:=]\s*((["']).*?\3|\w+)""", chosen)
            return _style(None, {key: value for key, value, _ in options})
        if style := self._from_file(posixpath.normpath(chosen)):
            return style
        raise SetupError(
            f"tools.yapf.style: {chosen!r} is not a style file in the repository, nor one of "
            f"{', '.join(_NAMED_STYLES[:-1])}"
        )

    def _from_file(self, path: str) -> Style | None:
        shared = path.endswith(STYLE_FILES[1:])  # other tools keep settings there too
        content = self._snapshot.read(path) if shared else self._snapshot.read_style(path)
        if content is None:
            return None
        options: Mapping[str, object] | None
        if path.endswith("pyproject.toml"):
            options = tool_table(content, path, "yapf")
        elif path.endswith("setup.cfg"):
            options = parse_ini(content, path).get("yapf") if b"yapf" in content else None
        else:
            sections = parse_ini(content, path)
            if "style" not in sections:
                raise SetupError("it has no [style] section", path)
            options = sections.get("yapf", sections["style"])
        return None if options is None else _style(path, options)

    def ignored_by(self, path: str) -> str | None:
        """Gives the pattern that makes `yapf -r`, run at the root, pass over `path`."""
        for pattern, origin in self._ignored:
            if any(part and fnmatch.fnmatchcase(part, pattern) for part in folders_above(path)):
                return f"{pattern!r} in {origin}"
        return None

    @functools.cached_property
    def _ignored(self) -> list[tuple[str, str]]:
        lines = text_lines(self._snapshot.read(".yapfignore") or b"", ".yapfignore")
        found = [(line, ".yapfignore") for line in lines if not line.startswith("#")]
        if self._release >= _READS_TOML_IGNORE:
            path = "pyproject.toml"
            table = tool_table(self._snapshot.read(path) or b"", path, "yapfignore") or {}
            patterns = table.get("ignore_patterns", [])
            if not isinstance(patterns, list):
                raise SetupError("tool.yapfignore.ignore_patterns must be a list", path)
            found += [(str(pattern), path) for pattern in patterns]
        for line, origin in found:
            if line.startswith("./"):
                raise SetupError(
                    f"yapf takes no pattern that starts with ./ ({line.strip()})", origin
                )
        return [(line.strip().rstrip("/"), origin) for line, origin in found if line.strip()]


def _style(path: str | None, options: Mapping[str, object]) -> Style:
    # Without a base, yapf would build on whichever style its process used last.
    complete = {"based_on_style": "pep8", **{k.lower(): str(v) for k, v in options.items()}}
    items = tuple(sorted(complete.items()))
    return Style(path, items, [(k, v if "i18n" in k else v.lower()) for k, v in items])
