"""The commands and the config in docs/pre-commit.md do what the page says."""

import os
import re
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.hooks import HOOK_FILE, config, failed, local, real, write_scripts
from tests.support.repo import BIN

pytestmark = needs.posix

PAGE = (Path(__file__).parents[2] / "docs/pre-commit.md").read_text()
RUFF = config(real("ruff-check", "ruff check --select=F821", types=["python"]))


def blocks(language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGE)


def test_the_first_report_is_the_one_that_is_printed(repo):
    repo.branch(RUFF | {"version.py": "old\n"}, {"version.py": "old\nprint(nowhere)\n"})
    repo.git("branch", "--move", "master", "main")
    shown = re.sub(r"\(\w{10}\)", "", blocks("console")[0]).removeprefix("$ lintkit check\n")
    printed = re.sub(r"\(\w{10}\)", "", repo.lintkit("check").out)
    assert printed.startswith(shown.removesuffix("…\n"))


def test_the_commands_work_in_turn(repo):
    repo.branch(RUFF | {"a.py": ""})
    env = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for command in "".join(blocks("sh")).splitlines():
        done = repo.paste(command, env=env)
        assert done.status == 0, done
    repo.stage({"a.py": "nowhere\n"})
    assert "F821" in repo.run("git", "commit", "-m", "change").all


def test_the_config_has_old_messages_of_two_scripts_forgiven(repo):
    as_mypy = "s/:bad/: error: Bad thing  [misc]/"
    scripts = {
        "typecheck": f"#!/bin/sh\ncd backend\n! grep -Hn bad a.py | sed '{as_mypy}' | grep .\n",
        "rules": '#!/bin/sh\ntest -e data/list && ! grep -Hn bad "$@"\n',
    }
    hooks = config(
        local("typecheck", "typecheck", "script", pass_filenames=False),
        local("house-rules", "rules", "script", files="py$"),
        local("slow-tests", "false"),
    )
    write_scripts(repo, scripts)
    repo.branch(hooks | {"backend/a.py": "bad\n", ".gitignore": "data/\n", "data/list": ""})
    repo.write({"backend/a.py": "bad\nfine\n"})
    assert failed(repo.check()) == {"typecheck", "house-rules", "slow-tests"}
    repo.write({"lintkit.toml": blocks("toml")[0]})
    assert failed(repo.check()) == set()
    repo.write({"backend/a.py": "bad\nfine\nbad\n"})
    assert repo.check().places == [("backend/a.py", 3)] * 2


@pytest.mark.parametrize(
    "entry, key, status",
    [
        ("sh -c 'echo a.txt:1: old; exit 1'", "", 1),
        ("sh -c 'echo a.txt:1: old; exit 1'", 'level = "warning"', 0),
        (
            "sh -c 'echo old at 1 of a.txt; exit 1'",
            "pattern = '(?P<message>.*) at (?P<line>.) of (?P<path>.*)'",
            0,
        ),
        ("sh -c 'echo a.txt:1: old; exit 4'", "exit-codes = [1, 3]", 2),
        ("perl -pi -e s/old/new/", "", 0),
        ("perl -pi -e s/old/new/", 'old-problems = "fail"', 1),
        ("sh -c 'sleep 60'", "timeout = 0.1", 2),
    ],
)
def test_each_key_of_the_table_has_its_effect(repo, entry, key, status):
    tables = {"lintkit.toml": f"[pre-commit.hooks.own]\n{key}\n"}
    repo.branch(config(local("own", entry, files="txt")) | tables | {"a.txt": "old\n"})
    repo.write({"a.txt": "old\n\n\nfine\n"})
    done = repo.check()
    assert done.status == status, done


def test_file_chooses_the_only_config_that_runs(repo):
    chosen = {"ci/hooks.yaml": config(local("chosen", "no", "fail", files="^a"))[HOOK_FILE]}
    repo.commit(config(local("usual", "no", "fail")) | chosen | {"a.txt": ""})
    repo.write({"lintkit.toml": '[pre-commit]\nfile = "ci/hooks.yaml"\n'})
    assert failed(repo.check("--all")) == {"chosen"}
