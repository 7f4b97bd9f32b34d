"""The examples of the manual, run as they are printed."""

import json
import os
import re
import tomllib
from pathlib import Path

from tests.adopt.test_init import WORKFLOW, init, workflow
from tests.support.hooks import config, local
from tests.support.repo import BIN
from tests.support.samples import BAD_PY

DOCS = Path(__file__).parent.parent / "docs"


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))


def test_init_turns_the_lint_script_into_the_config_that_is_shown(repo):
    script = blocks("adopting.md", "sh")[1]
    written, _ = init(repo, {WORKFLOW: workflow(script), "a.py": "", "test/b.py": "", "a.h": ""})
    assert written == tomllib.loads(blocks("adopting.md", "toml")[1])


def test_init_turns_a_pre_commit_config_into_the_config_that_is_shown(repo):
    repo.git("switch", "--quiet", "--create", "main")
    written, _ = init(repo, config(local("no-todo", "TODO", "pygrep")))
    assert written == tomllib.loads(blocks("adopting.md", "toml")[0])


def test_the_json_report_is_the_one_that_is_shown(repo):
    repo.branch({}, {"a.py": BAD_PY})
    report = repo.check(env={"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}).json
    assert report == json.loads(blocks("commands.md", "json")[0])
