"""A scratch clone in which lintkit and its peers run the same tools on the same files."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml
from pathspec import GitIgnoreSpec

from lintkit.attribution.languages.cpp import CPP_SUFFIXES
from lintkit.config.load import parse
from lintkit.git.repository import Repository
from lintkit.git.work_tree import WorkTree
from lintkit.processes.packages import provide
from lintkit.tools.registry import build_tools
from tests.support.formatters import shared_context

BIN = Path(sys.executable).parent
PROJECT = Path(__file__).parent.parent
SUFFIXES = {"yapf": (".py",), "clang-format": CPP_SUFFIXES}


class Clone:
    def __init__(self, clone, folder):
        self.folder = Path(folder)
        self.path = self.folder / "clone"
        identity = {
            f"GIT_{role}_{part}": "bench"
            for role in ("AUTHOR", "COMMITTER")
            for part in ("NAME", "EMAIL")
        }
        self.env = {name: value for name, value in os.environ.items() if name != "CI"} | identity
        stores = {"PRE_COMMIT_HOME": f"{folder}/pre-commit", "PREK_HOME": f"{folder}/prek"}
        self.env = stores | self.env
        self.env["PATH"] = f"{BIN}{os.pathsep}{self.env['PATH']}"
        subprocess.run(["git", "clone", clone, self.path], check=True, capture_output=True)
        self.tip = self.git("rev-parse", "HEAD")

    def git(self, *args):
        options = {"cwd": self.path, "env": self.env, "capture_output": True, "text": True}
        return subprocess.run(["git", *args], check=True, **options).stdout.strip()

    def check_out(self, commit):
        self.git("checkout", "--quiet", "--force", "--detach", commit)

    def time(self, *command):
        """(seconds, exit status, output) of a whole process."""
        began = time.perf_counter()
        done = subprocess.run(command, cwd=self.path, env=self.env, capture_output=True, text=True)
        return time.perf_counter() - began, done.returncode, done.stdout + done.stderr


class Arena(Clone):
    """With a config for yapf and clang-format, and their stock hooks."""

    def __init__(self, clone, config_file, folder):
        super().__init__(clone, folder)
        shutil.copy(config_file, self.path / "lintkit.toml")
        (self.path / ".git/info/exclude").write_text("lintkit.toml\n")
        self.config = parse(Path(config_file).read_bytes(), "lintkit.toml")
        self.programs = {name: self._provide(name) for name in self.sources()}
        self.stock_hooks = self._write("stock", [self._stock_hook(name) for name in self.programs])

    def sources(self):
        """The files that each formatter covers in the work tree."""
        tree = WorkTree(Repository(str(self.path)))
        return {
            tool.name: [path for path in tree.files if path in tool.scope]
            for tool in build_tools(shared_context(), self.config, tree)
            if tool.name in SUFFIXES
        }

    def _provide(self, name):
        """The command that a stock hook runs, and the one that a careful script would."""
        version = self.config.tools[name].version
        if name == "yapf" and int(version.split(".")[1]) < 40:
            return (self._yapf_with_lib2to3(version),) * 2
        environment = provide(shared_context(), [f"{name}=={version}.*"])
        command = Path(environment.prefix, "bin", name)
        native = Path(environment.package(name).folder, "clang_format/data/bin/clang-format")
        return command, native if name == "clang-format" else command

    def _yapf_with_lib2to3(self, version):
        """Installs an old yapf for a Python that still has lib2to3, which its command imports."""
        venv = self.folder / "yapf"
        for words in (
            ("venv", "--no-project", "--python=<3.13", venv),
            ("pip", "install", f"--python={venv}", f"yapf=={version}.*"),
        ):
            subprocess.run([BIN / "uv", "--quiet", *words], cwd=self.folder, check=True)
        return venv / "bin/yapf"

    def _stock_hook(self, name):
        """As the formatter's published hook, less the environment that it builds once."""
        own = self.config.tools[name]
        include = own.include or [f"*{suffix}" for suffix in SUFFIXES[name]]
        return {
            "id": name,
            "name": name,
            "entry": f"{self.programs[name][0]} -i",
            "files": _regex(include),
            "exclude": _regex([*self.config.exclude, *own.exclude]) or "^$",
        }

    def lintkit_hooks(self):
        published = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
        return self._write("lintkit", [hook for hook in published if hook["id"] == "lintkit"])

    def _write(self, name, hooks):
        hooks = [hook | {"language": "system"} for hook in hooks]
        path = self.folder / f"{name}.yaml"
        path.write_text(yaml.safe_dump({"repos": [{"repo": "local", "hooks": hooks}]}))
        return str(path)


def _regex(patterns):
    regexes = (pattern.regex.pattern for pattern in GitIgnoreSpec.from_lines(patterns).patterns)
    return "|".join(re.sub(r"\(\?P<\w+>", "(?:", regex) for regex in regexes)
