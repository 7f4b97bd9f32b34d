"""Plants a fault in real commits, and compares lintkit's messages with the bare linter's.

Usage: python -m benchmarks.planted CLONE TOOL [--commits N] [--include PATTERN...] [--build CMD]

The bare tool runs on each commit, with its fault, and on the parent. A message is expected if it
is on a line that `git diff` calls changed, or if the parent lacked it on that line. lintkit must
report just those, and the planted one must be among them. The exit status is 1 if it does not.
"""

import argparse
import collections
import json
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

from pathspec import GitIgnoreSpec

from benchmarks.arena import Clone
from lintkit.processes.packages import provide, requirement
from tests.support.formatters import shared_context
from tests.support.tools import VERSIONS, config, preset

FAULTS = {
    "flake8": "print(planted_name)\n",
    "ruff": "print(planted_name)\n",
    "mypy": "planted_name: int = ''\n",
    "clang-tidy": "int *planted_name = 0;\n",
}
BARE = {
    "flake8": [],
    "ruff": ["check", "--no-fix", "--no-cache", "--force-exclude", "--output-format=concise"],
    "mypy": [],
    "clang-tidy": ["--quiet", "-p", "build"],
}


def bare(clone, program, args, paths):
    """(path, line, text) of each message."""
    paths = [path for path in paths if (clone.path / path).exists()]
    if not paths:
        return []
    output = clone.time(program, *BARE[args.tool], *args.args, *paths)[2].replace(
        f"{clone.path}/", ""
    )
    found = re.findall(r"(?m)^(?:\./)?([^:\s]+):(\d+):(?:\d+:)? (?!note:)(.*)", output)
    return [(path, int(line), re.sub(r"\b\d+\b", "", text)) for path, line, text in found]


def line_in_parent(clone, old, path, line):
    """None if `git diff` calls the line changed."""
    diff = clone.git("diff", "--patience", "-U0", "-M", "HEAD^", "HEAD", "--", old, path)
    shift = 0
    for removed, start, added in re.findall(r"(?m)^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))?", diff):
        removed, added = int(removed or 1), int(added or 1)
        start = int(start) + (not added)
        if start <= line < start + added:
            return None
        shift += (removed - added) * (line >= start)
    return line + shift


def compare(clone, program, args, covers):
    """None for a commit that changes no covered file."""
    rows = clone.git("diff", "--name-status", "-M", "--diff-filter=d", "HEAD^").splitlines()
    earlier = {row.split("\t")[-1]: row.split("\t")[1] for row in rows}
    if not (changed := [path for path in earlier if covers(path)]):
        return None
    assert not args.build or clone.time(*args.build)[1] == 0
    with open(clone.path / changed[0], "a") as file:
        file.write(FAULTS[args.tool])
    clone.git("commit", "--quiet", "--all", "--amend", "--no-edit")
    report = json.loads(
        clone.time("lintkit", "check", "--base=HEAD^", "--format=json", f"--only={args.tool}")[2]
    )
    ours = collections.Counter(
        (one["path"], one["line"]) for one in report["findings"] if one["replacement"] is None
    )

    def named(paths):
        return (
            list(filter(covers, clone.git("ls-files").split("\n")))
            if args.tool == "mypy"
            else paths
        )

    commit, now = clone.git("rev-parse", "HEAD"), bare(clone, program, args, named(changed))
    places = [line_in_parent(clone, earlier.get(path, path), path, line) for path, line, _ in now]
    planted = changed[0], len((clone.path / changed[0]).read_bytes().splitlines())
    clone.check_out("HEAD^")
    had = collections.Counter(bare(clone, program, args, named([earlier[one] for one in changed])))
    expected = collections.Counter()
    for (path, line, text), then in zip(now, places, strict=True):
        had[old := (earlier.get(path, path), then, text)] -= 1
        expected[path, line] += had[old] < 0
    if any("[clang-diagnostic-error" in text for _, _, text in now):
        return "does not compile, and is not judged" if report["errors"] else "DIFFERENT"
    if report["errors"] or ours != +expected or planted not in ours:
        print(
            commit,
            "only lintkit:",
            ours - expected,
            "only bare:",
            expected - ours,
            report["errors"],
        )
        return "DIFFERENT"
    return "the same"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("tool", choices=FAULTS)
    parser.add_argument("--commits", type=int, default=13)
    parser.add_argument("--include", nargs="+", default=["*.py"])
    parser.add_argument("--args", type=shlex.split, default=[], help="for the tool")
    parser.add_argument("--build", type=shlex.split, help="makes build/compile_commands.json")
    args = parser.parse_args()
    counts = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        clone = Clone(args.clone, folder)
        more = f"include = {json.dumps(args.include)}\nargs = {json.dumps(args.args)}"
        (clone.path / "lintkit.toml").write_text(config(preset(args.tool, more))["lintkit.toml"])
        (clone.path / ".git/info/exclude").write_text("lintkit.toml\nbuild/\n")
        prefix = provide(shared_context(), [requirement(args.tool, VERSIONS[args.tool])]).prefix
        covers = GitIgnoreSpec.from_lines(args.include).match_file
        for commit in clone.git("rev-list", "--first-parent", "--no-merges", clone.tip).split():
            clone.check_out(commit)
            if verdict := compare(clone, Path(prefix, "bin", args.tool), args, covers):
                counts[verdict] += 1
            if counts.total() == args.commits:
                break
    print(dict(counts))
    return bool(counts["DIFFERENT"])


if __name__ == "__main__":
    sys.exit(main())
