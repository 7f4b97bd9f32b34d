import tomllib
from importlib.metadata import version

import pytest

PRE_COMMIT = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/lint.yml"
STOCK_HOOKS = r"""
exclude: ^third_party/
repos:
  - repo: https://github.com/pre-commit/mirrors-yapf.git
    rev: v0.32.0
    hooks:
      - id: yapf
        args: [-i, --style, "{based_on_style: google}"]
        exclude: _pb2\.py$
  - repo: https://github.com/pre-commit/mirrors-clang-format
    rev: 0123456789abcdef0123456789abcdef01234567  # frozen: v14.0.6
    hooks:
      - id: clang-format
        files: ^src/.*\.(cc|proto)$
        exclude: ^(?!src/ours)
  - repo: https://github.com/pre-commit/pre-commit-hooks
    rev: v5.0.0
    hooks: [{id: check-yaml}]
"""


def init(repo, files):
    repo.commit(files)
    done = repo.lintkit("init")
    assert done.status == 0, done
    return tomllib.loads(repo.read("lintkit.toml")), done


def workflow(script):
    lines = "".join(f"          {line}\n" for line in script.split("\n"))
    start = "on: push\nenv: {CF: clang-format-11}\njobs:\n  a:\n    steps:\n"
    return f"{start}      - run: |\n{lines}"


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_stock_hooks_keep_their_versions_styles_and_paths(repo, saved):
    config, done = init(repo, {PRE_COMMIT: saved(STOCK_HOOKS), "src/a.proto": "", "a.py": ""})
    assert config == {
        "base": "master",
        "exclude": ["/third_party/"],
        "tools": {
            "yapf": {
                "version": "0.32.0", "style": "{based_on_style: google}", "exclude": ["*_pb2.py"]
            },
            "clang-format": {"version": "14.0.6", "include": ["/src/**/*.cc", "/src/**/*.proto"]},
        },
    }  # yapf: disable
    assert f"# From {PRE_COMMIT}." in repo.read("lintkit.toml")
    assert "no glob: ^(?!src/ours)" in done.err and "check-yaml" in done.err


def test_files_that_a_hook_takes_beyond_lintkits_default_stay_covered(repo):
    hooks = """
repos:
  - {repo: "https://github.com/google/yapf", rev: v0.43.0, hooks: [{id: yapf}]}
  - repo: https://github.com/pre-commit/mirrors-clang-format
    rev: v19.1.1
    hooks: [{id: clang-format, types_or: [c++]}]
"""
    repo.write({"bin/tool": "#!/usr/bin/env python3\n"})
    (repo.path / "bin/tool").chmod(0o755)
    tools = init(repo, {PRE_COMMIT: hooks, "a.inl": "", "a.json": ""})[0]["tools"]
    assert tools["yapf"]["include"] == ["*.py", "/bin/tool"]
    assert tools["clang-format"]["include"] == ["*.cc", "*.cpp", "*.h", "*.hpp", "*.inl"]


def test_a_local_hook_is_read_by_its_command(repo):
    hooks = r"""
repos:
  - repo: local
    hooks:
      - id: format
        entry: clang-format -i -style=google
        files: \.(cc|proto)$
        additional_dependencies: [clang-format==13.0.1]
"""
    assert init(repo, {PRE_COMMIT: hooks})[0]["tools"]["clang-format"] == {
        "version": "13.0.1", "style": "google", "include": ["*.cc", "*.proto"]
    }  # yapf: disable


def test_a_workflow_gives_versions_and_paths(repo):
    script = """pip install yapf==0.30.0
sudo apt install -y "${CF}"
echo "run yapf -i other/"
find . -name '*.cpp' -o -name '*.h' | xargs "${CF}" -i -style=file
yapf -i -r *.py test/ \\
  tools -e 'tools/gen/*'"""
    config, done = init(repo, {WORKFLOW: workflow(script)})
    assert config["tools"] == {
        "yapf": {
            "version": "0.30.0",
            "include": ["/*.py", "/test/**/*.py", "/tools/**/*.py"],
            "exclude": ["/tools/gen/"],
        },
        "clang-format": {"version": "11", "include": ["*.cpp", "*.h"]},
    }  # yapf: disable
    assert done.err == ""


@pytest.mark.parametrize(
    "command", [
        "find src -type f \\( -name '*.cc' \\) -not -path 'src/gen/*' -exec $CF -i {} +",
        "find src -path src/gen/'*' -prune -o -name '*.cc' -print0 | xargs -0 -n 9 $CF -n 2>&1",
        "$CF --dry-run -Werror $(git ls-files 'src/*.cc' ':!src/gen/*')",
    ]
)
def test_each_way_to_list_files_is_read_also_in_a_script_that_a_workflow_runs(repo, command):
    config, _ = init(repo, {WORKFLOW: workflow("bash ci/lint.sh"), "ci/lint.sh": command})
    assert config["tools"]["clang-format"] == {
        "version": "11", "include": ["/src/**/*.cc"], "exclude": ["/src/gen/"]
    }  # yapf: disable
    assert "# From ci/lint.sh." in repo.read("lintkit.toml")


