"""Replays a CMake project's commits with planted faults, beside run-clang-tidy.

    python -m benchmarks.clang_tidy CLONE --commits 15 -DLEVELDB_BUILD_TESTS=OFF

For each commit, lintkit must report the messages that the bare tool gives after it and did not
give before, and the code must compile after `lintkit fix`. The build's own compiler says which
sources a commit reaches. `--time` measures in place of that, and needs an idle machine.
"""

import argparse
import difflib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.arena import Clone
from lintkit.processes.context import Context
from lintkit.processes.packages import provide_package
from lintkit.system import core_count

CHECKS = (
    "modernize-use-nullptr,modernize-use-default-member-init,bugprone-narrowing-conversions,"
    "performance-unnecessary-value-param,readability-braces-around-statements"
)
FAULTS = (
    "inline int* NAME() { return 0; }\n",
    "struct NAME {\n  NAME() : a(1), b(2) {}\n  int a;\n  int b;\n};\n",
    "inline int NAME(long wide) {\n  if (wide)\n    if (wide > 1) return wide;\n  return 0;\n}\n",
    "#include <string>\nstruct NAME {\n  void f(std::string s) { t = s; }\n  std::string t;\n};\n",
)
WARNING = re.compile(r"(?m)^(/.+?):(\d+):(\d+): (?:warning|error): (.*) \[([\w.-]+).*\]$")
NEWEST = "23.1.8"


class Project(Clone):
    def __init__(self, options, folder):
        super().__init__(options.clone, folder)
        self.options = options
        with Context() as context:
            self.binary = self._program(context, options.version, "clang-tidy")
            self.script = self._program(context, NEWEST, "run-clang-tidy.py")
            tools = Path(context.cache_folder, "tools")
        (self.folder / "cache").mkdir()
        (self.folder / "cache/tools").symlink_to(tools)
        self.env["LINTKIT_CACHE_DIR"] = str(self.folder / "cache")
        (self.path / ".git/info/exclude").write_text("/build/\n")

    @staticmethod
    def _program(context, version, name):
        package = provide_package(context, "clang-tidy", version)[0]
        return f"{package.folder}/clang_tidy/data/bin/{name}"

    def commits(self):
        """Lists the last commits that edit a file of the build, the oldest first."""
        self.set_up(self.tip)
        built = sorted(set().union(*self.dependencies().values()))
        log = "log", "--first-parent", "--format=%H", "--diff-filter=M", f"-{self.options.commits}"
        return self.git(*log, "--no-patch", self.tip, "--", *built).split()[::-1]

    def set_up(self, commit):
        """Checks out `commit` with the settings, and configures the build."""
        self.check_out(commit)
        self.git("clean", "-dfq")
        settings = f"Checks: '-*,{self.options.checks}'\nHeaderFilterRegex: '.*'\n"
        (self.path / ".clang-tidy").write_text(settings)
        (self.path / "lintkit.toml").write_text(
            "[tools.yapf]\nenabled = false\n[tools.clang-format]\nenabled = false\n"
            f'[tools.clang-tidy]\nversion = "{self.options.version}"\ndatabase-only = true\n'
        )
        cmake = "cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
        _, status, said = self.time(*cmake, *(f"-D{one}" for one in self.options.define))
        assert not status, said

    def save(self):
        self.git("add", "--all", "--", ".")
        self.git("add", "--force", ".clang-tidy")
        self.git("commit", "--quiet", "--allow-empty", "--no-verify", "-m", "replay")
        return self.git("rev-parse", "HEAD")

    def compile(self, *flags, sources=None):
        """Runs the build's compiler on each source with these flags in place of its output."""
        for entry in json.loads((self.path / "build/compile_commands.json").read_text()):
            path = os.path.relpath(entry["file"], self.path)
            if sources is None or path in sources:
                words = shlex.split(re.sub(r" -o \S+| -Werror\b", "", entry["command"]))
                options = {"cwd": entry["directory"], "capture_output": True, "text": True}
                yield path, subprocess.run([*words, *flags], **options)

    def dependencies(self):
        return {
            path: {os.path.relpath(name, self.path) for name in re.findall(r" (/\S+)", done.stdout)}
            for path, done in self.compile("-MM")
        }

    def plant(self, paths, number):
        for index, path in enumerate(paths[:2]):
            fault = FAULTS[(number + index) % len(FAULTS)].replace("NAME", f"Planted{index}")
            if not path.endswith((".c", ".cc", ".cpp")):
                fault = f"#ifndef PLANTED{index}\n#define PLANTED{index}\n{fault}#endif\n"
            self.append(path, fault)

    def append(self, path, text):
        with open(self.path / path, "a") as file:
            file.write(f"\n{text}")

    def bare(self, sources=()):
        """Gives the seconds and the messages of run-clang-tidy."""
        command = sys.executable, self.script, "-clang-tidy-binary", self.binary, "-p", "build"
        names = (f"/{re.escape(path)}$" for path in sources)
        seconds, _, said = self.time(*command, "-quiet", f"-j{core_count()}", *names)
        return seconds, {
            (os.path.relpath(name, self.path), int(line), int(column), code, text)
            for name, line, column, text, code in WARNING.findall(said)
        }

    def check(self, base):
        """Gives the seconds and the messages of lintkit."""
        seconds, status, said = self.time("lintkit", "check", "--base", base, "--format=json")
        assert status < 2, said
        found = [one for one in json.loads(said)["findings"] if one["replacement"] is None]
        return seconds, {(one["path"], one["line"], one["column"], one["code"]) for one in found}

    def new_among(self, now, before, base):
        """Leaves out the messages that the base had on the same, unchanged line."""
        lines = {}
        for path in {message[0] for message in now}:
            old = self.time("git", "show", f"{base}:{path}")[2].split("\n")
            new = (self.path / path).read_text().split("\n")
            for at, then, size in difflib.SequenceMatcher(
                None, new, old, False
            ).get_matching_blocks():
                lines |= {(path, at + n + 1): then + n + 1 for n in range(size)}
        old = {(path, line, code, text) for path, line, _, code, text in before}
        return {one[:4] for one in now if (one[0], lines.get(one[:2]), *one[3:]) not in old}


