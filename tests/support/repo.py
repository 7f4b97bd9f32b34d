"""A real git repository to run the real command in."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

BIN = Path(sys.executable).parent
LINTKIT = str(BIN / f"lintkit{sysconfig.get_config_var('EXE')}")


class Run:
    """A finished process."""

    def __init__(self, done):
        self.status = done.returncode
        self.stdout = done.stdout
        self.out = done.stdout.decode(errors="replace")
        self.err = done.stderr.decode(errors="replace")
        self.all = self.out + self.err

    def __repr__(self):
        return f"exit status {self.status}\n{self.all}"

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def places(self):
        """(path, line) of each finding in a JSON report."""
        return [(finding["path"], finding["line"]) for finding in self.json["findings"]]

    @property
    def fix_command(self):
        lines = self.all.split("\n")
        return lines[lines.index("To fix the formatting, run:") + 1].strip()


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path, *options):
        Path(path).mkdir(parents=True, exist_ok=True)
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=master", *options)
        return repo

    def clone(self, path, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(path))
        return Repo(path)

    def run(self, *command, cwd="", env=None, stdin=b"", **options):
        done = subprocess.run(
            command[0] if options.get("shell") else command,
            cwd=self.path / cwd,
            env=os.environ | (env or {}),
            input=stdin,
            capture_output=True,
            timeout=300,
            **options,
        )
        return Run(done)

    def git(self, *args, **options):
        done = self.run("git", *args, **options)
        assert done.status == 0, done
        return done.out.strip()

    def lintkit(self, *args, **options):
        done = self.run(LINTKIT, *args, **options)
        assert "Traceback" not in done.all and "bug in lintkit" not in done.all, done
        return done

    def check(self, *args, **options):
        """`lintkit check`, with a JSON report."""
        return self.lintkit("check", "--format=json", *args, **options)

    def paste(self, command, **options):
        """Into bash, or on Windows into cmd."""
        bash = None if os.name == "nt" else shutil.which("bash")
        return self.run(command, shell=True, executable=bash, **options)

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_bytes().decode(errors="surrogateescape")

    def stage(self, files):
        self.write(files)
        self.git("add", "--all")

    def commit(self, files=None, message="change"):
        self.stage(files or {})
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "-m", message)
        return self.git("rev-parse", "HEAD")

    def branch(self, base, change=None):
        """Commits `base` to master, then writes `change` on the branch topic."""
        self.commit(base)
        self.git("switch", "--quiet", "-c", "topic")
        self.write(change or {})

    def contents(self):
        """Every byte of the work tree and of .git."""
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}
