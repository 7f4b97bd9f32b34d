"""Compares the triggers of stock hooks with the hooks themselves, at each listed release.

Usage: python -m benchmarks.triggers OWNER/NAME CLONE [--files N]

Each hook is run on random files that its trigger passes over. It must pass, and write nothing.
The hooks' own dependencies must be installed: black for blacken-docs, identify for texthooks.
"""

import argparse
import configparser
import os
import random
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from lintkit.tools.presets.stock_hooks import STOCK_HOOKS
from lintkit.tools.presets.triggers import UPSTREAMS, trigger_for, upstream_of

PIECES = [
    *(b"a", b"a\n", b"x=1\n", b"\n", b"\r\n", b"\r", b" ", b"    ", b"\t", b"\f", b"\v", b"\0"),
    *(b"\xef\xbb\xbf", b"\xff", "“ﬁ”".encode(), b"'", b'"', b"#", b"#!", b"<<<<<<", b"=======\n"),
    *(b"BEGIN", b" RSA PRIVATE", b" KEY", b"``", b"```python\n", b"~~~python\n", b">>> x=1\n"),
    *(b".. code-block:", b": python\n\n", b"\\end{minted}\n"),
]
ARGUMENTS = [
    [],
    ["--assume-in-merge"],
    ["--fix=lf"],
    ["--fix=no"],
    ["--markdown-linebreak-ext=md"],
    ["--maxkb=600"],
    ["--whitespaces-count=4"],
]


def entry_points(source: Path) -> dict[str, str]:
    """Gives `module:function` for each program that the project in `source` installs."""
    if (source / "pyproject.toml").exists():
        project = tomllib.loads((source / "pyproject.toml").read_text()).get("project", {})
        if "scripts" in project:
            return dict(project["scripts"])
    setup = configparser.ConfigParser()
    setup.read(source / "setup.cfg")
    listed = setup.get("options.entry_points", "console_scripts", fallback="")
    return dict(
        re.findall(r"([\w-]+) *= *([\w.]+:\w+)", listed or (source / "setup.py").read_text())
    )


def objects(source: Path, command: list[str], texts: list[bytes]) -> bool:
    """Tells whether the hook fails or writes, when it is given `texts` as staged files."""
    module, _, function = entry_points(source)[command[0]].partition(":")
    with tempfile.TemporaryDirectory() as folder:
        files = {Path(folder, f"{number}.md"): text for number, text in enumerate(texts)}
        for file, text in files.items():
            file.write_bytes(text)
        for words in (["init", "--quiet"], ["add", "."]):
            subprocess.run(["git", *words], cwd=folder, check=True)
        start = f"import sys, {module}; sys.exit({module}.{function}())"
        done = subprocess.run(
            [sys.executable, "-c", start, *command[1:], *(file.name for file in files)],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": f"{source}{os.pathsep}{source / 'src'}"},
        )
        return bool(done.returncode) or any(one.read_bytes() != files[one] for one in files)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", choices=[one.repository for one in UPSTREAMS])
    parser.add_argument("clone")
    parser.add_argument("--files", type=int, default=500)
    args = parser.parse_args()
    upstream = next(one for one in UPSTREAMS if one.repository == args.repository)
    chance = random.Random(0)
    texts = [b"".join(chance.choices(PIECES, k=chance.randint(0, 5))) for _ in range(args.files)]
    compared = differences = 0
    for tag, commit in upstream.releases.items():
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["git", "clone", "-qns", args.clone, folder], check=True)
            subprocess.run(["git", "checkout", "-q", commit], cwd=folder, check=True)
            programs = STOCK_HOOKS.keys() & entry_points(Path(folder))
            assert programs, f"no hook was found in {tag}"
            release = f"https://github.com/{upstream.repository}", tag
            for command in ([name, *more] for name in sorted(programs) for more in ARGUMENTS):
                fires = upstream_of(command[0]) is upstream and trigger_for(command, release)
                if fires:
                    compared += 1
                    if objects(Path(folder), command, [one for one in texts if not fires(one)]):
                        differences += 1
                        print(f"{tag}: {' '.join(command)} objects to a file that is passed over")
    print(f"{compared} commands in {len(upstream.releases)} releases: {differences} differences")
    return int(bool(differences) or not compared)


if __name__ == "__main__":
    sys.exit(main())
