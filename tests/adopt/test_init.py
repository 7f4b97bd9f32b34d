import tomllib
from importlib.metadata import version

import pytest

from tests.support.hooks import HOOK_FILE, config, failed, local

WORKFLOW = ".github/workflows/lint.yml"


def init(repo, files):
    repo.commit(files)
    done = repo.lintkit("init")
    assert done.status == 0, done
    return tomllib.loads(repo.read("lintkit.toml")), done


def left_out(done):
    return [line.strip() for line in done.err.partition("Not carried over:\n")[2].splitlines()]


def workflow(script):
    lines = "".join(f"          {line}\n" for line in script.split("\n"))
    start = "on: push\nenv: {CF: clang-format-11}\njobs:\n  a:\n    steps:\n"
    return f"{start}      - run: |\n{lines}"


def test_a_pre_commit_config_is_run_as_it_is_and_what_runs_beside_it_is_carried(repo):
    hooks = config(
        local("flake8", "flake8", types=["python"]),
        local("subject", "too long", "fail", stages=["commit-msg"]),
    )
    script = "pip install flake8==7.5.0 black==26.12.0\npre-commit run -a\nflake8\nblack --check ."
    written, done = init(repo, hooks | {WORKFLOW: workflow(script), "a.py": "", "a.cc": ""})
    assert written == {
        "base": "master",
        "pre-commit": {},
        "tools": {"black": {"version": "26.12.0"}},
    }
    assert left_out(done) == [
        "C and C++: no tool is meant for its 1 file",
    ]


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_makefile_and_setup_py_give_presets_that_work_and_other_steps_are_named(repo, saved):
    makefile = """check_dirs := src tests

quality:
\t@ruff check $(check_dirs) --output-format github --select F821 --exclude src/gen
\truff format --check $(check_dirs)
\tpython utils/sort_mappings.py --check_only
\tmypy src

test:
\tpython utils/download.py
\tpyright
"""
    files = {
        "Makefile": saved(makefile),
        "setup.py": '_deps = ["ruff==0.17.8", "mypy"]\n',
        "src/a.py": "import os\n\nx=missing\n",
        "src/gen/b.py": "x = missing\n",
        "utils/sort_mappings.py": "x=missing\n",
        "utils/download.py": "",
        "tests/t.py": "",
        "tox.ini": "[testenv]\ncommands = pylint src\n",
    }
    written, done = init(repo, files)
    assert written["tools"]["ruff"]["args"] == ["--select", "F821", "--exclude", "src/gen"]
    assert [line.partition(":")[0] for line in left_out(done)] == [
        "Makefile",
        "tox.ini",
        "mypy",
        "pyright",
    ]
    assert "sort_mappings.py" in done.err and "pyright" in done.err
    checked = repo.check("--all")
    assert failed(checked) == {"ruff", "ruff-format"} and set(checked.places) == {("src/a.py", 3)}


def test_a_lock_file_gives_the_version_of_a_tool_that_is_run(repo):
    lock = "".join(
        f'[[package]]\nname = "{name}"\nversion = "1.2.3"\n' for name in ("ruff", "black")
    )
    written, _ = init(repo, {WORKFLOW: workflow("uv run ruff check"), "uv.lock": lock})
    assert written["tools"]["ruff"] == {"version-from": "uv.lock"}
    assert "black" not in written["tools"]


def test_a_tool_that_is_pinned_only_because_another_needs_it_gets_no_table(repo):
    written, _ = init(repo, {"requirements.txt": "flake8==7.5.0\npyflakes==3.4.0\nnumpy==2.0.0\n"})
    assert [name for name, table in written["tools"].items() if "version" in table] == ["flake8"]


LINTRUNNER = {
    ".lintrunner.toml": "".join(
        f"[[linter]]\ncode = '{code}'\ncommand = ['python', '-m', 'lintrunner_adapters']\n"
        for code in ("RUFF", "RUFF-FORMAT")
    ),
    "requirements-lintrunner.txt": "ruff==0.17.8\n",
    "tox.ini": "[testenv]\ncommands = flake8\n",
    "a.py": "",
}


