"""Replays a real repository's commits, and compares each verdict with the real formatters'.

Usage: python -m benchmarks.replay CLONE CONFIG [--commits N]

The formatters' own commands rewrite the changed files, before and after each commit. A file that
they leave alone must have no finding. One that was clean or new, and that they change, must have
findings, and `lintkit fix` must give their bytes. One that was never clean must pass after `fix`.
The exit status is 1 if any of that fails.
"""

import argparse
import collections
import json
import os
import sys
import tempfile

from benchmarks.arena import Arena


def formatted(arena, paths):
    """Each file's (content, content at the formatter's fixed point), or None if that fails."""
    results = {}
    for tool, covered in arena.sources().items():
        for path in paths.intersection(covered):
            texts = [(arena.path / path).read_bytes()]
            status = 0
            while not status and len(texts) < 12 and texts[-2:-1] != texts[-1:]:
                status = arena.time(arena.programs[tool][1], "-i", f"./{path}")[1]
                texts.append((arena.path / path).read_bytes())
            results[path] = None if status else (texts[0], texts[-1])
    arena.git("checkout", "--quiet", "--", ".")
    return results


def lintkit(arena, command):
    only = f"--only={','.join(arena.programs)}"
    output = arena.time("lintkit", command, "--base=HEAD^", only, "--format=json")[2]
    return json.JSONDecoder().raw_decode(output)[0]  # standard error comes after the report


def replay(arena, commit):
    arena.check_out(commit)
    renamed = {}
    for row in arena.git("diff", "--name-status", "-M", "--diff-filter=d", "HEAD^").splitlines():
        _, *names = row.split("\t")
        renamed[names[-1]] = names[0]
    if not (after := formatted(arena, set(renamed))):
        return
    report = lintkit(arena, "check")
    flagged = {finding["path"] for finding in report["findings"]}
    refused = {error["path"]: error["message"] for error in report["errors"]}
    left = {finding["path"] for finding in lintkit(arena, "fix")["findings"]} if flagged else set()
    fixed = {path: (arena.path / path).read_bytes() for path in after}
    arena.check_out(f"{commit}^")
    before = formatted(arena, set(renamed.values()))
    for path, texts in after.items():
        base = before.get(renamed[path], (b"", b""))
        if path in refused or None in refused:
            print(commit[:10], path, refused.get(path) or refused[None])
            yield path, "refused, and the formatter fails too" if texts is None else "refused"
        elif texts is None:
            yield path, "WRONG: judged, but the formatter fails"
        elif texts[0] == texts[1]:
            yield path, "WRONG: findings in a clean file" if path in flagged else "clean"
        elif base and base[0] == base[1]:
            right = path in flagged and fixed[path] == texts[1]
            yield path, "newly unclean, fixed as the formatter does" if right else "WRONG: fix"
        elif path in left:
            yield path, "WRONG: findings after fix"
        else:
            yield path, f"never clean, {'with new' if path in flagged else 'only old'} problems"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("config")
    parser.add_argument("--commits", type=int, default=100, help="that touch a covered file")
    args = parser.parse_args()
    counts, commits = collections.Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        arena = Arena(args.clone, args.config, folder)
        for commit in arena.git("rev-list", "--first-parent", "--min-parents=1", arena.tip).split():
            verdicts = dict(replay(arena, commit))
            counts.update(verdicts.values())
            for path, verdict in verdicts.items():
                if verdict.startswith("WRONG"):
                    print(commit[:10], path, verdict, flush=True)
            commits += bool(verdicts)
            if commits == args.commits:
                break
    print(f"{commits} commits", *(f"{n:6} {kind}" for kind, n in sorted(counts.items())), sep="\n")
    return any(kind.startswith("WRONG") for kind in counts)


if __name__ == "__main__":
    sys.exit(main())
