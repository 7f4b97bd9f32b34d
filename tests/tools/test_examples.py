"""The example configs run whole, in projects like those that they are named for."""

from pathlib import Path

import pytest

from tests.support.hooks import config, failed, local, real, write_scripts

EXAMPLES = Path(__file__).parents[2] / "docs/examples"

CHECK_COPIES = """\
import pathlib, re, sys

for path in pathlib.Path("src").rglob("*.py"):
    if marker := re.match("# Copied from (.*)\\n", path.read_text()):
        wanted = marker[0] + pathlib.Path(marker[1]).read_text()
        if "--fix_and_overwrite" in sys.argv:
            path.write_text(wanted)
        elif path.read_text() != wanted:
            sys.exit(f"{path} does not match {marker[1]}")
"""
CHECK_REPO = """\
import pathlib, sys

for model in pathlib.Path("src").glob("*.py"):
    if not pathlib.Path(f"docs/{model.stem}.md").exists():
        sys.exit(f"{model.stem} has no page")
"""
CHECK_OPS = '#!/bin/sh\nfor op in $(cat ops.txt); do ls "kernels/$op.cc" || exit 1; done\n'
NOTICE = "// Copyright 2027 The Authors\n"
OLD_KERNEL = NOTICE + 'long old;\nvoid f() { PADDLE_THROW("Bad."); }\nint  spaced;\n'


@pytest.fixture
def transformers(repo):
    repo.branch(
        {
            "lintkit.toml": (EXAMPLES / "transformers.toml").read_text(),
            "utils/check_copies.py": CHECK_COPIES,
            "utils/check_repo.py": CHECK_REPO,
            "src/bert.py": "SIZE = 1\n",
            "src/roberta.py": "# Copied from src/bert.py\nSIZE = 1\n",
            "docs/bert.md": "",
            "docs/roberta.md": "",
            "tests/test_bert.py": "print(old)\nspaced  =  1\n",
        }
    )
    repo.git("branch", "main")
    return repo


def test_transformers_excuses_old_faults_and_catches_one_for_each_tool(transformers):
    repo = transformers
    repo.write({"tests/test_bert.py": repo.read("tests/test_bert.py") + "fine = 1\n"})
    assert failed(repo.check()) == set()
    repo.write({"src/bert.py": "SIZE = 2\n", "tests/test_new.py": "print( new )\n"})
    (repo.path / "docs/roberta.md").unlink()
    assert failed(repo.check()) == {"ruff", "ruff-format", "copies", "repo"}


def test_one_fix_formats_an_original_and_updates_its_copy(transformers):
    transformers.write({"src/bert.py": "SIZE=2\n"})
    done = transformers.lintkit("fix")
    assert done.status == 0, done
    assert transformers.read("src/roberta.py") == "# Copied from src/bert.py\nSIZE = 2\n"
    assert failed(transformers.check()) == set()


def test_paddles_rules_run_beside_its_hooks_and_its_script(repo, tmp_path):
    cpp = {"types": ["c++"]}
    hooks = config(
        real("trailing-whitespace", "trailing-whitespace-fixer", types=["text"]),
        real("ruff", "ruff check", types=["python"]),
        real("clang-format", args=["-i"], **cpp),
        real("cpplint", **cpp),
        local("ops", "tools/check_ops", "script", pass_filenames=False),
    )
    example = (EXAMPLES / "paddle.toml").read_text()
    write_scripts(repo, {"tools/check_ops": CHECK_OPS})
    repo.branch(
        hooks
        | {
            "lintkit.toml": example,
            "ops.txt": "add\n",
            "kernels/add.cc": OLD_KERNEL,
        }
    )
    repo.git("branch", "develop")
    repo.write({"kernels/add.cc": f"{OLD_KERNEL}\nint fine;\n", "third_party/a.py": "print(a) \n"})
    assert failed(repo.check()) == set()

    body = tmp_path / "body.md"
    body.write_text("### Description\nAdds an operator.\n")
    kernel = NOTICE + 'long  a;\nvoid f() { PADDLE_THROW("Bad."); }\nvoid g() { LOG(FATAL); }\n'
    repo.write({"kernels/sub.cc": kernel, "ops.txt": "add\nmul \n", "a.py": "a\n", "a.so": "\0"})
    assert failed(repo.check("--pr-body", str(body))) == {
        "trailing-whitespace",
        "ruff",
        "clang-format",
        "cpplint",
        "ops",
        "typed-errors",
        "no-fatal-log",
        "no-binaries",
        "pull-request",
    }
