"""Generates a small repository with hooks, and changes to it."""

import copy
import itertools

from tests.laws.hooks import FILTERS, KINDS, SCRIPTS, random_hook
from tests.support.hooks import config, write_scripts
from tests.support.repo import Repo

FOLDERS = "", "src/", "src/", "src/deep/", "vendor/", "two wörds/"
SUFFIXES = ".py", ".py", ".py", ".txt", ".txt", ".pyi"
#: The second and third are harmless until the settings are tightened.
HARMLESS = ["name_{n} = {n}\n"] * 6 + ["risky_{n} = {n}\n", "print({n})\n"]
LOOSE = {".words": "bad\n", "ruff.toml": 'lint.select = ["F401", "F821"]\n'}
TIGHT = {".words": "bad\nrisky\n", "ruff.toml": 'lint.select = ["F401", "F821", "T201"]\n'}


class Project:
    """Holds a repository whose hooks and files all follow from `random`."""

    def __init__(self, path, random, kinds=tuple(KINDS)):
        self.repo = Repo.create(path)
        self.random = random
        self._kinds = kinds
        self._numbers = itertools.count(100)
        count = random.choice((1, 1, 2, 2, 3))
        self.hooks = [self._new_hook() for _ in range(count)]
        self._committed_hooks = []
        self._top_keys = {"exclude": "^src/deep/"} if random.random() < 0.15 else {}
        self.repo.write(LOOSE | {".gitignore": "*.log\n", "INDEX": "", "FOUND": ""})
        self._write_hooks()
        for _ in range(random.randint(4, 9)):
            self.add_file()
        self.define_and_use()

    def commit(self):
        """Commits what is staged."""
        self.repo.git("commit", "--quiet", "--allow-empty", "--message=change")
        self._committed_hooks = copy.deepcopy(self.hooks)

    def reset(self):
        """Goes back to the last commit."""
        self.repo.git("reset", "--quiet", "--hard")
        self.repo.git("clean", "-qfdx")
        self.hooks = copy.deepcopy(self._committed_hooks)

    def change(self):
        """Stages a few steps, and gives their names."""
        steps = self.random.choices(list(STEPS), STEPS.values(), k=self.random.choice((1, 1, 2, 3)))
        for step in steps:
            step(self)
        self.repo.git("add", "--all")
        return [step.__name__ for step in steps]

    def add_file(self):
        self._new_path().write_text("".join(self._line(HARMLESS) for _ in range(5)))

    def add_faulty_file(self):
        self._new_path().write_bytes((self._line(HARMLESS) + self._fault()).encode())

    def add_odd_file(self):
        self._new_path().write_bytes(self.random.choice((b"", b"\0\1\2\n", b"# caf\xe9\n")))

    def add_link(self):
        link, target = self._new_path(), self._source()
        up = "../" * (len(link.relative_to(self.repo.path).parts) - 1)
        link.with_suffix(".link").symlink_to(f"{up}{target.relative_to(self.repo.path)}")

    def add_line(self):
        self._insert(self._line(HARMLESS))

    def add_fault(self):
        self._insert(self._fault())

    def define_and_use(self):
        number = next(self._numbers)
        self._insert(f"def_{number} = 0\n")
        self._insert(f"use_{number} = 0\n")

    def delete_line(self):
        self._cut(1)

    def move_lines(self):
        self._insert(self._cut(3))

    def delete(self):
        if len(self._sources()) > 2:
            self._source().unlink()

    def rename(self):
        self._source().rename(self._new_path())

    def copy(self):
        self._new_path().write_bytes(self._source().read_bytes())

    def copy_and_rename(self):
        source = self._source()
        self._new_path(source.suffix).write_bytes(source.read_bytes())
        source.rename(self._new_path(source.suffix))

    def change_mode(self):
        path = self._source()
        path.chmod(path.stat().st_mode ^ 0o111)

    def change_settings(self):
        name = self.random.choice(list(LOOSE))
        self.repo.write({name: (TIGHT if self.repo.read(name) == LOOSE[name] else LOOSE)[name]})

    def change_hook(self):
        hook = self.random.choice(self.hooks)
        kind = KINDS[hook["name"]]
        if self.random.random() < 0.4:
            hook["id"] = f"hook-{next(self._numbers)}"
        if kind.language == "sh" and self.random.random() < 0.5:
            hook["args"] = ["--word=bad|risky"]
        else:
            for key in ("files", "exclude", "types", "exclude_types"):
                hook.pop(key, None)
            hook |= self.random.choice(FILTERS) | dict(kind.keys)
        self._write_hooks()

    def add_hook(self):
        self.hooks.append(self._new_hook())
        self._write_hooks()

    def _new_hook(self):
        return random_hook(self.random, f"hook-{next(self._numbers)}", self._kinds)

    def _write_hooks(self):
        self.repo.write(config({"repo": "local", "hooks": self.hooks}, **self._top_keys))
        used = {f"ci/{hook['name']}" for hook in self.hooks}
        write_scripts(self.repo, {path: SCRIPTS[path] for path in used & SCRIPTS.keys()})

    def _line(self, forms):
        return self.random.choice(forms).format(n=next(self._numbers))

    def _fault(self):
        faults = [fault for hook in self.hooks for fault in KINDS[hook["name"]].faults]
        return self._line(faults or HARMLESS)

    def _sources(self):
        folders = {self.repo.path / folder for folder in FOLDERS}
        return sorted(
            path for one in folders for path in one.glob("new_*") if not path.is_symlink()
        )

    def _source(self):
        return self.random.choice(self._sources())

    def _new_path(self, suffix=None):
        folder = self.repo.path / self.random.choice(FOLDERS)
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"new_{next(self._numbers)}{suffix or self.random.choice(SUFFIXES)}"

    def _insert(self, text):
        path = self._source()
        lines = path.read_bytes().splitlines(keepends=True)
        # Some faults are faults only at the end of a file.
        at = self.random.randint(0, len(lines)) if text[1:].endswith("\n") else len(lines)
        path.write_bytes(b"".join([*lines[:at], text.encode("latin-1"), *lines[at:]]))

    def _cut(self, count):
        path = self._source()
        lines = path.read_bytes().splitlines(keepends=True)
        at = self.random.randint(0, max(len(lines) - count, 0))
        path.write_bytes(b"".join(lines[:at] + lines[at + count :]))
        return b"".join(lines[at : at + count]).decode("latin-1")


#: Each step of a change, and how often it is taken.
STEPS = {
    Project.add_line: 6,
    Project.add_fault: 9,
    Project.add_file: 2,
    Project.add_faulty_file: 2,
    Project.add_odd_file: 1,
    Project.add_link: 0.5,
    Project.define_and_use: 1,
    Project.delete_line: 2,
    Project.move_lines: 2,
    Project.delete: 2,
    Project.rename: 4,
    Project.copy: 1,
    Project.copy_and_rename: 1,
    Project.change_mode: 2,
    Project.change_settings: 1.5,
    Project.change_hook: 1.5,
    Project.add_hook: 0.5,
}
