"""Generates projects that only prek can run: its keys, its formats and configs in sub-folders."""

import tomlkit
import yaml

from tests.laws.hooks import KINDS, SCRIPTS
from tests.laws.project import LOOSE, Project
from tests.laws.trial import Trial
from tests.laws.verdicts import ask_runner
from tests.support.hooks import write_scripts

#: Each name of a config, and the tables that its keys are in.
FORMATS = {
    "prek.toml": (),
    ".pre-commit-config.yaml": (),
    ".pre-commit-config.yml": (),
    "pyproject.toml": ("tool", "prek"),
    "Cargo.toml": ("package", "metadata", "prek"),
}
GLOBS = ["*.txt", "src/**", "**/new_*[0-4].*", ["*.{py,pyi}", "deep/*"], "new_??[!13579]*"]
#: The kinds of hook that prek has built in.
BUILTINS = {
    "trailing-whitespace": {"id": "trailing-whitespace"},
    "end-of-file": {"id": "end-of-file-fixer"},
    "line-ends": {"id": "mixed-line-ending"},
    "shebangs": {"id": "check-executables-have-shebangs"},
    "pygrep": {"id": "deny-pattern", "args": ["^bad_[0-9]"]},
    "fail": {"id": "deny-filename-pattern", "args": ["new"]},
}


class PrekProject(Project):
    """Spreads the hooks over several configs. prek passes over the `x-` keys that say where."""

    def __init__(self, path, random):
        below = random.sample(["src/", "src/deep/", "two wörds/"], random.randint(0, 2))
        self.configs = {folder: random.choice(list(FORMATS)) for folder in ("", *below)}
        self._keys = {folder: self._random_keys(random) for folder in self.configs}
        super().__init__(path, random, (*KINDS, *BUILTINS, *BUILTINS))
        for folder in below:
            self.repo.write({f"{folder}{name}": "" for name in ("INDEX", "FOUND")})
            self.repo.write({f"{folder}.words": LOOSE[".words"]})

    @property
    def hook_paths(self):
        """Lists the configs, and the scripts of today's hooks."""
        return [folder + name for folder, name in self.configs.items()] + list(self._scripts())

    @staticmethod
    def _random_keys(random):
        chances = [
            ({"orphan": True}, 0.4),
            ({"exclude": {"glob": random.choice(GLOBS)}}, 0.2),
            ({"default_env": {"WORD": "bad|risky"}}, 0.3),
        ]
        return {key: one[key] for one, odds in chances if random.random() < odds for key in one}

    def _new_hook(self):
        hook, random = super()._new_hook(), self.random
        kind = KINDS[hook["name"]]
        hook["x-folder"] = random.choice(list(self.configs))
        hook["x-builtin"] = hook["name"] in BUILTINS and random.random() < 0.7
        if random.random() < 0.4:
            # prek runs hooks of one priority at the same time, so each has its own.
            hook["priority"] = random.randint(1, 9) * 1000 + next(self._numbers)
        if random.random() < 0.4:
            hook[random.choice(("files", "exclude"))] = {"glob": random.choice(GLOBS)}
        if (
            "pass_filenames" not in hook
            and hook["name"] != "uses-in-call"
            and random.random() < 0.3
        ):
            hook["pass_filenames"] = random.choice((1, 2))
        if kind.language == "sh" and random.random() < 0.5:
            entry = f'set -- --word="${{WORD:-bad}}" "$@"\nsh ci/{hook["name"]} "$@"\n'
            hook |= {"language": "system", "shell": random.choice(("sh", "bash")), "entry": entry}
            hook |= random.choice(({}, {"env": {"WORD": "bad"}}))
        return hook

    def _write_hooks(self):
        for folder, name in self.configs.items():
            repos = [self._repo_of(hook) for hook in self.hooks if hook["x-folder"] == folder]
            document = {**self._keys[folder], "repos": repos}
            for key in reversed(FORMATS[name]):
                document = {key: document}
            dump = tomlkit.dumps if name.endswith(".toml") else yaml.safe_dump
            self.repo.write({folder + name: dump(document)})
        write_scripts(self.repo, self._scripts())

    def _scripts(self):
        used = [(hook["x-folder"], f"ci/{hook['name']}") for hook in self.hooks]
        return {folder + path: SCRIPTS[path] for folder, path in used if path in SCRIPTS}

    @staticmethod
    def _repo_of(hook):
        if not hook["x-builtin"]:
            return {"repo": "local", "hooks": [hook]}
        own = ("entry", "language", "additional_dependencies", "types")
        keys = {key: value for key, value in hook.items() if key not in own}
        return {"repo": "builtin", "hooks": [keys | BUILTINS[hook["name"]]]}


class PrekTrial(Trial):
    """Checks laws 1 and 2 on such a project."""

    project_type = PrekProject

    def _may_be_old(self, theirs):
        return self._base_fails()

    def _base_fails(self):
        staged = self._repo.git("write-tree")
        self._repo.git("read-tree", "-u", "--reset", "HEAD")
        self._repo.git("checkout", staged, "--", *self._project.hook_paths)
        fails = ask_runner(self._repo, "prek", all_files=True).fails
        self._repo.git("read-tree", "-u", "--reset", staged)
        return fails
