"""Runs git for a private checkout: on lintkit's own index, and on the `.git` that tools see.

The two are apart, so that no `git add` or `git commit` of a tool can hide what the tool wrote.
"""

import contextlib
import functools
import os
import re
import shutil
from collections.abc import Collection, Mapping, Sequence

from lintkit import system
from lintkit.git.repository import Call, GitError, Repository

# The files are written as git stores them, so git must not convert them again.
_ATTRIBUTES = "* -text -eol -ident -working-tree-encoding\n"
# git need not look into the most common of the tools' caches, which are kept.
_TOOL_CACHES = ".?*cache\n__pycache__\n"
# The settings that a tool's git has, and those that say how to check out a file.
_SHOWN_SETTINGS = r"user\.[^.]*|remote\..*\.url"
_SETTINGS = rf"^({_SHOWN_SETTINGS}|filter\..*|lfs\.storage)$"
_MERGE_FILES = ("MERGE_HEAD", "MERGE_MSG")
_REBASE_FOLDERS = ("rebase-apply", "rebase-merge")


class GitState:
    """Knows what a private checkout takes over from the user's repository, besides files."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        form = "--format=%(HEAD)%(objectname) %(refname)"
        self._refs = repo.start("for-each-ref", form, "refs/heads", "refs/tags", "refs/remotes")
        self._settings = repo.start("config", "-z", "--get-regexp", _SETTINGS)

    @functools.cached_property
    def refs(self) -> dict[str, str]:
        """Gives ids by full name. `HEAD` gives the name of the current branch."""
        refs = {}
        for line in self._refs.output().split("\n")[:-1]:
            commit, name = line[1:].split(" ", 1)
            refs[name] = commit
            if line[0] == "*":
                refs["HEAD"] = name
        if "HEAD" not in refs and not self.repo.heads() and (new := self.repo.current_branch()):
            refs["HEAD"] = f"refs/heads/{new}"
        return refs

    @functools.cached_property
    def merge_state(self) -> dict[str, str]:
        """Gives the files in `.git` that tell of a merge or a rebase in progress."""
        folder = self.repo.git_dir
        state = {name: _read(folder, name) for name in _MERGE_FILES}
        state |= {f"{name}/head-name": _read(folder, name, "head-name") for name in _REBASE_FOLDERS}
        return {name: text for name, text in state.items() if text}

    @functools.cached_property
    def settings(self) -> dict[str, str]:
        """Gives the few of git's settings that bear on a checkout."""
        try:
            records = self._settings.output().split("\0")
        except GitError:  # it has none of them
            return {}
        return {key: value for key, _, value in (one.partition("\n") for one in records[:-1])}

    @functools.cached_property
    def shown_settings(self) -> str:
        """Gives the text of the settings that tools see: who commits, and where the remotes are."""
        text = ""
        for key, value in self.settings.items():
            if re.fullmatch(_SHOWN_SETTINGS, key):
                section, _, name = key.rpartition(".")
                kind, _, remote = section.partition(".")
                text += f"[{kind} {_quoted(remote)}]\n" if remote else f"[{kind}]\n"
                text += f"{name} = {_quoted(without_credentials(value) if remote else value)}\n"
        return text

    @property
    def state(self) -> str:
        """Gives what a tool can learn from git here that no tree tells."""
        refs = dict(self.refs)
        refs.pop(refs.get("HEAD", ""), None)  # in a checkout, that branch is at the tree's head
        return repr((refs, self.merge_state, self.shown_settings))

    @functools.cached_property
    def sparse(self) -> set[str]:
        """Gives the paths that a sparse checkout leaves out."""
        if not os.path.exists(os.path.join(self.repo.git_dir, "info", "sparse-checkout")):
            return set()
        records = self.repo.git("ls-files", "-t", "-z").split("\0")
        return {record[2:] for record in records if record.startswith("S")}


