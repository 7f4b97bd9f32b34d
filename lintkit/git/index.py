"""Reads the index as a snapshot, and writes to it."""

import os
from collections.abc import Mapping, Set

from lintkit.git.repository import Repository
from lintkit.git.snapshot import Listing, Snapshot
from lintkit.model.errors import LintkitError

# As `git ls-files -v` tags the entries whose files git does not look at.
_FLAGS = {"--skip-worktree": "Ss", "--assume-unchanged": "hs"}


class Entries:
    """Holds the index as git lists it. git works on that from the moment this is made."""

    def __init__(self, repo: Repository) -> None:
        self._call = repo.start("ls-files", "--stage", "-v", "-z")

    def read(self) -> tuple[Listing, dict[str, str]]:
        """Gives the listing, and the tag of each entry that is unmerged (M) or flagged."""
        # "H 100644 <id> 0"
        records = [record.partition("\t") for record in self._call.output().split("\0")[:-1]]
        listing = Listing.of((entry[2:8], entry[9:-2], path) for entry, _, path in records)
        return listing, {path: entry[0] for entry, _, path in records if entry[0] != "H"}


class Index(Snapshot):
    """Holds what the next commit would hold."""

    def __init__(self, repo: Repository) -> None:
        super().__init__(repo)
        self._entries = Entries(repo)
        # `git add -N` leaves an empty entry that a commit does not take.
        self._only_intended = repo.start(
            "diff-files", "--name-only", "-z", "--diff-filter=A", "--no-renames"
        )

    def _list(self) -> Listing:
        listing, tags = self._entries.read()
        for path in self._only_intended.output().split("\0"):
            listing.files.pop(path, None)
        if conflict := next((path for path, tag in tags.items() if tag in "Mm"), None):
            raise LintkitError(f"{conflict} has a merge conflict. Resolve it, then `git add` it.")
        return listing

    def diff_from(self, commit: str) -> tuple[str, ...]:
        return "diff-index", "--cached", commit

    def stage(self, texts: Mapping[str, bytes], executables: Set[str]) -> list[str]:
        """Stages `texts` in one step, but for the paths staged anew since, which it returns."""
        now, tags = Entries(self.repo).read()
        still = {one: texts[one] for one in texts if now.files.get(one) == self.files.get(one)}
        put(self.repo, now, still, executables)
        for flag, letters in _FLAGS.items():  # a new entry has lost them
            if flagged := [f"{path}\0" for path in still if tags.get(path, "H") in letters]:
                self.repo.git(
                    "update-index", flag, "-z", "--stdin", stdin=os.fsencode("".join(flagged))
                )
        return [path for path in texts if path not in still]


def put(
    repo: Repository,
    listing: Listing,
    texts: Mapping[str, bytes],
    executables: Set[str],
    env: Mapping[str, str] | None = None,
) -> None:
    """Puts `texts` in the index, with the modes of `listing`. `executables` names new ones."""
    listing = listing._replace(executables=listing.executables | executables)
    records = []
    for path, text in texts.items():
        blob = repo.git("hash-object", "-w", "--no-filters", "--stdin", stdin=text)
        records.append(f"{listing.mode(path)} {blob}\t{path}\0")
    repo.git("update-index", "-z", "--index-info", stdin=os.fsencode("".join(records)), env=env)
