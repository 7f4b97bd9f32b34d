"""A scratch copy of a real project, in which its last commits can be made again."""

import os
import subprocess
import time
from pathlib import Path

from tests.support.hooks import HOOK_FILE
from tests.support.repo import Repo, Run

IDENTITY = {
    f"GIT_{role}_{part}": "bench" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}


class Copy(Repo):
    """Copies `clone` into `folder`. An earlier copy there is used again, with its environments."""

    def __init__(self, clone, folder):
        source = Repo(Path(clone).resolve())
        super().__init__(Path(folder, source.path.name))
        self.name = source.path.name
        self.tip = source.git("rev-parse", "HEAD")
        if not self.path.exists():
            source.git("clone", "--quiet", "--shared", ".", self.path)
        self.check_out(self.tip)

    def run(self, *command, env=None):
        """Runs a command with no limit of time. The result has the `seconds` that it took."""
        variables = os.environ | IDENTITY | (env or {})
        variables.pop("CI", None)
        began = time.perf_counter()
        done = subprocess.run(command, cwd=self.path, env=variables, input=b"", capture_output=True)
        run = Run(done)
        run.seconds = time.perf_counter() - began
        return run

    def check_out(self, commit):
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "--force", "-d")

    def stage_again(self, commit):
        """Leaves things as they were just before `commit` was made."""
        self.check_out(commit)
        self.git("reset", "--quiet", "--soft", "HEAD^")

    def staged_paths(self):
        names = self.git("diff", "--staged", "--name-only", "-z", "--diff-filter=d")
        return names.split("\0")[:-1]

    def last_commits(self, count):
        """Gives copies of the last commits, oldest first, that all have the tip's hook config."""
        entry = f"100644,{self.git('rev-parse', f'{self.tip}:{HOOK_FILE}')},{HOOK_FILE}"
        originals = self.git("rev-list", "--first-parent", f"-{2 * count + 5}", self.tip).split()
        index = {"GIT_INDEX_FILE": str(self.path / ".git/scratch-index")}
        copies, last_tree = [], None
        for commit in reversed(originals):
            self.git("read-tree", commit, env=index)
            self.git("update-index", "--add", "--cacheinfo", entry, env=index)
            if (tree := self.git("write-tree", env=index)) != last_tree:
                parent = ["-p", copies[-1]] if copies else []
                copies.append(self.git("commit-tree", *parent, "-m", commit, tree))
                last_tree = tree
        return copies[1:][-count:]
