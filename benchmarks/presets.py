"""Times flake8, isort and codespell as presets beside prek, on a real tree's Python files.

Usage: python -m benchmarks.presets CLONE [--repeats N]

prek runs the very programs that lintkit installed, as their published hooks do. isort's edits are
committed first, since prek would make them in its first run and lintkit only shows them.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

import yaml

from benchmarks.arena import Clone
from benchmarks.peers import forget_verdicts, in_turns, report
from lintkit.processes.packages import provide, requirement
from tests.support.formatters import shared_context
from tests.support.tools import VERSIONS, config, preset

ARGUMENTS = {"flake8": [], "isort": ["--filter-files"], "codespell": []}


def hook(name):
    prefix = provide(shared_context(), [requirement(name, VERSIONS[name])]).prefix
    fields = {"entry": str(Path(prefix, "bin", name)), "args": ARGUMENTS[name], "files": r"\.py$"}
    serial = name != "codespell"
    return {"id": name, "name": name, "language": "system", "require_serial": serial, **fields}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LINTKIT_CACHE_DIR"] = f"{folder}/cache"
        clone = Clone(args.clone, folder)
        hooks = Path(folder, "hooks.yaml")
        hooks.write_text(
            yaml.safe_dump({"repos": [{"repo": "local", "hooks": [*map(hook, ARGUMENTS)]}]})
        )
        tables = (preset(name, 'include = ["*.py"]') for name in ARGUMENTS)
        (clone.path / "lintkit.toml").write_text(config(*tables)["lintkit.toml"])
        command = "prek", "run", "--all-files", "--config", hooks
        clone.time(*command)
        clone.git("commit", "--quiet", "--all", "--allow-empty", "--message=isort")
        runs = {
            "lintkit": lambda: clone.time("lintkit", "check", "--all")[:2],
            "prek": lambda: clone.time(*command)[:2],
        }
        sources = clone.git("ls-files", "*.py").split("\n")
        cold, warm = [], []
        for number in range(args.repeats):
            forget_verdicts()
            cold.append(in_turns(number, runs))
            with open(clone.path / sources[number * len(sources) // args.repeats], "a") as file:
                file.write("# An edit.\n")
            warm.append(in_turns(number, runs))
        assert all(one["lintkit"][1] == one["prek"][1] for one in (*cold, *warm))
        report(f"{len(sources)} files, no verdicts cached, median", cold, statistics.median)
        report("After one edit, median", warm, statistics.median)


if __name__ == "__main__":
    main()
