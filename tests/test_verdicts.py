"""What is forgiven and what is not, in cases where a guess would give the wrong verdict."""

import glob
import os
import subprocess
import sys
import time

import pytest

from tests.support import needs, tools
from tests.support.hooks import config, failed, local, real, write_scripts
from tests.support.repo import LINTKIT

pytestmark = needs.posix

PYTHON, TEXT_FILES = {"types": ["python"]}, {"files": r"\.txt$"}
FIND = """sh -c '! grep -Hn "$0" "$@"'"""
FILLER = "".join(f"line {number} of the text\n" for number in range(8))
WRONG_TYPE = 'number: int = "one"\n'


def house_rules(**keys):
    """Gives a hook that lintkit knows nothing of."""
    return local("house-rules", f"{FIND} bad", **TEXT_FILES, **keys)


def pygrep(name="no-bad", pattern="bad", **keys):
    return local(name, pattern, "pygrep", **TEXT_FILES | keys)


def mypy(entry="mypy", name="mypy", **keys):
    requires = [f"mypy=={tools.VERSIONS['mypy']}"]
    return local(name, entry, "python", additional_dependencies=requires, **PYTHON, **keys)


def settings(text, name="house-rules"):
    return {"lintkit.toml": f"[pre-commit.hooks.{name}]\n{text}\n"}


def commit_of(repo, base, change):
    """Judges `change` as it is about to be committed on `base`."""
    repo.branch(base)
    repo.stage(change)
    return repo.check("--staged")


def shown(done):
    return "\n".join(one["message"] for one in done.json["findings"] + done.json["errors"])


# A failure that is not understood is never forgiven.


@needs.programs("go")
def test_a_hook_that_cannot_load_its_modules_on_either_side_fails(repo):
    source = 'package main\n\nimport "example.invalid/gone"\n\nfunc main() { gone.Run() }\n'
    base = config(local("go-vet", "go vet ./...", types=["go"], pass_filenames=False))
    base |= {"go.mod": "module example.invalid/app\n\ngo 1.18\n", "main.go": source}
    done = commit_of(repo, base, {"main.go": f'{source}\nvar count int = "one"\n'})
    assert done.status != 0 and "example.invalid/gone" in shown(done)


def test_an_old_misplaced_docstring_does_not_hide_a_new_one(repo):
    old = 'x = 1\n"""Old."""\ny = 2\n'
    base = config(real("check-docstring-first", **PYTHON)) | {"a.py": old}
    done = commit_of(repo, base, {"a.py": f'{old}"""New."""\n'})
    assert failed(done) == {"check-docstring-first"}


def test_an_old_problem_that_stops_a_script_does_not_hide_its_second_linter(repo):
    find = 'if grep -Hn {} "$@"; then false; fi\n'
    write_scripts(repo, {"lint": f"#!/bin/sh\nset -e\n{find.format('bad')}{find.format('worse')}"})
    base = config(local("lint", "lint", "script", **TEXT_FILES)) | {"a.txt": "bad\n"}
    assert failed(commit_of(repo, base, {"a.txt": "bad\nworse\n"})) == {"lint"}


def test_an_unknown_hook_fails_for_an_old_message(repo):
    done = commit_of(repo, config(house_rules()) | {"a.txt": "bad\n"}, {"a.txt": "bad\ngood\n"})
    assert failed(done) == {"house-rules"}


def test_the_report_says_how_to_forgive_an_unknown_hooks_old_messages(repo):
    repo.branch(config(house_rules()) | {"a.txt": "bad\n"}, {"a.txt": "bad\ngood\n"})
    assert '[pre-commit.hooks.house-rules]old-problems="pass"' in "".join(
        repo.lintkit("check").all.split()
    )


def test_an_unknown_hooks_old_edits_pass(repo):
    base = config(local("shout", "sed -i.log s/hush/HUSH/", **TEXT_FILES))
    base |= {".gitignore": "*.log\n", "a.txt": f"hush\n{FILLER}"}
    assert commit_of(repo, base, {"a.txt": f"hush\n{FILLER}good\n"}).status == 0


def test_a_script_that_is_given_a_tools_name_does_not_get_its_preset(repo):
    script = "import sys\nprint('a.py:1:1: E999 bad')\nsys.exit(1)\n"
    base = config(local("run", f"{sys.executable} -S ci/run.py -m flake8", **PYTHON))
    done = commit_of(repo, base | {"ci/run.py": script, "a.py": "x\n"}, {"a.py": "x\ny\n"})
    assert failed(done) == {"run"}


# What a hook writes, and when it runs.


def test_a_formatters_write_to_a_file_that_its_hook_does_not_take_fails(repo):
    base = config(real("ruff-format", "ruff format .", pass_filenames=False, **PYTHON))
    base |= {"a.py": "x = 1\n", "b.pyi": "y: int\n"}
    done = commit_of(repo, base, {"a.py": "x = 2\n", "b.pyi": "y:int\n"})
    assert (done.status, done.places) == (1, [("b.pyi", 1)])


