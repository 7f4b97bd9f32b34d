"""Finds the fixes that are right only together with edits in other files, as a rename is."""

import collections
import re
from collections.abc import Mapping


def tied_paths(
    texts: Mapping[str, bytes], whole: Mapping[str, bytes], fixed: Mapping[str, bytes]
) -> set[str]:
    """Picks the files that lose a word in your fixes, and those that keep it only as it is old.

    For each file that a tool rewrites, these hold its text, the tool's and that after your fixes.
    """
    by_tool = {path: _dropped(texts[path], whole[path]) for path in whole}
    yours = {path: _dropped(texts[path], fixed[path]) & by_tool[path] for path in whole}
    old = {path: by_tool[path] - yours[path] for path in whole}
    shared = set().union(*yours.values()) & set().union(*old.values())
    return {path for path in whole if not shared.isdisjoint(by_tool[path])}


def _dropped(text: bytes, rewritten: bytes) -> set[bytes]:
    before, after = (
        collections.Counter(re.findall(rb"\b[^\W\d]\w*", one)) for one in (text, rewritten)
    )
    return set(before - after)