def prepare(project, commit, number):
    """Makes a base and a change with faults. Gives both, the edits, and what they reach."""
    project.set_up(f"{commit}~")
    base = project.save()
    project.set_up(commit)
    project.git("reset", "--soft", base)
    touched = set(project.git("diff", "--name-only", f"{commit}~", commit).split("\n"))
    dependencies = project.dependencies()
    edited = sorted(touched & set().union(*dependencies.values()))
    project.plant(edited, number)
    reached = [path for path, read in dependencies.items() if read & touched]
    return base, project.save(), edited, reached, dependencies


def compare(project):
    agreed = compiled = messages = 0
    commits = project.commits()
    for number, commit in enumerate(tuple(commits)):
        base, change, _, reached, dependencies = prepare(project, commit, number)
        project.check_out(base)
        before = project.bare(reached)[1]
        project.check_out(change)
        now = project.bare(reached)[1]
        if any(message[3] == "clang-diagnostic-error" for message in before | now):
            print(f"{commit[:10]}: left out, because it or its parent does not compile")
            commits.remove(commit)
            continue
        expected = project.new_among(now, before, base)
        found = project.check(base)[1]
        project.time("lintkit", "fix", "--base", base)
        fixed = project.git("diff", "--name-only").split()
        users = [path for path, read in dependencies.items() if read.intersection(fixed)]
        broken = [
            done for _, done in project.compile("-fsyntax-only", sources=users) if done.returncode
        ]
        print(
            f"{commit[:10]}: {len(reached)} sources, {len(before)} old and {len(expected)} new "
            f"messages, {len(fixed)} files fixed; missed {sorted(expected - found)}, extra "
            f"{sorted(found - expected)}",
            *(done.stderr for done in broken[:1]),
            flush=True,
        )
        agreed += found == expected
        compiled += not broken
        messages += len(expected)
    print(f"Of {len(commits)} commits with {messages} new messages, {agreed} agree.")
    print(f"{compiled} compile after `lintkit fix`.")
    return agreed == compiled == len(commits)


def measure(project):
    commits = project.commits()
    whole = project.bare()[0]
    print(f"run-clang-tidy on the whole project: {whole:.1f} s")
    print("commit, sources, then seconds: run-clang-tidy, first check, second check, base cached")
    rows = []
    for number, commit in enumerate(commits):
        base, _, edited, reached, _ = prepare(project, commit, number)
        row = [project.bare(reached)[0], project.check(base)[0], project.check(base)[0]]
        for path in edited:
            project.append(path, "// Another text, against the same base.\n")
        rows.append([*row, project.check(base)[0]])
        print(commit[:10], len(reached), *(f"{one:.2f}" for one in rows[-1]), flush=True)
    bare, first, second, cached = map(sum, zip(*rows, strict=True))
    print(f"With the base cached: {cached / bare:.2f} times as long as on the reached sources")
    print(f"With the base not cached: {first / bare:.2f} times as long")
    print(f"A second check: {bare / second:.1f} times as fast")
    all_commits = whole * len(rows)
    print(
        f"Beside the whole project: {all_commits / cached:.1f} times as fast with the base cached, "
        f"and {all_commits / first:.1f} without"
    )
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--commits", type=int, default=15)
    parser.add_argument("--checks", default=CHECKS)
    parser.add_argument("--version", default=NEWEST)
    parser.add_argument("--time", action="store_true")
    parser.add_argument("-D", dest="define", action="append", default=[], help="for CMake")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Project(options, os.path.realpath(folder))
        return not (measure if options.time else compare)(project)


if __name__ == "__main__":
    sys.exit(main())