@pytest.mark.parametrize(
    "command", ["find -name '*.h' -name '*.c' | xargs $CF", "$CF $FILES", "ls|sort|xargs $CF"]
)
def test_a_list_of_files_that_is_not_understood_is_named(repo, command):
    config, done = init(repo, {WORKFLOW: workflow(command)})
    assert config["tools"]["clang-format"] == {"version": "11"}
    assert "the files that this gives to clang-format" in done.err


def test_requirements_give_versions_and_a_disagreement_is_named(repo):
    files = {
        WORKFLOW: workflow("$CF -i a.cc\npip install yapf==0.31.0"),
        "requirements-dev.txt": "# clang-format==9.0.0\nclang-format==11.1.0\nyapf == 0.40.2\n",
    }
    config, done = init(repo, files)
    assert [tool["version"] for tool in config["tools"].values()] == ["11.1.0", "0.31.0"]
    assert "requirements-dev.txt: yapf has another version here: 0.40.2" in done.err


def test_with_nothing_to_go_by_it_pins_what_is_installed(repo):
    config, _ = init(repo, {"a.py": "a = 1\n"})
    for name in ("yapf", "clang-format"):
        assert config["tools"][name] == {"version": version(name)}
    assert repo.lintkit("check", "--all").status == 0


def test_a_formatter_that_the_project_does_not_use_is_turned_off(repo):
    config, _ = init(repo, {".style.yapf": "[style]\n", "a.cc": ""})
    assert config["tools"]["clang-format"] == {"enabled": False}
    repo.git("rm", ".style.yapf")
    (repo.path / "lintkit.toml").unlink()
    config, _ = init(repo, {"pyproject.toml": "[tool.black]\n"})
    assert config["tools"]["yapf"] == {"enabled": False}


@pytest.mark.parametrize(
    "files", [{
        "lintkit.toml": "broken"
    }, {
        "pyproject.toml": "[tool.lintkit]"
    }]
)
def test_a_config_is_never_overwritten(repo, files):
    repo.write(files)
    before = repo.contents()
    assert "never overwrites" in repo.lintkit("init").err
    assert "[tools.yapf]" in repo.lintkit("init", "--dry-run").out
    assert repo.contents() == before


@pytest.mark.parametrize("text", ["repos: [", "repos: 3", "- a", "exclude: '('", b"\xff\xfe"])
def test_a_broken_pre_commit_config_is_an_error_that_names_it(repo, text):
    repo.write({PRE_COMMIT: text})
    done = repo.lintkit("init")
    assert done.status == 2 and PRE_COMMIT in done.err
    assert not (repo.path / "lintkit.toml").exists()


def test_a_broken_workflow_is_named_and_passed_over(repo):
    assert WORKFLOW in init(repo, {WORKFLOW: "jobs: ["})[1].err


def test_other_tools_are_carried_over_with_their_arguments_and_work(repo):
    hooks = """
repos:
  - {repo: "https://github.com/psf/black", rev: 26.12.0, hooks: [{id: black, args: [-S, --check]}]}
  - repo: https://github.com/PyCQA/isort
    rev: 9.0.2
    hooks: [{id: isort, args: [--profile, black]}]
  - repo: https://github.com/PyCQA/flake8
    rev: 7.5.0
    hooks: [{id: flake8, args: [--select=F401]}]
  - repo: https://github.com/astral-sh/ruff-pre-commit
    rev: v0.17.8
    hooks:
      - {id: ruff-check, args: [--fix, --output-format, github, --select, F821]}
      - {id: ruff-format, files: ^new/}
  - repo: https://github.com/cpplint/cpplint
    rev: 2.0.2
    hooks: [{id: cpplint, args: ["--filter=-legal"]}]
"""
    files = {
        "a.py": "import sys\nimport os\n\nprint(os, 'kept', missing)\nx=1\n",
        "new/b.py": "b = 'b'\n",
        "c.cc": "int c; \n",
    }
    config, done = init(repo, {PRE_COMMIT: hooks} | files)
    assert config["tools"]["yapf"] == {"enabled": False} and "--fix of ruff-check" in done.err
    report = repo.check("--all").json
    assert report["errors"] == []
    assert sorted((finding["check"], finding["path"]) for finding in report["findings"]) == [
        ("black", "a.py"), ("cpplint", "c.cc"), ("flake8", "a.py"), ("isort", "a.py"),
        ("ruff", "a.py"), ("ruff-format", "new/b.py")
    ]  # yapf: disable
