"""Which files a hook takes, by pre-commit's rules, from a snapshot instead of the disk."""

import functools
import io
import posixpath
import re
from collections.abc import Iterable

from identify import identify

from lintkit.git.snapshot import Snapshot
from lintkit.model.patterns import Scope
from lintkit.tools.hooks.hook import Hook, HookConfig

_GENERAL_TAGS = identify.TYPE_TAGS | identify.MODE_TAGS | identify.ENCODING_TAGS


class FileTypes:
    """The tags that `identify.tags_from_path` would give in a checkout of the snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.kind = functools.cache(self._kind)
        self.tags = functools.cache(self._tags)

    def _kind(self, path: str) -> set[str]:
        """All the tags, except `text` or `binary` where only the content could tell."""
        listing = self._snapshot.listing
        if path in listing.links:
            return {identify.SYMLINK}
        if path in listing.submodules:
            return {identify.DIRECTORY}
        tags = identify.tags_from_filename(posixpath.basename(path))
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
    """The files that a hook's filters choose, less those that lintkit's own config excludes."""

    def __init__(
        self, hook: Hook, config: HookConfig, types: FileTypes, exclude: Iterable[str]
    ) -> None:
        super().__init__(None, exclude)
        self.hook = hook
        self._config = config
        named = hook.types | hook.types_or | hook.exclude_types
        self._tags = types.tags if named & identify.ENCODING_TAGS else types.kind
        # After an edit of the hook file, every path is asked about several times.
        self._reason = functools.cache(self.why_not)

    def __contains__(self, path: str) -> bool:
        return self._reason(path) is None

    def is_choosy(self) -> bool:
        return bool(self.hook.files or (self.hook.types | self.hook.types_or) - _GENERAL_TAGS)

    def excludes_by_name(self, path: str) -> bool:
        return any(re.search(one.exclude, path) for one in (self._config, self.hook))

    def why_not(self, path: str) -> str | None:
        hook = self.hook
        if hook.error:
            return "the hook cannot be loaded"
        for whose, filters in (("the top-level", self._config), ("the hook's", hook)):
            if not re.search(filters.files, path):
                return f"not matched by {whose} `files`"
            if re.search(filters.exclude, path):
                return f"excluded by {whose} `exclude`"
        tags = self._tags(path)
        has_one = not hook.types_or or tags & hook.types_or
        if hook.types <= tags and has_one and not tags & hook.exclude_types:
            return super().why_not(path)
        return "not of the hook's types"
