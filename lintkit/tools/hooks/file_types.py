"""Decides which files a hook takes, by its runner's rules, from a snapshot instead of the disk."""

import functools
import io
import posixpath
import re
from collections.abc import Iterable

from identify import identify

from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Scope
from lintkit.tools.hooks.file_patterns import searcher
from lintkit.tools.hooks.hook import Hook, HookConfig

# prek has these two types, and identify does not.
_PREK_TAGS = {"jsonc": r"(?i:.*\.jsonc)", "just": r"(?i:.*\.just)|\.?justfile(\..*)?"}
KNOWN_TAGS = identify.ALL_TAGS | _PREK_TAGS.keys()
_PREK_TAG = re.compile("|".join(f"(?P<{tag}>{names})" for tag, names in _PREK_TAGS.items()))
_GENERAL_TAGS = {identify.FILE, identify.NON_EXECUTABLE, identify.TEXT}


class FileTypes:
    """Gives the tags that `identify.tags_from_path` would give in a checkout of the snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.kind = functools.cache(self._kind)
        self.tags = functools.cache(self._tags)

    def _kind(self, path: str) -> set[str]:
        """Gives all the tags, except `text` or `binary` where only the content could tell."""
        listing = self._snapshot.listing
        if path in listing.links:
            return {identify.SYMLINK}
        if path in listing.submodules:
            return {identify.DIRECTORY}
        name = posixpath.basename(path)
        tags = identify.tags_from_filename(name)
        if not tags and (found := _PREK_TAG.fullmatch(name)):
            tags = {identify.TEXT, str(found.lastgroup)}
        if path not in listing.executables:
            return {identify.FILE, identify.NON_EXECUTABLE, *tags}
        if not tags and (shebang := identify.parse_shebang(self._open(path))):
            tags = identify.tags_from_interpreter(shebang[0])
        return {identify.FILE, identify.EXECUTABLE, *tags}

    def _tags(self, path: str) -> set[str]:
        tags = self.kind(path)
        if identify.FILE not in tags or tags & identify.ENCODING_TAGS:
            return tags
        return {*tags, identify.TEXT if identify.is_text(self._open(path)) else identify.BINARY}

    def _open(self, path: str) -> io.BytesIO:
        return io.BytesIO(self._snapshot.read(path) or b"")


class HookScope(Scope):
    """Holds the files that a hook's filters choose, less those that lintkit's config excludes."""

    def __init__(
        self,
        hook: Hook,
        config: HookConfig,
        types: FileTypes,
        exclude: Iterable[str],
        orphans: Iterable[str] = (),
    ) -> None:
        """`orphans` are the folders whose configs keep their files to themselves."""
        super().__init__(None, exclude)
        self._start = posixpath.join(hook.folder, "")
        self._orphans = tuple(f"{one}/" for one in orphans if one.startswith(self._start) and one)
        self.hook = hook
        self._config = config
        named = hook.types | hook.types_or | hook.exclude_types
        self._tags = types.tags if named & identify.ENCODING_TAGS else types.kind
        # After an edit of the hook file, every path is asked about several times.
        self._reason = functools.cache(self.why_not)

    def __contains__(self, path: str) -> bool:
        return self._reason(path) is None

    def is_selective(self) -> bool:
        return bool(self.hook.files or (self.hook.types | self.hook.types_or) - _GENERAL_TAGS)

    def excludes_by_name(self, path: str) -> bool:
        name = path.removeprefix(self._start)
        is_excluded = any(searcher(one.exclude)(name) for one in (self._config, self.hook))
        return (path.startswith(self._start) and is_excluded) or super().excludes_by_name(path)

    def why_not(self, path: str) -> str | None:
        hook = self.hook
        if hook.error:
            return "the hook cannot be loaded"
        if not path.startswith(self._start):
            return f"outside the folder of {hook.config_path}"
        if path.startswith(self._orphans):
            return "in the folder of a config with `orphan`"
        name = path.removeprefix(self._start)
        for whose, filters in (("the top-level", self._config), ("the hook's", hook)):
            if not searcher(filters.files)(name):
                return f"not matched by {whose} `files`"
            if searcher(filters.exclude)(name):
                return f"excluded by {whose} `exclude`"
        tags = self._tags(path)
        has_one = not hook.types_or or tags & hook.types_or
        if hook.types <= tags and has_one and not tags & hook.exclude_types:
            return super().why_not(path)
        return "not of the hook's types"
