"""Runs the steps of action.yml. Its scripts really run; the actions that it uses are mimicked."""

import glob
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pip
import yaml

from tests.support.github_server import TOKEN

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
_WORD = re.compile(r"'[^']*'|[a-z][\w-]*(?:\.[\w-]+)+|&&|\|\||!(?!=)")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}


class Runner:
    """Keeps caches and artifacts between jobs. Its temporary folder always has one path."""

    def __init__(self, folder, container=False):
        """In a `container`, Python is not where it was built, and the workspace is not root's."""
        self._store = folder / "store"
        self._store.mkdir(parents=True)
        self._container = container and sys.platform == "linux"
        self._python = _moved_python(folder / "python") if self._container else sys.executable
        self.temp = folder / "temp"
        #: The paths that each cache holds, by its key, oldest first.
        self.caches = {}
        #: Enterprise Server cannot run the artifact actions.
        self.has_artifacts = True

    def use(self, job, **inputs):
        """`uses:` the action. The result has `status`, `outputs`, and each script in `steps`."""
        if not self._container or os.geteuid():
            return self._use(job, inputs)
        job.repo.run("chown", "-R", "1001", ".")
        try:
            return self._use(job, inputs)
        finally:
            job.repo.run("chown", "-R", "0", ".")

    def _use(self, job, inputs):
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir()
        self._context = {
            "github": {"token": TOKEN, "sha": job.env["GITHUB_SHA"], "event": job.event},
            "runner": {"temp": str(self.temp)},
            "steps": {},
        }
        defaults = {name: self._fill(one["default"]) for name, one in ACTION["inputs"].items()}
        self._context["inputs"] = defaults | {
            name if name in defaults else name.replace("_", "-"): inputs[name] for name in inputs
        }
        used = SimpleNamespace(status=0, steps={})
        for step in ACTION["runs"]["steps"]:
            condition = step.get("if", "'always'").removeprefix("${{").removesuffix("}}")
            if (used.status and "cancelled()" not in condition) or not self._value(condition):
                continue
            if "run" in step:
                done = used.steps[step["id"]] = self._script(job, step)
                used.status, outputs = used.status or done.status, done.outputs
            else:
                given = {name: self._fill(value) for name, value in step["with"].items()}
                outputs = self._mimic(step["uses"].partition("@")[0], given)
            self._context["steps"][step.get("id")] = {"outputs": outputs}
        used.outputs = {name: self._fill(one["value"]) for name, one in ACTION["outputs"].items()}
        return used

    def _script(self, job, step):
        env = {name: self._fill(value) for name, value in step["env"].items()}
        env |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(self.temp)}
        env |= {"PRE_COMMIT_HOME": str(self.temp / "pre-commit"), "RUNNER_OS": platform.system()}
        command = step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]
        folder = self._fill(step.get("working-directory", ""))
        return job.step(job.repo.run, *command, env=env, cwd=folder)

    def _mimic(self, action, given):
        match action:
            case "actions/setup-python":
                return {"python-path": str(self._python)}
            case "actions/cache/save":
                self._save(given["key"], given["path"].split("\n"))
            case "actions/cache/restore":
                return self._restore(given["key"], given.get("restore-keys"))
            case _ if "artifact" in action and not self.has_artifacts:
                raise NotImplementedError(action)
            case "actions/upload-artifact":
                (self._store / given["name"]).mkdir(exist_ok=True)
                shutil.copy(given["path"], self._store / given["name"])
            case "actions/download-artifact":
                shutil.copytree(self._store / given["name"], given["path"])
                return {"download-path": given["path"]}
            case _:
                raise AssertionError(f"{action} is not mimicked")
        return {}

    def _save(self, key, patterns):
        """A pattern with `!` takes back only what another matched, not a part of that."""
        assert key not in self.caches, "a cache cannot be changed"
        paths = [path for one in patterns for path in glob.glob(one)]
        self.caches[key] = [path for path in paths if f"!{path}" not in patterns]
        with tarfile.open(self._store / key, "w") as archive:
            for path in self.caches[key]:
                archive.add(path, os.path.relpath(path, self.temp))

    def _restore(self, key, start):
        near = [one for one in reversed(self.caches) if one.startswith(start or key)]
        matched = key if key in self.caches else next(iter(near), "")
        if matched:
            subprocess.run(["tar", "-xf", self._store / matched], cwd=self.temp, check=True)
        hit = str(matched == key).lower()
        return {"cache-hit": hit, "cache-primary-key": key, "cache-matched-key": matched}

    def _fill(self, text):
        return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(self._value(found[1])), str(text))

    def _value(self, expression):
        def in_python(word):
            if word[0].startswith("'") or word[0] in _OPERATORS:
                return _OPERATORS.get(word[0], word[0])
            value = self._context
            for key in word[0].split("."):
                value = (value or {}).get(key, "")
            return repr(value)

        functions = {"cancelled": lambda: False, "format": str.format}
        return eval(_WORD.sub(in_python, expression).strip(), functions)


def _moved_python(home):
    """This Python, with pip, changed so that it finds its library only through LD_LIBRARY_PATH."""
    standard = Path(sysconfig.get_path("stdlib"))
    packages = home / "lib" / standard.name / "site-packages"
    packages.mkdir(parents=True)
    (packages / "pip").symlink_to(Path(pip.__file__).parent)
    for path in set(standard.iterdir()) - {standard / "site-packages"}:
        (packages.parent / path.name).symlink_to(path)
    for library in standard.parent.glob("libpython3.*.so*"):
        (home / "lib" / library.name.replace("python", "mython")).symlink_to(library)
    python = home / "bin" / "python"
    python.parent.mkdir()
    program = Path(sys.executable).resolve().read_bytes()
    python.write_bytes(re.sub(rb"libpython(?=3\.\d+\.so)", b"libmython", program))
    python.chmod(0o755)
    return python