class PrivateGit:
    """Runs git on a private checkout, apart from the user's settings."""

    def __init__(self, folder: str, root: str) -> None:
        """`folder` keeps the index and the objects of the checkout at `root`."""
        self._folder = folder
        self._root = root
        self._shown = os.path.join(root, ".git")
        self._as_shown: list[object] = []
        self._env = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        self._env |= {"GIT_DIR": folder, "GIT_WORK_TREE": root, "GIT_CONFIG_NOSYSTEM": "1"}
        self._env["GIT_OPTIONAL_LOCKS"] = "0"
        self._env |= dict.fromkeys(("HOME", "XDG_CONFIG_HOME"), folder)

    @functools.cached_property
    def ignores_case(self) -> bool:
        """Tells whether the cache's disk ignores case. It may not be the repository's disk."""
        os.makedirs(self._folder, exist_ok=True)
        return system.ignores_case(self._folder)

    def has_index(self) -> bool:
        """Tells whether files were ever recorded here."""
        return os.path.exists(os.path.join(self._folder, "index"))

    def prepare(self, origin: GitState, linked: Sequence[str] = ()) -> None:
        """Makes its git folder. `linked` paths are ignored, as no pattern for a folder fits one."""
        self._zero = "0 " + "0" * (40 if origin.repo.hash_name == "sha1" else 64)
        escaped = ("/" + "".join(f"\\{letter}" for letter in path) + "\n" for path in linked)
        self._common = {
            "config": self._config(origin),
            "info/attributes": _ATTRIBUTES,
            "info/exclude": _TOOL_CACHES + "".join(escaped).replace("\\/", "/"),
        }
        objects = os.path.join(origin.repo.common_folder, "objects")
        own = {"HEAD": "ref: refs/heads/none\n", "objects/info/alternates": f"{objects}\n"}
        _write_git_folder(self._folder, self._common | own)

    def _config(self, origin: GitState) -> str:
        config = "[core]\nrepositoryformatversion = 1\nlongpaths = true\n"
        config += "" if system.HAS_MODES_AND_LINKS else "filemode = false\nsymlinks = false\n"
        config += "ignorecase = true\n" if self.ignores_case else ""
        config += "sparseCheckout = true\n" if origin.sparse else ""
        return f"{config}[extensions]\nobjectformat = {origin.repo.hash_name}\n"

    def record(self, written: Mapping[str, str], entries: Mapping[str, str]) -> None:
        """Updates the index from modes and ids, or "" for none. Only `written` are on the disk."""
        # Where the disk cannot tell git a mode, git keeps the one in the index.
        given = [*entries.items(), *(() if system.HAS_MODES_AND_LINKS else written.items())]
        records = [f"{entry or self._zero}\t{path}" for path, entry in given]
        self._update_index(records, "--index-info")
        unwritten = [path for path, entry in entries.items() if entry and entry[:2] != "16"]
        self._update_index(unwritten, "--skip-worktree", "--stdin")
        self._update_index(written, "--add", "--replace", "--stdin")

    def pass_over(self, paths: Collection[str]) -> None:
        """Has git take these files for unchanged, whatever form they have on the disk."""
        self._update_index(paths, "--assume-unchanged", "--stdin")

    def prune(self) -> None:
        """Drops the texts that `record` stored and the index no longer has."""
        self._start("prune", "--expire=now").output()

    def check_out(self, origin: GitState, commit: str) -> dict[str, str]:
        """Fills an empty folder with a commit, and gives that commit's submodules."""
        self.prepare(origin)
        shallow = _read(origin.repo.common_folder, "shallow")
        _write_git_folder(
            self._folder, {"HEAD": f"{commit}\n"} | ({"shallow": shallow} if shallow else {})
        )
        self._start("read-tree", "--reset", "-u", commit).output()
        records = (
            one.partition("\t") for one in self._start("ls-files", "-sz").output().split("\0")
        )
        return {path: entry.split()[1] for entry, _, path in records if entry.startswith("16")}

    def start_status(self) -> Call:
        """Starts to list what was changed or added since `check_out`."""
        return self._start("status", "--porcelain", "--ignore-submodules=all")

    def _update_index(self, records: Collection[str], *options: str) -> None:
        if records:
            listed = os.fsencode("".join(f"{record}\0" for record in records))
            self._start("update-index", "-z", *options).output(listed)

    def differences(self) -> tuple[list[str], list[str]]:
        """Lists the files that were written to, and the outermost paths that are new."""
        written = self._start("diff-files", "--name-only", "-z", "--ignore-submodules=all")
        kept = f"--exclude-from={os.path.join(self._folder, 'info', 'exclude')}"
        new = self._start("ls-files", "-z", "--others", kept, "--directory", "--no-empty-directory")
        outermost = [path.rstrip("/") for path in new.output().split("\0")[:-1]]
        return written.output().split("\0")[:-1], outermost

    def unignored(self) -> list[str]:
        """Lists the new files that the project's `.gitignore` files do not hide."""
        return (
            self._start("ls-files", "-z", "--others", "--exclude-standard")
            .output()
            .split("\0")[:-1]
        )

    def staged(self) -> set[str]:
        """Lists the paths in the index that tools see, which they may have added to."""
        env = self._env | {"GIT_INDEX_FILE": os.path.join(self._shown, "index")}
        return set(Call(("ls-files", "-z"), self._root, env).output().split("\0")[:-1])

    def show(self, origin: GitState, head: str | None) -> None:
        """Makes the checkout's `.git` anew: the user's refs and state, with `head` checked out."""
        refs = dict(origin.refs)
        branch = refs.pop("HEAD", None if head else "refs/heads/master")
        refs.pop(branch or "", None)
        if branch and head:
            refs[branch] = head
        own_excludes = _read(origin.repo.common_folder, "info", "exclude")
        copied = {
            "shallow": _read(origin.repo.common_folder, "shallow"),
            "info/sparse-checkout": _read(origin.repo.git_dir, "info", "sparse-checkout"),
        }
        files = (
            self._common
            | origin.merge_state
            | {
                "HEAD": f"ref: {branch}\n" if branch else f"{head}\n",
                "config": self._common["config"] + origin.shown_settings,
                "info/exclude": f"{own_excludes}\n{self._common['info/exclude']}",
                "packed-refs": "".join(f"{commit} {name}\n" for name, commit in refs.items()),
                "objects/info/alternates": os.path.join(self._folder, "objects\n"),
            }
        )
        system.remove(self._shown)
        _write_git_folder(
            self._shown, files | {name: text for name, text in copied.items() if text}
        )
        with contextlib.suppress(FileNotFoundError):  # an empty tree has none
            shutil.copyfile(os.path.join(self._folder, "index"), os.path.join(self._shown, "index"))
        self._as_shown = self._look()

    def was_changed(self) -> bool:
        """Tells whether a tool changed `.git` since `show`."""
        return self._look() != self._as_shown

    def _look(self) -> list[object]:
        names = (
            os.path.join(folder, name)
            for folder, _, names in os.walk(self._shown)
            for name in names
        )
        return [(name, os.lstat(name).st_mtime_ns) for name in sorted(names)]

    def _start(self, *args: str) -> Call:
        return Call(args, self._root, self._env)


def without_credentials(url: str) -> str:
    """Drops a password, and over HTTP the user's name too, since that may be a token."""
    return re.sub(r"(?i)^(?:(https?://)[^/]*@|([\w+]+://[^/:]*):[^/]*(@))", r"\1\2\3", url)


def _quoted(text: str) -> str:
    return '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", "\\n"))


def _write_git_folder(folder: str, files: Mapping[str, str]) -> None:
    for inner in {"refs", *map(os.path.dirname, files)}:
        os.makedirs(os.path.join(folder, inner), exist_ok=True)
    for name, text in files.items():
        with open(os.path.join(folder, name), "wb") as file:
            file.write(os.fsencode(text))


def _read(*parts: str) -> str:
    try:
        with open(os.path.join(*parts), "rb") as file:
            return os.fsdecode(file.read())
    except FileNotFoundError:
        return ""
