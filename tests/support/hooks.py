"""Hook repositories, built on the spot, and configs that use them."""

import os
from pathlib import Path

import filelock
import yaml

from tests.support.repo import Repo

HOOK_FILE = ".pre-commit-config.yaml"
#: They share an environment, also with the Paddle example, so that it is built once.
TOOLS = ["clang-format==18.1.3", "cpplint==2.0.2", "pre-commit-hooks==6.0.0", "ruff==0.17.8"]
NODE_TOOLS = [
    "eslint@10.17.0",
    "markdownlint-cli@0.48.0",
    "markdownlint-cli2@0.22.1",
    "prettier@3.10.3",
    "typescript@7.1.2",
]
SHOUT = """\
import sys

def main():
    for path in sys.argv[1:]:
        with open(path, "r+") as file:
            text = file.read()
            file.seek(0)
            file.write(text.replace("hush", "HUSH"))
"""
NO_VAR = """\
#!/usr/bin/env node
for (const path of process.argv.slice(2)) {
  require("fs").readFileSync(path, "utf8").split("\\n").forEach((line, index) => {
    if (line.startsWith("var ")) {
      console.log(`${path}:${index + 1}: use let`);
      process.exitCode = 1;
    }
  });
}
"""
NO_TODO = '#!/bin/sh\n! grep -Hn TODO "$@"\n'
OURS = {
    ".pre-commit-hooks.yaml": """
- {id: shout, name: shout, entry: shout, language: python, types: [text], files: '\\.txt$'}
- {id: no-var, name: no-var, entry: no-var, language: node, types: [javascript]}
- {id: no-todo, name: no-todo, entry: no-todo.sh, language: script, files: '\\.txt$'}
""",
    "setup.py": "import setuptools\nsetuptools.setup(name='shout', py_modules=['shout'], "
    "entry_points={'console_scripts': ['shout = shout:main']})\n",
    "shout.py": SHOUT,
    "package.json": '{"name": "no-var", "version": "1.0.0", "bin": "no-var.js"}',
    "no-var.js": NO_VAR,
    "no-todo.sh": NO_TODO,
}


def write_scripts(repo, files):
    """As `Repo.write`, but a file that starts with `#!` is executable."""
    repo.write(files)
    for name, text in files.items():
        if text.startswith("#!"):
            (repo.path / name).chmod(0o755)


def published(*hooks):
    """The config's entry for some hooks of OURS. All workers share it, so it is installed once."""
    path = Path(os.environ["LINTKIT_TEST_INSTALLS"], "our-hooks")
    with filelock.FileLock(f"{path}.lock"):
        if not path.exists():
            source = Repo.create(path)
            write_scripts(source, OURS)
            source.commit()
            source.git("tag", "v1")
    return {"repo": path.as_uri(), "rev": "v1", "hooks": [{"id": name} for name in hooks]}


def local(name, entry, language="system", **keys):
    hook = {"id": name, "name": name, "entry": entry, "language": language, **keys}
    return {"repo": "local", "hooks": [hook]}


def real(name, entry=None, **keys):
    """A hook of one of the real tools in TOOLS."""
    return local(name, entry or name, "python", additional_dependencies=TOOLS, **keys)


def config(*repos, **keys):
    return {HOOK_FILE: yaml.safe_dump({"repos": list(repos), **keys})}


def failed(done):
    """The names of the checks that have a finding, in a JSON report."""
    assert done.json["errors"] == [], done
    return {finding["check"] for finding in done.json["findings"] if finding["level"] == "error"}


def forgiving(*names):
    """The config that lets the old problems of these hooks pass."""
    tables = (f'[pre-commit.hooks.{name}]\nold-problems = "pass"\n' for name in names)
    return {"lintkit.toml": "".join(tables)}