def test_a_hook_that_names_no_files_is_skipped_by_a_commit_that_only_deletes(repo):
    repo.branch(config(local("no", "false", pass_filenames=False)) | {"a.txt": "a\n"})
    repo.git("rm", "a.txt")
    assert repo.check("--staged").status == 0


# Whose history a file has.


def test_a_deleted_file_is_the_history_of_only_one_of_its_copies(repo):
    text = f"bad\n{FILLER}"
    repo.branch(config(pygrep()) | {"a.txt": text})
    repo.git("mv", "a.txt", "c.txt")
    repo.stage({"b.txt": text})
    assert repo.check("--staged").places in ([("b.txt", 1)], [("c.txt", 1)])


def test_a_file_that_is_renamed_into_a_tools_paths_is_new_to_it(repo):
    repo.branch(config(pygrep(files="^src/")) | {"a.txt": f"bad\n{FILLER}", "src/b.txt": ""})
    repo.git("mv", "a.txt", "src")
    assert repo.check("--staged").places == [("src/a.txt", 1)]


def test_a_hook_that_gets_a_new_id_and_tighter_arguments_at_once_judges_its_files(repo):
    def ruff(name, codes):
        return config(real(name, "ruff check", args=[f"--select={codes}"], **PYTHON))

    base = ruff("ruff", "F401") | {"a.py": "import os\nprint(1)\n"}
    repo.branch(base, ruff("ruff-check", "F401,T201"))
    assert repo.check().places == [("a.py", 2)]


def test_a_linter_that_reads_across_its_files_is_never_run_without_one(repo):
    script = """\
import sys
lines = [(path, *row) for path in sys.argv[1:] for row in enumerate(open(path), 1)]
known = {text.split()[1] for _, _, text in lines if text.startswith("define")}
wrong = [row for row in lines if row[2].startswith("use") and row[2].split()[1] not in known]
for path, number, text in wrong:
    print(f"{path}:{number}: cannot {text.strip()}")
sys.exit(bool(wrong))
"""
    old = "use nothing\ndefine one\n"
    base = tools.config(tools.script()) | {"ci/mine.py": script, "a.txt": old, "b.txt": "text\n"}
    done = commit_of(repo, base, {"a.txt": f"{old}define two\n", "b.txt": "text\nuse one\n"})
    assert done.status == 0, done


# The keys of [pre-commit.hooks.ID].


@pytest.mark.parametrize(
    "keys",
    ['old-problems = "pass"', r"pattern = '(?P<path>.+?):(?P<line>\d+):(?P<message>.*)'"],
    ids=["old-problems", "pattern"],
)
def test_a_hook_that_is_explained_fails_only_for_new_messages(repo, keys):
    base = config(house_rules()) | settings(keys) | {"a.txt": "bad\ngood\n"}
    assert commit_of(repo, base, {"a.txt": "bad\ngood\nbetter\n"}).status == 0
    repo.stage({"a.txt": "bad\ngood\nbad again\n"})
    done = repo.check("--staged")
    assert (done.status, done.places) == (1, [("a.txt", 3)])


def test_an_old_message_does_not_excuse_a_line_that_the_base_did_not_print(repo):
    entry = """sh -c 'grep -h worse "$@"; ! grep -Hn bad "$@"' --"""
    base = config(local("house-rules", entry, **TEXT_FILES)) | settings('old-problems = "pass"')
    done = commit_of(repo, base | {"a.txt": "bad\n"}, {"a.txt": "bad\nworse\n"})
    assert done.status == 1 and "worse" in shown(done)


@pytest.mark.parametrize(
    "hook",
    [pygrep("house-rules"), local("house-rules", "sed -i.log s/bad/good/", **TEXT_FILES)],
    ids=["message", "edit"],
)
def test_old_problems_can_be_made_to_fail(repo, hook):
    base = config(hook) | settings('old-problems = "fail"') | {".gitignore": "*.log\n"}
    done = commit_of(repo, base | {"a.txt": f"bad\n{FILLER}"}, {"a.txt": f"bad\n{FILLER}more\n"})
    assert (done.status, done.places) == (1, [("a.txt", 1)])


def test_a_hooks_table_is_found_by_its_alias_and_can_make_it_warn(repo):
    base = config(house_rules(alias="house")) | settings('level = "warning"', "house")
    done = commit_of(repo, base, {"a.txt": "bad\n"})
    assert done.status == 0 and {one["level"] for one in done.json["findings"]} == {"warning"}


def test_a_status_outside_a_hooks_exit_codes_is_not_judged(repo):
    base = config(house_rules()) | settings("exit-codes = [3]")
    assert commit_of(repo, base, {"a.txt": "bad\n"}).status == 2


def test_a_hook_has_its_own_timeout(repo):
    base = config(local("slow", "sh -c 'sleep 60'", **TEXT_FILES)) | settings("timeout = 1", "slow")
    assert commit_of(repo, base, {"a.txt": "a\n"}).status == 2


def test_a_hook_gets_the_ignored_paths_that_its_table_reads(repo):
    base = config(local("house-rules", "grep -qf build/words", **TEXT_FILES))
    base |= settings('reads = ["build/"]') | {".gitignore": "build/\n", "build/words": "good\n"}
    assert commit_of(repo, base, {"a.txt": "good\n"}).status == 0


