"""Makes an environment that has the developer's packages, and that can be changed without harm.

A link would not do: through one, `uv sync` points the developer's environment at the checkout, and
`npm ci` empties it. An overlay holds only what a package manager rewrites, and leads to the rest.
"""

import os
import re
import shlex
import shutil
import urllib.parse
from collections.abc import Callable
from pathlib import Path

import msgspec

from lintkit import system
from lintkit.checkout.environments import SITES, matching

#: Gives the checkout's name for a name among the developer's files, and any other as it is.
type Redirect = Callable[[str], str]

_LARGEST_SCRIPT = 2**16
_LONGEST_SHEBANG = 127


def overlay_node_modules(source: str, target: str) -> None:
    """Fills `target` with a link to each package."""
    os.makedirs(os.path.join(target, ".cache"))  # or a tool's first run would look like an install
    _link_packages(source, target)
    _copy_or_link(os.path.join(source, ".bin"), os.path.join(target, ".bin"), lambda text: text)


def _link_packages(source: str, target: str) -> None:
    os.makedirs(target, exist_ok=True)
    for entry in os.scandir(source):
        name = os.path.join(target, entry.name)
        if entry.name.startswith("@") and entry.is_dir(follow_symlinks=False):
            _link_packages(entry.path, name)
        elif not entry.name.startswith("."):  # those are a manager's own records and store
            # A relative link out of node_modules is to a workspace, which the checkout has too.
            is_workspace = entry.is_symlink() and "node_modules" not in os.path.realpath(entry.path)
            system.link_or_copy(os.readlink(entry.path) if is_workspace else entry.path, name)


def overlay_virtual(source: str, target: str, root: str, redirect: Redirect) -> None:
    """Makes a virtual environment that imports the packages of `source`, and lists them as its own.

    What `source` has installed from the developer's files at `root` comes from the checkout.
    """
    _Virtual(source, target, root, redirect).make()


class _Virtual:
    def __init__(self, source: str, target: str, root: str, redirect: Redirect) -> None:
        self._source = os.path.realpath(source)
        self._target = target
        self._redirect = redirect
        self._in_root = re.compile(re.escape(root) + r"(?![\w.-])(?:[/\\][^\s'\"]*)?")
        spellings = sorted({os.path.normpath(source), self._source}, key=len, reverse=True)
        self._in_source = re.compile(
            "(?:{})(?![\\w.-])".format("|".join(map(re.escape, spellings)))
        )

    def make(self) -> None:
        for site in {os.path.realpath(one): one for one in matching(self._source, *SITES)}.values():
            self._make_site(site, self._target + site[len(self._source) :])
        for folder in ("bin", "Scripts"):
            _copy_or_link(self._old(folder), self._new(folder), self._moved_script)
        for folder in ("etc", "share"):
            _copy_or_link(self._old(folder), self._new(folder), None)
        if os.path.islink(self._old("lib64")):
            os.symlink("lib", self._new("lib64"))
        os.makedirs(self._target, exist_ok=True)
        shutil.copyfile(self._old("pyvenv.cfg"), self._new("pyvenv.cfg"))
        _write(self._new(".gitignore"), "*\n")

    def _old(self, path: str) -> str:
        return os.path.join(self._source, path)

    def _new(self, path: str) -> str:
        return os.path.join(self._target, path)

    def _moved_script(self, text: str) -> str:
        """Has a script, such as `pip` or `activate`, use the overlay."""
        first, _, rest = text.partition("\n")
        folder, python = os.path.split(first[2:].strip())
        if first[:3] != "#!/" or os.path.realpath(folder) != self._old("bin"):
            return self._in_source.sub(lambda _: self._target, text)
        python = self._new(f"bin/{python}")
        if " " in self._target or len(python) > _LONGEST_SHEBANG:
            return f"#!/bin/sh\n'''exec' {shlex.quote(python)} \"$0\" \"$@\"\n' '''\n{rest}"
        return f"#!{python}\n{rest}"

    def _make_site(self, old: str, new: str) -> None:
        os.makedirs(os.path.join(new, "__pycache__"))  # or an import would look like an install
        # It sorts first, since the other files may import what it leads to.
        _write(os.path.join(new, "0-developer.pth"), f"{old}\n")
        records = []
        for entry in os.scandir(old):
            name = os.path.join(new, entry.name)
            if entry.name.endswith(".dist-info") and entry.is_dir():
                records.append(self._copy_metadata(entry.path, name))
            # The `-nspkg.pth` of an old namespace package works only beside that package.
            elif (
                re.fullmatch(r".*(?<!-nspkg)\.pth|_.*editable.*\.py", entry.name)
                and entry.is_file()
            ):
                _write(name, self._in_root.sub(self._redirected, _read(entry.path)))
        # To uninstall is to remove what a record lists, and that must be the overlay's alone.
        own = (*os.listdir(new), "..")
        for record in filter(os.path.exists, records):
            lines = _read(record).splitlines(keepends=True)
            kept = (line for line in lines if re.split("[/,]", line, maxsplit=1)[0] in own)
            _write(record, "".join(line for line in kept if not line.startswith("__pycache__")))

    def _redirected(self, match: re.Match[str]) -> str:
        return self._redirect(match[0])

    def _copy_metadata(self, old: str, new: str) -> str:
        """Copies what tells a package manager that a package is installed. Gives its `RECORD`."""
        os.mkdir(new)
        for entry in os.scandir(old):
            if entry.is_file():
                shutil.copyfile(entry.path, os.path.join(new, entry.name))
        if (project := installed_from(new)) and (moved := self._redirect(project)) != project:
            name = os.path.join(new, "direct_url.json")
            told = msgspec.json.decode(_read(name)) | {"url": Path(moved).as_uri()}
            _write(name, msgspec.json.encode(told).decode())
        return os.path.join(new, "RECORD")


class _DirectUrl(msgspec.Struct):
    url: str


def installed_from(metadata: str) -> str | None:
    """Gives the folder or file that the package with this `.dist-info` was installed from."""
    try:
        told = msgspec.json.decode(
            _read(os.path.join(metadata, "direct_url.json")), type=_DirectUrl
        )
    except FileNotFoundError, msgspec.DecodeError:
        return None
    url = urllib.parse.urlsplit(told.url)
    # On Windows, a slash comes before the drive.
    name = re.sub(r"^/(?=\w:)", "", urllib.parse.unquote(url.path))
    return os.path.normpath(name) if url.scheme == "file" else None


def _copy_or_link(source: str, target: str, edit: Callable[[str], str] | None) -> None:
    """Shows a folder under another name. With `edit`, its scripts are edited copies."""
    if not os.path.isdir(source):
        return
    os.makedirs(target, exist_ok=True)
    for entry in os.scandir(source):
        name = os.path.join(target, entry.name)
        if entry.is_symlink():
            system.try_symlink(os.readlink(entry.path), name)
        elif entry.is_dir():
            _copy_or_link(entry.path, name, edit)
        elif edit and entry.name.startswith("python"):  # it finds its environment by its own place
            shutil.copy(entry.path, name)
        elif (
            edit
            and entry.stat().st_size < _LARGEST_SCRIPT
            and "\0" not in (text := _read(entry.path))
        ):
            _write(name, edit(text))
            shutil.copymode(entry.path, name)
        else:
            system.link_or_copy(entry.path, name)


def _read(name: str) -> str:
    with open(name, "rb") as file:
        return os.fsdecode(file.read())


def _write(name: str, text: str) -> None:
    with open(name, "wb") as file:
        file.write(os.fsencode(text))
