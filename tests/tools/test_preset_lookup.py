"""Which preset a command has, and what lintkit then runs."""

import shlex

import pytest

from lintkit.git.repository import Repository
from lintkit.git.snapshot import Commit
from lintkit.tools.presets.lookup import preset_for, with_form
from lintkit.tools.presets.triggers import trigger_for
from tests.support.repo import Repo

pytestmark = pytest.mark.quick

UPSTREAM = "https://github.com/pre-commit/pre-commit-hooks"


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("lookup"))
    files = {
        "ci/black": "",
        "isort.py": "",
        "pixi.toml": '[feature.lint.tasks]\nmypy = "python ci/types.py"\n',
    }
    commit = repo.commit(files)
    return Commit(Repository(str(repo.path)), commit)


@pytest.mark.parametrize(
    "command, program",
    [
        (".venv/bin/black -q", "black"),
        ("python3.12 -I -X utf8 -m black", "black"),
        ("python -m cython_lint", "cython-lint"),
        ("uv run --frozen --group lint --with black ruff format", "ruff format"),
        ("uv run -m mypy", "mypy"),
        ("uvx --from=mypy -p 3.12 -- mypy", "mypy"),
        ("uvx ruff@0.17.8 check", "ruff"),
        ("poetry run python -m flake8", "flake8"),
        ("pixi run -e lint ruff check", "ruff"),
        ("npx --yes -p typescript tsc", "tsc"),
        ("env -u black A=1 uv run ty check", "ty check"),
        ("python ci/run.py -m black", None),
        ("python -c pass -m black", None),
        ("python -m", None),
        ("python -m isort", None),
        ("ci/black", None),
        ("uv run ci/black", None),
        ("uv run --with ruff", None),
        ("uv run --directory backend mypy", None),
        ("env -C backend mypy", None),
        ("pixi run mypy", None),
        ("bash -c 'ruff check'", None),
        ("ruff check --diff", None),
        ("zizmor --format sarif", None),
    ],
)
def test_a_preset_is_found_where_its_program_surely_runs(snapshot, command, program):
    preset = preset_for(shlex.split(command), snapshot)
    assert (preset and " ".join(preset.program)) == program


@pytest.mark.parametrize(
    "command, run",
    [
        ("uv run -f x yamllint -f auto -s .", "uv run -f x yamllint --format=parsable -s ."),
        ("yamllint -fauto --format=auto --format auto", "yamllint --format=parsable"),
        ("env RUFF_OUTPUT_FORMAT=github A=1 ruff check", "env A=1 ruff check"),
        ("tsc -b --pretty true app", "tsc -b --pretty false app"),
        ("black -q", "black -q"),
    ],
)
def test_a_command_asks_for_one_form(snapshot, command, run):
    words = command.split()
    assert with_form(words, preset_for(words, snapshot)) == tuple(run.split())


@pytest.mark.parametrize(
    "release, holds",
    [
        ((UPSTREAM, "v6.0.0"), True),
        ((f"{UPSTREAM}.git", "3e8a8703264a2f4a69428a0aa4dcb512790b2c8c"), True),
        (("local", "", "default", "pre_commit_hooks==5.0.0"), True),
        ((UPSTREAM, "v7.0.0"), False),
        (("local", "", "default", "pre-commit-hooks"), False),
        (("https://github.com/other/pre-commit-hooks", "v6.0.0"), False),
        ((f"{UPSTREAM}-plus", "v6.0.0"), False),
    ],
)
def test_a_trigger_holds_only_for_a_compared_upstream_release(release, holds):
    assert bool(trigger_for(["detect-private-key"], release)) == holds
