"""Times each rule on a small change and on a whole tree, and the default rules on real commits.

Usage: python -m benchmarks.rules CLONE CONFIG [--repeats N] [--commits N]

CONFIG is a lintkit.toml that pins the formatters. Whole processes are timed, in turns and with
no cache. A rule that reports nothing on the change, which breaks each one, stops the benchmark.
"""

import argparse
import functools
import json
import os
import statistics
import tempfile

import tomlkit

from benchmarks.arena import Arena
from benchmarks.peers import in_turns

ONLY_RULES = r"""
tools.yapf.enabled = false
tools.clang-format.enabled = false
rules.path = {kind = "path", forbid = ["*.cxx"]}
rules.pattern = {kind = "pattern", forbid = 'LOG\(FATAL\)'}
rules.call = {kind = "call", name = '\w+_(CHECK|ENFORCE|THROW)\w*', min-message-length = 21}
pull-request.sections = [{heading = "Description"}]
"""
CHANGE = {".torch_pin": "#1\n", "new.cxx": 'MY_THROW("Bad.");\nLOG(FATAL) << "\u202e";\n'}
RULES = ("pins", "bidi", "path", "pattern", "call", "pull-request")


def check(arena, config, *args):
    """Seconds, and the checks that found something."""
    options = "--format=json", "--no-cache", "--target=bench", f"--config={config}"
    seconds, status, output = arena.time("lintkit", "check", *options, *args)
    assert status in (0, 1), output
    return seconds, {finding["check"] for finding in json.loads(output)["findings"]}


def each_rule(arena, repeats):
    config, body = arena.folder / "rules.toml", arena.folder / "body.md"
    config.write_text(ONLY_RULES)
    body.write_text("### Description\n<!-- Say what you did. -->\n")
    for path, text in CHANGE.items():
        (arena.path / path).write_text(text, encoding="utf-8")
    arena.git("add", "--force", *CHANGE)
    choices = {name: f"--only={name}" for name in RULES}
    files = arena.git("ls-files").count("\n") + 1
    for title, selection in (("A small change", "--staged"), (f"{files} files", "--all")):
        runs = {
            name: functools.partial(check, arena, config, selection, choice, f"--pr-body={body}")
            for name, choice in choices.items()
        }
        rounds = [in_turns(number, runs) for number in range(repeats)]
        print(f"{title}, median")
        for name in runs:
            assert rounds[0][name][1] == {name}, (name, rounds[0][name])
            print(f"  {name:14}{statistics.median(one[name][0] for one in rounds):8.3f} s")


def default_share(arena, commits):
    config, bare = arena.path / "lintkit.toml", arena.folder / "bare.toml"
    off = {"pins": {"enabled": False}, "bidi": {"enabled": False}}
    bare.write_text(tomlkit.dumps(tomlkit.loads(config.read_text()).unwrap() | off))
    runs = {file: functools.partial(check, arena, file, "--base=HEAD^") for file in (config, bare)}
    rounds = []
    for commit in arena.git("rev-list", "--first-parent", "--no-merges", arena.tip).split():
        arena.check_out(commit)
        changed = arena.git("diff", "--name-only", "--diff-filter=d", "HEAD^").split("\n")
        if not set().union(*arena.sources().values()).isdisjoint(changed):
            rounds.append(in_turns(len(rounds), runs))
        if len(rounds) == commits:
            break
    with_rules, without = (sum(one[file][0] for one in rounds) for file in runs)
    print(
        f"{len(rounds)} commits: {with_rules:.2f} s with the default rules and {without:.2f} s "
        f"without ({with_rules / without - 1:+.1%})"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("config")
    parser.add_argument("--repeats", type=int, default=7)
    parser.add_argument("--commits", type=int, default=40)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        arena = Arena(args.clone, args.config, folder)
        each_rule(arena, args.repeats)
        default_share(arena, args.commits)


if __name__ == "__main__":
    main()
