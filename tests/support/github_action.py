"""Runs the steps of action.yml. Its scripts really run; the actions that it uses are mimicked."""

import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import yaml

from tests.support.github_server import TOKEN

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
_WORD = re.compile(r"'[^']*'|[a-z][\w-]*(?:\.[\w-]+)+|&&|\|\||!(?!=)")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not "}


class Runner:
    """Keeps caches and artifacts between jobs. Its temporary folder always has one path."""
    def __init__(self, folder):
        self._store = folder / "store"
        self._store.mkdir(parents=True)
        self._temp = folder / "temp"

    def use(self, job, **inputs):
        """`uses:` the action. The result has `status`, `outputs`, and each script in `steps`."""
        shutil.rmtree(self._temp, ignore_errors=True)
        self._temp.mkdir()
        self._context = {
            "github": {"token": TOKEN, "sha": job.env["GITHUB_SHA"], "event": job.event},
            "runner": {"temp": str(self._temp)},
            "steps": {},
        }  # yapf: disable
        defaults = {name: self._fill(one["default"]) for name, one in ACTION["inputs"].items()}
        self._context["inputs"] = defaults | {k.replace("_", "-"): v for k, v in inputs.items()}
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
        env |= {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(self._temp)}
        command = step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]
        folder = self._fill(step.get("working-directory", ""))
        return job.step(job.repo.run, *command, env=env, cwd=folder)

    def _mimic(self, action, given):
        match action:
            case "actions/setup-python":
                return {"python-path": sys.executable}
            case "actions/cache/save":
                shutil.copytree(given["path"], self._store / given["key"], symlinks=True)
            case "actions/cache/restore":
                found = list(self._store.glob(given["key"]))
                hit = {"cache-hit": str(bool(found)).lower(), "cache-primary-key": given["key"]}
                if "restore-keys" in given:
                    found += self._store.glob(f"{given['restore-keys']}*")
                if found:
                    shutil.copytree(found[0], given["path"], symlinks=True)
                return hit
            case "actions/upload-artifact":
                (self._store / given["name"]).mkdir(exist_ok=True)
                shutil.copy(given["path"], self._store / given["name"])
            case "actions/download-artifact":
                shutil.copytree(self._store / given["name"], given["path"])
                return {"download-path": given["path"]}
            case _:
                raise AssertionError(f"{action} is not mimicked")
        return {}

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
