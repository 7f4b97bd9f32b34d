"""Set-ups in which a preset could pass a new problem, or blame a change for an old one."""

import datetime
import os
import shlex

import pytest

from tests.support import hooks, needs
from tests.support.hooks import local, real
from tests.support.repo import BIN, Repo
from tests.support.tools import config, preset

PYTHON = {"types": ["python"]}
ON_PATH = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
PIXI = '[workspace]\nchannels = []\nplatforms = ["linux-64", "osx-arm64", "win-64"]\n'
TWICE = "".join(f"a{n} = print({n})\n" for n in range(8))


def branches(count):
    return "def f(a):\n" + "".join(f"    if a == {n}:\n        return {n}\n" for n in range(count))


def codes(done):
    return [one["code"] for one in done.json["findings"]]


def hook_repository(path, program, script):
    """Gives the config's entry for a repository at `path`, whose one hook is `script`."""
    source = Repo.create(path)
    manifest = f"- {{id: it, name: it, entry: {program}, language: python, files: txt}}\n"
    setup = f"entry_points={{'console_scripts': ['{program} = it:main']}}"
    setup = f"import setuptools\nsetuptools.setup(name='it', py_modules=['it'], {setup})\n"
    source.commit({".pre-commit-hooks.yaml": manifest, "setup.py": setup, "it.py": script})
    source.git("tag", "v6.0.0")
    return {"repo": path.as_uri(), "rev": "v6.0.0", "hooks": [{"id": "it"}]}


@pytest.mark.parametrize(
    "entry, files, variables",
    [
        ("uv run --no-project ruff check", {}, {}),
        pytest.param("pixi run ruff check", {"pixi.toml": PIXI}, {}, marks=needs.programs("pixi")),
        ("python -m ruff check", {}, {}),
        ("ruff check", {}, {"RUFF_OUTPUT_FORMAT": "github"}),
        ("ruff check", {"ruff.toml": 'output-format = "github"\n'}, {}),
    ],
)
def test_ruff_is_understood_however_it_is_started(repo, entry, files, variables):
    files = files | {"a.py": "print(old)\n", ".gitignore": ".pixi\npixi.lock\n"}
    repo.branch(hooks.config(local("lint", entry, **PYTHON)) | files)
    repo.write({"a.py": "print(old)\nprint(new)\n"})
    done = repo.check(env=ON_PATH | variables)
    assert (done.places, codes(done)) == ([("a.py", 2)], ["F821"]), done


def test_a_pattern_gets_the_form_that_the_project_chose(repo):
    more = r"pattern = '::error .*::(?P<path>[^:]+):(?P<line>\d+):\d+: (?P<message>.*)'"
    files = {"ruff.toml": 'output-format = "github"\n', "a.py": "print(old)\n"}
    repo.branch(config(preset("ruff", more)) | files, {"a.py": "print(old)\nprint(new)\n"})
    assert repo.check().places == [("a.py", 2)]


@pytest.mark.parametrize(
    "setup",
    [
        hooks.config(real("format", "ruff format --check", **PYTHON)),
        config(preset("ruff", 'lint = ["ruff", "format", "--check", "{paths}"]')),
    ],
    ids=["hook", "lint"],
)
def test_a_formatter_that_only_checks_forgives_nothing(repo, setup):
    old = "a=1\n" + "b = 2\n" * 9
    repo.branch(setup | {"ruff.toml": 'output-format = "concise"\n', "a.py": old})
    repo.write({"a.py": old + "c=3\n"})
    assert repo.check().status == 1


def test_a_forks_hook_is_given_every_file(repo, tmp_path):
    script = "import sys\ndef main():\n    return 'AGE-SECRET' in open(sys.argv[1]).read()\n"
    fork = hook_repository(tmp_path / "pre-commit-hooks", "detect-private-key", script)
    repo.branch(hooks.config(fork), {"a.txt": "AGE-SECRET\n"})
    assert hooks.failed(repo.check()) == {"it"}


def test_a_copyright_year_is_for_whoever_touches_the_file(repo, tmp_path):
    year = datetime.date.today().year
    script = (
        "import pathlib, sys\ndef main():\n    file = pathlib.Path(sys.argv[-1])\n"
        f"    file.write_text(file.read_text().replace('2001', '{year}'))\n"
    )
    entry = hook_repository(tmp_path / "licences", "insert_license", script)
    entry["hooks"][0]["args"] = ["--use-current-year"]
    repo.branch(hooks.config(entry) | {"a.txt": "(c) 2001\n\na\n"}, {"a.txt": "(c) 2001\n\nb\n"})
    assert repo.check().status == 1
    assert (repo.lintkit("fix").status, repo.read("a.txt")) == (0, f"(c) {year}\n\nb\n")


def test_the_cache_follows_a_file_that_a_flake8_plug_in_looks_at(repo):
    table = preset("flake8", 'requires = ["flake8-no-pep420"]')
    repo.write(config(table) | {"pkg/__init__.py": "", "pkg/a.py": "a = 1\n"})
    assert repo.check("--all").status == 0
    (repo.path / "pkg/__init__.py").unlink()
    assert codes(repo.check("--all")) == ["INP001"]


@pytest.mark.parametrize(
    "settings",
    [
        {"pyproject.toml": '[tool.codespell]\nignore-words = [\n"ci/one.txt",\n"ci/two.txt",\n]\n'},
        {".codespellrc": "[codespell]\nignore-words = ci/one.txt,ci/two.txt\n"},
    ],
)
def test_a_word_that_leaves_codespells_second_list_fails(repo, settings):
    lists = {"ci/one.txt": "teh\n", "ci/two.txt": "recieve\n", "a.md": "teh recieve\n"}
    repo.branch(config(preset("codespell")) | settings | lists, {"ci/two.txt": "other\n"})
    assert repo.check().places == [("a.md", 1)]


