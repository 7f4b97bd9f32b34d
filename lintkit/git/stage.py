"""Writes new content into the index."""

import os
from collections.abc import Mapping

from lintkit.git.snapshot import Index


def stage(index: Index, texts: Mapping[str, bytes]) -> list[str]:
    """Stages all of `texts` in one step. Returns the paths left alone: those staged anew since."""
    repo = index.repo
    blobs = {
        path: repo.git("hash-object", "-w", "--no-filters", "--stdin", stdin=text)
        for path, text in texts.items()
    }
    records = []
    for record in repo.git("ls-files", "--stage", "-z").split("\0")[:-1]:
        entry, _, path = record.partition("\t")
        mode, blob, _ = entry.split()
        if path in blobs and blob == index.files[path]:
            records.append(f"{mode} {blobs.pop(path)}\t{path}\0")
    repo.git("update-index", "-z", "--index-info", stdin=os.fsencode("".join(records)))
    return list(blobs)