def test_the_linters_of_lintrunner_lead_what_was_not_carried_over(repo):
    _, done = init(repo, LINTRUNNER)
    assert [line.split(". ")[0] for line in left_out(done)[:2]] == [
        ".lintrunner.toml: the linter RUFF",
        ".lintrunner.toml: the linter RUFF-FORMAT",
    ]


def test_a_language_that_nothing_covers_is_named(repo):
    _, done = init(repo, {".clang-format": "", "requirements.txt": "codespell==2.4.3", "a.py": ""})
    assert "Python: no tool is meant for its 1 file" in left_out(done)


def test_a_workflow_gives_versions_and_paths(repo):
    script = """pip install yapf==0.30.0
sudo apt install -y "${CF}"
echo "run yapf -i other/"
find . -name '*.cpp' -o -name '*.h' | xargs "${CF}" -i -style=file
yapf -i -r *.py test/ \\
  tools -e 'tools/gen/*'"""
    written, done = init(repo, {WORKFLOW: workflow(script)})
    assert written["tools"] == {
        "yapf": {
            "version": "0.30.0",
            "include": ["/*.py", "/test/**/*.py", "/tools/**/*.py"],
            "exclude": ["/tools/gen/"],
        },
        "clang-format": {"version": "11", "include": ["*.cpp", "*.h"]},
    }
    assert done.err == ""


@pytest.mark.parametrize(
    "command",
    [
        "find src -type f \\( -name '*.cc' \\) -not -path 'src/gen/*' -exec $CF -i {} +",
        "find src -path src/gen/'*' -prune -o -name '*.cc' -print0 | xargs -0 -n 9 $CF -n 2>&1",
        "$CF --dry-run -Werror $(git ls-files 'src/*.cc' ':!src/gen/*')",
    ],
)
def test_each_way_to_list_files_is_read_also_in_a_script_that_a_workflow_runs(repo, command):
    written, _ = init(repo, {WORKFLOW: workflow("bash ci/lint.sh"), "ci/lint.sh": command})
    assert written["tools"]["clang-format"] == {
        "version": "11",
        "include": ["/src/**/*.cc"],
        "exclude": ["/src/gen/"],
    }
    assert "# From ci/lint.sh." in repo.read("lintkit.toml")


@pytest.mark.parametrize(
    "command", ["find -name '*.h' -name '*.c' | xargs $CF", "$CF $FILES", "ls|sort|xargs $CF"]
)
def test_a_list_of_files_that_is_not_understood_is_named(repo, command):
    written, done = init(repo, {WORKFLOW: workflow(command)})
    assert written["tools"]["clang-format"] == {"version": "11"}
    assert "the files that this gives to clang-format" in done.err


def test_requirements_give_versions_and_a_disagreement_is_named(repo):
    files = {
        WORKFLOW: workflow("$CF -i a.cc\npip install yapf==0.31.0"),
        "requirements-dev.txt": "# clang-format==9.0.0\nclang-format==11.1.0\nyapf == 0.40.2\n",
    }
    written, done = init(repo, files)
    assert [tool["version"] for tool in written["tools"].values()] == ["11.1.0", "0.31.0"]
    assert "requirements-dev.txt: yapf has another version here: 0.40.2" in done.err


def test_with_nothing_to_go_by_it_pins_what_is_installed(repo):
    written, _ = init(repo, {"a.py": "a = 1\n"})
    for name in ("yapf", "clang-format"):
        assert written["tools"][name] == {"version": version(name)}
    assert repo.lintkit("check", "--all").status == 0


def test_a_formatter_that_the_project_does_not_use_is_turned_off(repo):
    written, _ = init(repo, {".style.yapf": "[style]\n", "a.cc": ""})
    assert written["tools"]["clang-format"] == {"enabled": False}
    repo.git("rm", ".style.yapf")
    (repo.path / "lintkit.toml").unlink()
    written, _ = init(repo, {"pyproject.toml": "[tool.black]\n"})
    assert written["tools"]["yapf"] == {"enabled": False}


