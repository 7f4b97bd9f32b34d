"""`version-from`: a tool's version stands in the project's lock file or requirements."""

import pytest

from tests.support.samples import GOOD_PY
from tests.support.tools import VERSIONS, config

CONFIG = '[tools.yapf]\nversion-from = "{}"\n'


def lock(*packages):
    return "version = 1\n" + "".join(
        f'\n[[package]]\nname = "{name}"\nversion = "{version}"\n' for name, version in packages
    )


@pytest.mark.parametrize(
    "name, content",
    [
        ("uv.lock", lock(("yapf", "0.29.0"), ("yapf", "0.30.0"), ("yapf-isort", "1.0.0"))),
        ("sub/poetry.lock", "\ufeff" + lock(("yapf", "0.30.0")).replace("\n", "\r\n")),
        ("pdm.lock", lock(("yapf", "0.30.0")).replace("\n", "\r")),
        ("requirements.txt", "# yapf==0.31.0\r\nYapf == 0.30 ; python_version > '3' \\\r\n"),
        ("pyproject.toml", '[dependency-groups]\ndev = ["not-yapf==9", "yapf==0.30.0"]\n'),
    ],
    ids=lambda value: value[:16],
)
def test_the_tool_runs_at_the_version_that_the_file_pins(repo, name, content):
    repo.write({"lintkit.toml": CONFIG.format(name), name: content, "a.py": GOOD_PY})
    assert "0.30.0 (set in the config)" in repo.lintkit("doctor").out


@pytest.mark.parametrize(
    "table, message",
    [
        (CONFIG.format("pdm.lock"), "pdm.lock: git has no such file"),
        (CONFIG.format("uv.lock"), "uv.lock: it pins no release of yapf"),
        (CONFIG.format("requirements.txt"), "requirements.txt: it pins no release of yapf"),
        (CONFIG.format("../uv.lock"), "takes the path of one file"),
        (CONFIG.format("uv.lock") + 'version = "1"', "not both"),
        ('[tools.mine]\nlint = ["x"]\nversion-from = "uv.lock"', "takes no `version-from`"),
    ],
    ids=range(6),
)
def test_a_version_that_cannot_be_found_is_exit_2(repo, table, message):
    files = {"uv.lock": lock(("yapf", "0.30.0rc1")), "requirements.txt": "yapf>=0.30\n"}
    repo.write({"lintkit.toml": table, "a.py": GOOD_PY, **files})
    done = repo.lintkit("check")
    assert done.status == 2 and message in done.err


def test_a_bump_in_the_lock_file_fails_for_what_it_brings_to_other_files(repo):
    files = config('[tools.ruff]\nversion-from = "uv.lock"\nargs = ["--select=F,RUF"]\n')
    files |= {"uv.lock": lock(("ruff", "0.4.10")), "a.py": 'import os\nn = int(len(""))\n'}
    repo.branch(files, {"uv.lock": lock(("ruff", VERSIONS["ruff"]))})
    assert {finding["code"] for finding in repo.check().json["findings"]} == {"RUF046"}
