"""Compares lintkit's verdicts with pre-commit's or prek's, on a real project's own hooks.

Usage: python -m benchmarks.compare CLONE [--runner prek] [--work tree commits faults]

In a scratch copy, both judge the whole tree, and then the last commits, staged again. Then each
hook gets a planted fault: on a clean base, and on one that has the same fault already. Verdicts
are compared hook by hook. The exit status is 1 if any differ in a way that the manual rules out.
"""

import argparse
import collections
import os
import re
import sys
import tempfile

import yaml

from benchmarks.faults import Fault, faults_for, remark
from benchmarks.history import Copy
from tests.laws.verdicts import ask_lintkit, ask_runner
from tests.support.hooks import HOOK_FILE
from tests.support.repo import BIN, LINTKIT


class Comparison:
    def __init__(self, copy, args):
        self.copy, self.args = copy, args
        self.config = yaml.safe_load(copy.read(HOOK_FILE))
        self.hooks = {}
        for repo in self.config["repos"]:
            for hook in repo["hooks"]:
                if {"commit", "pre-commit"}.intersection(hook.get("stages", ["commit"])):
                    self.hooks.setdefault(hook["id"], hook)
        self.compared = collections.Counter()
        self.differences = 0
        self.notes = collections.defaultdict(list)

    def tree(self):
        self.copy.check_out(self.copy.tip)
        ours = self._ask_lintkit(all_files=True)
        theirs = self._ask_runner(all_files=True)
        self.notes["Fail on the whole tree"] += [hook.id for hook in theirs.failed]
        self._compare("tree", "the whole tree", ours, theirs)

    def commits(self):
        for commit in self.copy.last_commits(self.args.commits):
            self.copy.stage_again(commit)
            ours, theirs = self._ask_lintkit(), self._ask_runner()
            title = f"commit {self.copy.git('log', '-1', '--format=%s', commit)[:10]}"
            self._compare("commits", title, ours, theirs, commit)

    def faults(self):
        for name in self.args.hooks or self.hooks:
            found = self._find_fault(name)
            if not found:
                self.notes["No fault found for"].append(name)
                continue
            fault, path, theirs = found
            self._plant(self.copy.tip, fault, path, "first")
            self._compare("faults", f"a fault in {path}", self._ask_lintkit(name), theirs)
            if fault.at_start or fault.new_file or fault.in_merge:
                continue
            old = self.copy.commit()
            self._plant(old, fault, path, "second")
            ours, theirs = self._ask_lintkit(name), self._ask_runner(name)
            self._compare("faults", f"a second fault in {path}", ours, theirs)
            self._plant(
                self.copy.tip, fault._replace(text=remark(path) + fault.text), path, "first"
            )
            self.copy.git("reset", "--quiet", "--soft", old)
            forgiven = not self._ask_lintkit(name).fails
            self.notes[f"An old fault {'passes' if forgiven else 'fails'} under"].append(name)

    def _find_fault(self, name):
        """Plants faults until the runner's hook objects to one, if possible in a clean file."""
        own = [Fault(name, paths, text) for hook, paths, text in self.args.fault if hook == name]
        found = None
        for fault in own or faults_for(name):
            for path in [fault.new_file] if fault.new_file else self._files(name, fault):
                self._plant(self.copy.tip, fault, path, "first")
                if (theirs := self._ask_runner(name)).fails:
                    found = fault, path, theirs
                    if own or fault.new_file or not self._fails_on(self.copy.tip, name, [path]):
                        return found
        return found

    def _files(self, name, fault):
        """Picks a few files, from all over the project, since a tool may exclude some by itself."""
        paths = self.copy.git("ls-tree", "-r", "--name-only", "-z", self.copy.tip).split("\0")[:-1]
        for keys in (self.config, self.hooks[name], {"files": fault.paths}):
            files, exclude = keys.get("files", ""), keys.get("exclude", "^$")
            paths = [one for one in paths if re.search(files, one) and not re.search(exclude, one)]
        paths = [one for one in paths if one != HOOK_FILE and (self.copy.path / one).is_file()]
        spread = [paths[len(paths) * fifth // 5] for fifth in (2, 3, 4, 1) if paths]
        return list(dict.fromkeys(spread))

    def _plant(self, base, fault, path, word):
        self.copy.check_out(base)
        text = fault.text.replace("NAME", f"planted_{word}").encode()
        content = b"" if fault.new_file else (self.copy.path / path).read_bytes()
        content = text + content.partition(b"\n")[2] if fault.at_start else content + text
        if fault.is_link:
            (self.copy.path / path).symlink_to(content.decode())
        else:
            self.copy.write({path: content})
        if fault.in_merge:
            other = self.copy.git("rev-parse", "HEAD^")
            self.copy.write({".git/MERGE_HEAD": f"{other}\n", ".git/MERGE_MSG": "Merge\n"})
        if fault.executable:
            (self.copy.path / path).chmod(0o755)
        self.copy.git("add", "--force", path)
        # git may change line endings as it stages a file, and the runner must see what is staged.
        (self.copy.path / path).unlink()
        self.copy.git("checkout-index", "--index", path)

    def _ask_lintkit(self, hook=None, all_files=False):
        env = {"SKIP": ",".join(self._sub_folders())} if self.args.runner == "pre-commit" else None
        return ask_lintkit(self.copy, all_files, self.args.lintkit, env=env, hook=hook)

    def _sub_folders(self):
        """Lists the sub-folders with a config, which pre-commit alone does not run."""
        paths = self.copy.git("ls-files", "-z", f"*/{HOOK_FILE}").split("\0")[:-1]
        return [path.removesuffix(HOOK_FILE) for path in paths]

    def _ask_runner(self, hook=None, all_files=False):
        return ask_runner(self.copy, self.args.runner, all_files, hook=hook)

    def _compare(self, work, title, ours, theirs, commit=None):
        """Counts the differences. A real commit's base may have old problems, which can pass."""
        self.compared[work] += 1
        failed = {self._hook_id(check) for check in ours.failed}
        weaker = {hook.id for hook in theirs.on_the_change} - failed
        # After an edit, the runner's later hooks no longer saw the change as it was.
        was_edited = any(hook.wrote for hook in theirs.failed)
        stricter = set() if was_edited else failed - {hook.id for hook in theirs.failed}
        if commit:
            old = {name for name in weaker if self._failed_before(name, commit)}
            self.notes["Old problems that passed"] += [f"{name} in {title}" for name in old]
            weaker -= old
        if weaker or stricter:
            self.differences += 1
            print(f"DIFFERENT, {title}: only the runner fails {weaker}, only lintkit {stricter}")
            print(f"{str(ours)[:3000]}\n{theirs.output[-3000:]}", flush=True)

    def _failed_before(self, name, commit):
        """Tells whether the hook fails on the parent. The commit's own files are the quick way."""
        if name not in self.hooks:
            return False
        changed = self.copy.git("diff", "--name-only", "-z", "--diff-filter=M", "HEAD", commit)
        paths = [HOOK_FILE, *changed.split("\0")[:-1]]
        return self._fails_on(f"{commit}^", name, paths) or self._ask_runner(name, True).fails

    def _fails_on(self, commit, name, paths):
        self.copy.check_out(commit)
        return self.copy.run(BIN / self.args.runner, "run", name, "--files", *paths).status == 1

    def _hook_id(self, check):
        """Undoes lintkit's naming of a hook by its alias, and of a second one as NAME-2."""
        for repo in self.config["repos"]:
            for hook in repo["hooks"]:
                if re.fullmatch(rf"{re.escape(hook.get('alias') or hook['id'])}(-\d+)?", check):
                    return hook["id"]
        return check


def main():
    work = "tree", "commits", "faults"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--runner", choices=("pre-commit", "prek"), default="pre-commit")
    parser.add_argument("--work", nargs="+", choices=work, default=work)
    parser.add_argument("--commits", type=int, default=15)
    parser.add_argument("--hooks", nargs="+", metavar="ID", help="plant faults only for these")
    parser.add_argument(
        "--fault",
        nargs=3,
        action="append",
        default=[],
        metavar=("ID", "PATHS", "TEXT"),
        help="for this hook, add TEXT to a file that the regular expression PATHS matches",
    )
    parser.add_argument("--lintkit", default=LINTKIT, help="the program to try")
    parser.add_argument("--keep", metavar="FOLDER", help="keep the copy and caches there")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = os.path.abspath(args.keep or scratch)
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/.cache"
        comparison = Comparison(Copy(args.clone, folder), args)
        for name in args.work:
            getattr(comparison, name)()
            print(f"{name}: compared {comparison.compared[name]}", flush=True)
    for heading, names in comparison.notes.items():
        if names:
            print(f"{heading}: {', '.join(names)}")
    print(
        f"{comparison.copy.name}: {len(comparison.hooks)} hooks, "
        f"compared {dict(comparison.compared)}, {comparison.differences} different"
    )
    return bool(comparison.differences)


if __name__ == "__main__":
    sys.exit(main())
