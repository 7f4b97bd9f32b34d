"""Tools that crash, stop early or reach past their files never give a false pass or lose work."""

import os
import sys

import pytest

from tests.support import needs, tools
from tests.support.hooks import config, failed, forgiving, local, real, write_scripts
from tests.support.repo import LINTKIT

GREP = '! grep -Hn BAD "$@"\n'
FORGIVING = forgiving("mine")


def shell(text, **keys):
    return config(local("mine", "sh mine.sh", **{"files": r"\.txt$"} | keys)) | {"mine.sh": text}


@pytest.mark.parametrize(
    "script, status",
    [
        ("printf half > $1; echo 'Traceback (most recent call last):'; exit 1", 1),
        ("test -s $1 || exit 0; : > $1; exit 3", 2),
    ],
)
def test_what_a_crash_leaves_behind_is_never_written(repo, script, status):
    repo.branch(shell(script) | {"a.txt": "old\n"}, {"a.txt": "old\nwork\n"})
    assert repo.run(LINTKIT, "fix").status == status and repo.read("a.txt") == "old\nwork\n"


def test_a_fixer_may_end_with_any_status_after_its_edits(repo):
    repo.branch(shell("grep -q BAD $1 || exit 0; echo good > $1; exit 3"), {"a.txt": "BAD\n"})
    assert repo.lintkit("fix").status == 0 and repo.read("a.txt") == "good\n"


def test_warnings_of_a_base_that_passes_excuse_no_failure(repo):
    files = shell(
        "grep -Hn TODO a.txt; test -f LICENSE", files="", always_run=True, pass_filenames=False
    )
    repo.branch(files | FORGIVING | {"a.txt": "TODO\n", "LICENSE": ""})
    repo.git("rm", "LICENSE")
    [finding] = repo.check().json["findings"]
    assert "passes on the base" in finding["message"] and finding["level"] == "error"


def test_a_stamp_that_a_tool_leaves_is_gone_in_the_next_run(repo):
    script = f"test build/ok -nt $1 && exit 0\n{GREP.strip()} && mkdir -p build && touch build/ok"
    repo.branch(shell(script) | {".gitignore": "build/\n"}, {"a.txt": "fine\n"})
    assert repo.check().status == 0
    repo.write({"a.txt": "BAD\n"})
    assert repo.check().places == [("a.txt", 1)]


def test_a_script_that_reads_the_working_files_has_no_old_messages(repo):
    repo.branch(
        shell(f"! grep -Hn BAD {repo.path}/a.txt") | FORGIVING | {"a.txt": "a\n"},
        {"a.txt": "a\nBAD\n"},
    )
    assert "by their full names" in repo.check().json["findings"][0]["message"]


@pytest.mark.parametrize("entry", ["mend", "sh -c mend"])
def test_a_script_of_the_repository_that_is_on_path_runs_from_the_checkout(repo, entry):
    write_scripts(repo, {"bin/mend": '#!/bin/sh\ncd "$(dirname "$0")/.." && echo good > a.txt\n'})
    repo.branch(config(local("mend", entry, files="txt$")), {"a.txt": "BAD\n"})
    done = repo.check(env={"PATH": f"{repo.path}/bin{os.pathsep}{os.environ['PATH']}"})
    assert done.places == [("a.txt", 1)] and repo.read("a.txt") == "BAD\n"


@pytest.mark.parametrize("is_editable", [True, False])
def test_a_wrapper_that_lets_an_editable_install_through_has_no_old_messages(
    repo, tmp_path, is_editable
):
    assert repo.run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv").status == 0
    (tmp_path / "venv/pyvenv.cfg").unlink()  # so it is like conda's, which gets no overlay
    [site] = tmp_path.glob("venv/lib/*/site-packages")
    (site / "own.pth").write_text(f"{repo.path}/src\n" * is_editable)
    script = """PYTHONPATH=tools python -c 'exit("a.txt:1: old")'"""
    repo.branch(shell(script) | FORGIVING | {"a.txt": "a\n"}, {"a.txt": "a\nb\n"})
    done = repo.check(env={"PATH": f"{tmp_path}/venv/bin{os.pathsep}{os.defpath}"})
    assert done.status == is_editable