def test_editorconfig_holds_settings_of_shellcheck(repo):
    files = {"a.sh": "#!/bin/sh\necho $1\n", ".editorconfig": "[*]\nshellcheck.disable=SC2086\n"}
    repo.branch(config(preset("shellcheck")) | files, {".editorconfig": "[*]\n"})
    assert repo.check().places == [("a.sh", 2)]


@pytest.mark.parametrize(
    "table",
    [
        preset("flake8", 'args = ["--max-complexity=2"]'),
        preset("ruff", 'args = ["--select=C901", "--config=lint.mccabe.max-complexity=2"]'),
        preset("pylint", 'args = ["--disable=all", "--enable=R0912", "--max-branches=1"]'),
    ],
    ids=["flake8", "ruff", "pylint"],
)
@pytest.mark.parametrize("before, after, status", [(2, 40, 1), (40, 29, 0)])
def test_a_measure_may_fall_but_not_rise(repo, table, before, after, status):
    repo.branch(config(table) | {"a.py": branches(before)}, {"a.py": branches(after)})
    assert repo.check().status == status


@needs.programs("node")
def test_markdownlint_shows_messages_with_and_without_a_column(repo):
    keys = {"additional_dependencies": hooks.NODE_TOOLS, "files": "md"}
    repo.write(hooks.config(local("md", "markdownlint-cli2", "node", **keys)))
    repo.write({"a.md": "# A\n\n[a](#nowhere)\n\n```\na\n```\n"})
    assert codes(repo.check("--all")) == ["MD051", "MD040"]


def test_mypy_with_forced_colour_leaves_no_mark_on_later_runs(repo):
    repo.branch(config(preset("mypy")) | {"a.py": "print(old)\n"}, {"a.py": "print(old)\na = 1\n"})
    assert repo.check(env={"FORCE_COLOR": "1"}).status == 0
    repo.write({"a.py": "print(old)\nb = 1\n"})
    assert repo.check().status == 0


def test_a_traceback_in_a_doctest_is_not_ruffs_own(repo):
    old = '"""\nTraceback (most recent call last):\n"""\nprint(old)\n'
    repo.branch(config(preset("ruff")) | {"a.py": old}, {"a.py": old + "a = 1\n"})
    assert repo.check().status == 0


def test_pylint_may_fail_on_an_old_message_with_status_1(repo):
    table = preset("pylint", 'args = ["--disable=all", "--enable=I0021", "--fail-on=I0021"]')
    old = "a = 1  # pylint: disable=unused-import\n"
    repo.branch(config(table) | {"a.py": old}, {"a.py": old + "b = 1\n"})
    assert (repo.check().status, repo.check("--all").status) == (0, 1)


@pytest.mark.parametrize("text, status", [("z = 1\n", 0), (TWICE, 1)])
def test_duplicate_code_belongs_to_its_modules_and_not_to_the_last(repo, text, status):
    table = preset("pylint", 'args = ["--disable=all", "--enable=R0801"]')
    repo.branch(config(table) | {"a.py": TWICE, "b.py": TWICE})
    repo.write({"a.py": TWICE + "c = 1\n", "b.py": TWICE + "d = 1\n", "z.py": text})
    assert repo.check().status == status


@pytest.mark.parametrize("table", [preset("typos"), preset("codespell", 'args = ["-f"]')])
def test_a_misspelt_name_fails_only_the_change_that_brings_it(repo, table):
    repo.branch(config(table) | {"teh.md": "a\n"}, {"teh.md": "b\n", "recieve.md": "c\n"})
    assert repo.check().places == [("recieve.md", 1)]


@pytest.mark.parametrize("args, status", [("[]", 0), ('["--strict"]', 1)])
def test_a_warning_beside_an_old_error_fails_only_if_it_would_alone(repo, args, status):
    old = "---\na: 1 \n"
    repo.branch(config(preset("yamllint", f"args = {args}")) | {"a.yml": old})
    repo.write({"a.yml": old + "b: yes\n"})
    done = repo.check()
    assert (done.status, codes(done)) == (status, ["truthy"])


@needs.posix
def test_a_line_below_an_old_message_is_not_swallowed(repo):
    script = f'#!/bin/sh\n{shlex.quote(str(BIN / "ruff"))} check "$@"\ngrep -h oops "$@"\nexit 1\n'
    hooks.write_scripts(repo, {"lint": script})
    told = {"lintkit.toml": '[pre-commit.hooks.lint]\npreset = "ruff"\n'}
    repo.branch(told | hooks.config(local("lint", "./lint", "script", **PYTHON)))
    repo.commit({"a.py": "print(old)\n"})
    repo.write({"a.py": "print(old)\n# fine\n"})
    assert repo.check("--base=HEAD").status == 0
    repo.write({"a.py": "print(old)\n# oops\n"})
    done = repo.lintkit("check", "--base=HEAD")
    assert done.status == 1 and "# oops" in done.out


@pytest.mark.parametrize("name", ["pyflakes", "ruff"])
def test_a_column_counts_characters(repo, name):
    repo.write(config(preset(name)) | {"a.py": '\ufeffprint("漢字", new)\n'})
    assert [one["column"] for one in repo.check("--all").json["findings"]] == [13]