@pytest.mark.parametrize(
    "files", [{"lintkit.toml": "broken"}, {"pyproject.toml": "[tool.lintkit]"}]
)
def test_a_config_is_never_overwritten(repo, files):
    repo.write(files)
    before = repo.contents()
    assert "never overwrites" in repo.lintkit("init").err
    assert "[tools.yapf]" in repo.lintkit("init", "--dry-run").out
    assert repo.contents() == before


@pytest.mark.parametrize("text", ["repos: [", "repos: 3", "- a", "exclude: '('", b"\xff\xfe"])
def test_a_broken_pre_commit_config_is_an_error_that_names_it(repo, text):
    repo.write({HOOK_FILE: text})
    done = repo.lintkit("init")
    assert done.status == 2 and HOOK_FILE in done.err
    assert not (repo.path / "lintkit.toml").exists()


def test_a_broken_workflow_is_named_and_passed_over(repo):
    assert WORKFLOW in init(repo, {WORKFLOW: "jobs: ["})[1].err


def makefile(*commands):
    return {"Makefile": "lint:\n" + "".join(f"\t{command}\n" for command in commands)}


@pytest.mark.parametrize("option", ["", "--config setup.cfg"])
def test_a_tool_that_ran_in_a_folder_keeps_its_settings_and_exclusions(repo, option):
    files = makefile("pip install flake8==7.5.0", f"cd python && flake8 {option} .")
    files["python/setup.cfg"] = "[flake8]\nmax-line-length = 9\nexclude = gen, old/x  # theirs\n"
    sources = "python/a.py", "python/gen/a.py", "python/old/x/a.py", "a.py"
    init(repo, files | dict.fromkeys(sources, "long_name = 1\n"))
    assert repo.check("--all").places == [("python/a.py", 1)]


def test_blacks_exclusion_is_carried_and_mypys_is_named(repo):
    files = makefile("pip install black==26.12.0 mypy==2.5.0", "black --check .", "mypy -p lib")
    files["pyproject.toml"] = "[tool.black]\nextend-exclude = 'gen/.*$'\n[tool.mypy]\nexclude = 'x'"
    written, done = init(repo, files | {"lib/a.py": "a=1\n", "gen/b.py": "b=1\n"})
    assert repo.check("--all", "--only=black").places == [("lib/a.py", 1)]
    assert written["tools"]["mypy"] == {
        "version": "2.5.0",
        "include": ["/lib/**/*.py", "/lib/**/*.pyi"],
    }
    assert [line for line in left_out(done) if "what mypy leaves out" in line]


def test_short_options_are_read_as_their_tool_reads_them(repo):
    files = makefile(
        "pip install isort~=5.13.2 codespell~=2.4", "isort -c -p lib .", "codespell -w"
    )
    tools = init(repo, files | {"lib/a.py": ""})[0]["tools"]
    assert tools["isort"] == {"version": "5.13", "args": ["-p", "lib"]}
    assert tools["codespell"] == {"version": "2"}


def test_a_subcommand_is_no_argument_and_a_shared_package_brings_no_tool(repo):
    files = makefile("pip install ty==1.5.0 pyflakes==4.1.0 cmakelang==0.6.13", "ty check")
    tools = init(repo, files | {"a.py": ""})[0]["tools"]
    assert tools["ty"] == {"version": "1.5.0"}
    assert tools.keys().isdisjoint({"pyflakes", "cmake-lint"})


def test_tools_without_a_version_and_unknown_steps_bring_in_no_other_formatter(repo):
    files = makefile("ruff format --check .", "doc-builder style docs", "echo format")
    written, done = init(repo, files | {"a.py": "", "a.cc": ""})
    assert written["tools"] == {"yapf": {"enabled": False}, "clang-format": {"enabled": False}}
    assert [line for line in left_out(done) if "the step" in line] == [
        "Makefile: the step `doc-builder style docs`"
    ]