def test_only_the_tool_that_names_an_ignored_folder_can_reach_it(repo):
    hooks = (
        local("words", "do not commit build/ files", "fail", files="nothing"),
        local("reader", "sh -c 'test -f build/notes'"),
        local("cleaner", "sh clean.sh build"),
    )
    repo.branch(config(*hooks) | {".gitignore": "build/\n", "clean.sh": "rm -f $1/*\n"})
    repo.stage({"a.txt": ""})
    repo.write({"build/notes": "mine\n"})
    assert repo.check().status == 0 and repo.read("build/notes") == "mine\n"


def test_a_hook_is_not_cached_when_its_settings_lead_into_an_ignored_folder(repo):
    files = {"lintkit.toml": '[pre-commit]\nreads = ["own/"]\n', ".gitignore": "own/\n"}
    files |= {"ruff.toml": 'extend = "own/base.toml"\n', "own/base.toml": "lint.select = []\n"}
    repo.branch(config(real("ruff", "ruff check", files="py$")) | files, {"a.py": "import os\n"})
    assert repo.check().status == 0
    repo.write({"own/base.toml": "lint.select = ['F']\n"})
    assert failed(repo.check()) == {"ruff"}


def test_a_generator_is_given_its_source_in_every_pass(repo):
    script = 'case "$*" in *source*) cp source.txt made.txt;; esac'
    repo.branch(shell(script, require_serial=True), {"source.txt": "new\n", "made.txt": "stale\n"})
    assert repo.check().places == [("made.txt", 1)]


def test_a_message_in_an_excluded_file_hides_no_other_failure(repo):
    files = shell("echo 'vendor/v.txt:1: old'; test -f LICENSE || echo LICENSE is gone; exit 1")
    files |= {"lintkit.toml": 'exclude = ["vendor/"]\n[pre-commit]\n', "vendor/v.txt": "v\n"}
    repo.branch(files | {"LICENSE": "", "a.txt": "a\n"}, {"a.txt": "b\n"})
    assert repo.check("--all").status == 0
    repo.git("rm", "LICENSE")
    assert repo.check("--all").status == repo.check().status == 1


def test_a_script_is_not_asked_again_about_the_text_that_a_fix_has_written(repo, tmp_path):
    script = f"cat a.txt >> {tmp_path}/seen; sed s/BAD/good/ a.txt > new; mv new a.txt"
    repo.branch(shell(script) | {"a.txt": "old\n"}, {"a.txt": "BAD\n"})
    assert repo.lintkit("fix").status == 0
    assert (tmp_path / "seen").read_text().split() == ["BAD", "old", "good"]


def test_a_rename_is_fixed_in_every_file_that_needs_it(repo):
    script = "for f in *.txt; do sed s/old_name/new_name/ $f > new && mv new $f; done"
    files = shell(script, pass_filenames=False) | {"a.txt": "def old_name\n", "b.txt": "b\n"}
    repo.branch(files, {"b.txt": "b\nfine\n"})
    assert repo.check().status == 0
    repo.write({"b.txt": "b\nuse old_name\n"})
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.txt") + repo.read("b.txt") == "def new_name\nb\nuse new_name\n"