IN_BACKEND = config(mypy("bash -c 'cd backend && mypy .'", "typecheck", pass_filenames=False))


def test_a_script_with_a_preset_and_a_folder_has_only_its_new_message_there(repo):
    base = IN_BACKEND | settings('preset = "mypy"\nfolder = "backend"', "typecheck")
    base |= {"backend/app.py": WRONG_TYPE, "app.py": FILLER}
    done = commit_of(repo, base, {"backend/app.py": f"{WRONG_TYPE}text: str = 1\n"})
    assert (done.status, done.places) == (1, [("backend/app.py", 2)])


def test_without_them_no_message_is_put_on_a_root_file_of_the_same_name(repo):
    base = IN_BACKEND | {"backend/app.py": "", "app.py": FILLER}
    done = commit_of(repo, base, {"backend/app.py": WRONG_TYPE})
    assert done.status == 1 and "app.py" not in [path for path, _ in done.places]


# Tighter settings.


def tightened(repo, top, change=None):
    """Has ruff object to `print`, which the base uses."""
    base = {"lintkit.toml": f"{top}\n[pre-commit]\n", "a.py": "print(1)\n"}
    base |= config(real("ruff", "ruff check", **PYTHON)) | {"ruff.toml": 'lint.select = ["F"]\n'}
    repo.branch(base, {"ruff.toml": 'lint.select = ["F", "T201"]\n'} | (change or {}))
    return repo.check()


def levels(done):
    return [(one["line"], one["level"]) for one in done.json["findings"]]


def test_tighter_settings_fail_on_untouched_lines_and_the_report_names_the_key(repo):
    assert levels(tightened(repo, "")) == [(1, "error")]
    assert "tightening" in repo.lintkit("check").all


def test_tightening_can_warn_of_untouched_lines(repo):
    done = tightened(repo, 'tightening = "warn"')
    assert (done.status, levels(done)) == (0, [(1, "warning")])


def test_a_new_line_fails_though_tightening_only_warns(repo):
    done = tightened(repo, 'tightening = "warn"', {"a.py": "print(1)\nprint(2)\n"})
    assert levels(done) == [(1, "warning"), (2, "error")]


def test_edits_fail_though_tightening_only_warns(repo):
    base = {"lintkit.toml": 'tightening = "warn"\n[pre-commit]\n', "a.py": 'x = "a"\n'}
    base |= config(real("ruff-format", "ruff format", **PYTHON))
    repo.branch(base, {"ruff.toml": 'format.quote-style = "single"\n'})
    assert levels(repo.check()) == [(1, "error")]


# A mypy hook.


def test_mypy_gets_the_staged_files_at_a_commit_and_every_file_against_a_base(repo):
    base = config(mypy()) | {"lib.py": "x = 1\n", "app.py": "import lib\ny: int = lib.x\n"}
    assert commit_of(repo, base, {"lib.py": "x = ''\n"}).status == 0
    assert repo.check().places == [("app.py", 2)]


def test_two_old_modules_of_one_name_do_not_stop_mypy_on_another_file(repo):
    base = config(mypy()) | {"one/train.py": "", "two/train.py": "", "app.py": ""}
    assert commit_of(repo, base, {"app.py": "x = 1\n"}).status == 0
    assert repo.check().status == 0


def test_adding_the_second_module_of_a_name_does_not_pass_against_a_base(repo):
    repo.branch(config(mypy()) | {"one/train.py": ""}, {"two/train.py": "x = 1\n"})
    done = repo.check()
    assert done.status != 0 and "Duplicate module" in shown(done)


# Waste.


def test_a_formatter_is_never_called_twice_on_the_same_bytes(repo, tmp_path):
    log = tmp_path / "calls"
    script = f"""\
import sys
text = sys.stdin.read()
print(repr(text), file=open({str(log)!r}, "a"))
print(text.replace("hush", "HUSH"), end="")
"""
    base = tools.config(tools.script(kind="format", words=())) | {"ci/mine.py": script}
    done = commit_of(repo, base | {"a.txt": f"hush\n{FILLER}"}, {"a.txt": f"hush\n{FILLER}hush\n"})
    calls = log.read_text().splitlines()
    assert done.status == 1 and len(calls) == len(set(calls))


@needs.linux
def test_one_job_means_one_yapf_worker_even_for_a_long_new_file(repo, tmp_path):
    functions = [f"def f{n}(a, b):\n    return [a, b, {n}]\n" for n in range(1500)]
    repo.branch({"README": ""}, {"a.py": "\n\n".join(functions), "../tmp/.keep": ""})
    env = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    workers = set()
    with subprocess.Popen([LINTKIT, "check", "--jobs=1"], cwd=repo.path, env=env) as run:
        while run.poll() is None:
            # Each worker keeps what it formats in a file that is named after its process.
            workers.update(glob.glob("**/source-*.py", root_dir=tmp_path / "tmp", recursive=True))
            time.sleep(0.02)
    assert (run.returncode, len(workers)) == (0, 1)