def test_code_that_is_moved_out_of_an_excluded_file_is_yours(repo):
    block, rest = "a bad line of some length\nand one more\n", "".join(f"{n}\n" for n in range(9))
    files = tools.config(tools.script(), top='exclude = ["vendor/"]') | {
        "ci/mine.py": tools.FIND_BAD
    }
    repo.branch(files | {"vendor/v.txt": block + rest}, {"vendor/v.txt": rest, "a.txt": block})
    assert repo.check().places == [("a.txt", 1)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_new_note_is_not_excused_by_an_old_message(repo, order):
    steps = "grep -q BAD a.txt && echo 'a.txt:2: note: new'", "echo 'a.txt:1: old'"
    script = "; ".join([*steps[::order], "exit 1"])
    repo.branch(shell(script) | FORGIVING | {"a.txt": "a\n"}, {"a.txt": "a\nBAD\n"})
    assert repo.check().status == 1


def test_a_hook_that_stops_at_an_old_problem_hides_no_new_one_behind_it(repo):
    script = 'for f; do grep -Hn BAD "$f" && exit 1; done; exit 0'
    old = {"a.txt": "BAD\n", "c.txt": "c\n"}
    repo.branch(
        shell(script, require_serial=True) | old, {"a.txt": "BAD\nfine\n", "c.txt": "BAD\n"}
    )
    assert repo.check().status == 1


def test_a_hook_that_fails_for_old_lines_names_the_config_that_forgives_them(repo):
    repo.branch(shell(GREP) | {"a.txt": "BAD\n"}, {"a.txt": "BAD\nfine\n"})
    repo.write({"lintkit.toml": "\n".join(repo.check().json["notes"][1:])})
    assert repo.check().status == 0


def test_a_change_to_what_a_tool_reads_has_its_files_judged(repo):
    source = tools.FIND_BAD.replace('"bad" in line', "line in open('banned').readlines()")
    files = tools.config(tools.script(more='reads = ["banned"]')) | {"ci/mine.py": source}
    repo.branch(files | {"banned": "old\n", "a.txt": "old\nnew\n"}, {"banned": "old\nnew\n"})
    assert repo.check().places == [("a.txt", 2)]


@pytest.mark.parametrize(
    "files, said",
    [
        (config(local("mine", "(", "pygrep")), "not a valid regular expression"),
        (tools.config(tools.script(words=["a\0"])), "NUL character"),
        (tools.config(tools.preset("black", 'fix = ["black"]')), "takes no `fix`"),
    ],
)
def test_a_command_that_cannot_run_gets_a_clear_error(repo, files, said):
    repo.stage(files | {"a.txt": ""})
    done = repo.lintkit("check")
    assert done.status == 2 and said in done.all


@needs.linux  # the others name files in Unicode
def test_a_command_that_the_locale_cannot_spell_names_the_locale(repo):
    repo.stage(config(local("mine", "é", "pygrep")))
    done = repo.lintkit("check", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"})
    assert done.status == 2 and "the locale (ascii)" in done.out


def test_a_command_that_stops_at_its_first_bad_file_hides_no_new_problem(repo):
    script = 'for f; do grep -Hn BAD "$f" && exit 1; done; exit 0'
    base = shell(script, require_serial=True) | FORGIVING
    old = {"a.txt": "BAD\n", "b.txt": "BAD\n", "c.txt": "c\n"}
    repo.branch(base | old, {name: f"{text}fine\n" for name, text in old.items()})
    assert repo.check().status == 0
    repo.write({"c.txt": "BAD\n"})
    assert repo.check().places == [("c.txt", 1)]


def test_a_hook_that_had_old_problems_meets_its_run_on_the_base(repo, tmp_path):
    """Once told to, each side waits for the other, and gives up if it does not come."""
    meeting = f"""cd {tmp_path}; touch side-$$
        for try in $(seq 100); do test $(ls side-* | wc -l) = 2 && exit; sleep 0.2; done; exit 1"""
    script = f"if test -e {tmp_path}/wait; then ({meeting}) || exit 127; fi\n{GREP}"
    repo.branch(shell(script) | FORGIVING | {"a.txt": "BAD\n"}, {"a.txt": "BAD\nfine\n"})
    assert repo.check().status == 0
    (tmp_path / "wait").touch()
    repo.write({"a.txt": "BAD\nBAD too\n"})
    assert repo.check("--jobs=2").places == [("a.txt", 2)]
