"""A `.pre-commit-config.yaml` means to lintkit what it means to pre-commit."""

import random
import re
import shutil

import pytest

from tests.support import needs
from tests.support.hooks import (
    HOOK_FILE,
    config,
    failed,
    forgiving,
    local,
    published,
    write_scripts,
)
from tests.support.repo import BIN, LINTKIT, Repo

NO_BAD = local("no-bad", "bad", "pygrep", files=r"\.txt$")


def pre_commit(repo, *args, **options):
    return repo.run(str(BIN / "pre-commit"), *args, **options)


def failed_under_pre_commit(repo):
    output = pre_commit(repo, "run", "--all-files").out
    return set(re.findall(r"Failed\n- hook id: (\S+)", output))


def every_language():
    return config(
        published("shout", "no-var", "no-todo"),
        NO_BAD,
        local("no-rej", "resolve it first", "fail", files=r"\.rej$"),
        local("no-tab", 'sh -c \'! grep -Hn "\t" "$@"\' --', files=r"\.txt$"),
        local("own-script", "ci/no-fixme", "script", files=r"\.txt$"),
    )


FAULTS = {"a.txt": "hush\nTODO\nbad\na\tb\nFIXME\n", "a.js": "var a;\n"}
SCRIPT = {"ci/no-fixme": '#!/bin/sh\n! grep -Hn FIXME "$@"\n'}


@needs.posix
def test_hooks_of_every_language_fail_and_fix_as_under_pre_commit(repo, tmp_path):
    write_scripts(repo, SCRIPT)
    repo.commit(every_language() | FAULTS | {"a.rej": "", "unformatted.py": "x=1\n"})
    theirs, before = repo.clone(tmp_path / "theirs"), repo.contents()
    ours = failed(repo.check("--all"))
    assert len(ours) == 7 and ours == failed_under_pre_commit(theirs)
    assert repo.contents() == before
    repo.lintkit("fix", "--all")
    assert repo.read("a.txt") == theirs.read("a.txt") != FAULTS["a.txt"]


@needs.posix
def test_only_new_faults_fail_in_a_commit_and_on_a_branch(repo):
    write_scripts(repo, SCRIPT)
    repo.branch(every_language() | forgiving("no-var", "no-todo", "no-tab", "own-script") | FAULTS)
    repo.stage({name: f"{text}fine\n" for name, text in FAULTS.items()})
    assert failed(repo.check("--staged")) == set()
    repo.stage(
        {name: f"{text}fine\n" + text.replace("\n", " too\n") for name, text in FAULTS.items()}
    )
    staged = repo.check("--staged")
    repo.commit()
    expected = [("a.js", 3), *(("a.txt", line) for line in (1, 8, 9, 11))]
    for done in (staged, repo.check()):
        assert len(failed(done)) == 6 and set(expected) <= set(done.places)
        assert ("a.txt", 2) not in done.places


@needs.posix
def test_each_hook_gets_the_files_that_pre_commit_gives_it(repo, tmp_path):
    chance = random.Random(0)
    kinds = ["text", "binary", "python", "executable", "symlink", "file", "shell", "directory"]
    log = tmp_path / "log"
    hooks = [
        local(
            f"h{number}",
            f"sh -c 'for f; do echo h{number} \"$f\" >> {log}; done' --",
            files=chance.choice(["", "", "^src/", "a"]),
            exclude=chance.choice(["^$", r"\.py$"]),
            types=chance.sample(kinds, chance.randint(0, 1)),
            types_or=chance.sample(kinds, chance.choice([0, 3])),
            exclude_types=chance.sample(kinds, chance.randint(0, 1)),
        )
        for number in range(20)
    ]
    write_scripts(repo, {"src/run": "#!/usr/bin/env python3\n", "go": "#!/bin/sh\n"})
    repo.write({"src/a.py": "", "a b.PY": "", "data": b"\1\2", "a.png": "text", "gen/a.py": ""})
    repo.write({"plain": "#!/bin/sh\n", "wide.txt": "é".encode("utf-16"), "é.md": ""})
    (repo.path / "src/link.py").symlink_to("a.py")
    (repo.path / "broken").symlink_to("nowhere")
    Repo.create(repo.path / "module").commit()
    repo.commit(config(*hooks, exclude="^gen/"))
    pre_commit(repo, "run", "--all-files")
    theirs = set(log.read_text().split("\n"))
    log.unlink()
    assert failed(repo.check("--all", "--skip", "bidi")) == set()
    assert set(log.read_text().split("\n")) == theirs and len(theirs) > 30


def test_always_run_pass_filenames_and_require_serial_hold(repo, tmp_path):
    def logging(name, **keys):
        return local(name, f"sh -c 'echo $# >> {tmp_path / name}' --", **keys)

    hooks = config(
        logging("always", always_run=True, files="^nothing$"),
        logging("never", files="^nothing$"),
        logging("nameless", pass_filenames=False),
        logging("serial", require_serial=True, files="txt"),
    )
    repo.branch(hooks)
    repo.stage({f"{number}.txt": "text\n" for number in range(40)})
    assert repo.check().status == 0
    assert not (tmp_path / "never").exists()
    counts = [(tmp_path / name).read_text() for name in ("always", "nameless", "serial")]
    assert counts == ["0\n", "0\n", "40\n"]


def test_a_language_that_builds_its_own_command_is_run_by_pre_commit(repo):
    hook = local("no-bad", "bad", "pygrep", files="txt", args=["--ignore"])  # an abbreviation
    repo.branch(config(hook) | {"a.txt": "good\n"}, {"a.txt": "good\nBAD\n"})
    assert repo.check().places == [("a.txt", 2)]


@needs.posix
def test_a_new_rev_makes_only_its_new_problems_yours(repo, tmp_path):
    entry = published("no-todo")
    source = Repo(entry["repo"].removeprefix("file://")).clone(tmp_path / "source")
    entry["repo"] = source.path.as_uri()
    stricter = source.commit({"no-todo.sh": '#!/bin/sh\n! grep -Hn -e TODO -e XXX "$@"\n'})
    files = config(entry) | forgiving("no-todo") | {"a.txt": "TODO\nXXX\n"}
    repo.branch(files, config(entry | {"rev": stricter}))
    assert repo.check().places == [("a.txt", 2)]


def test_reads_gives_hooks_an_ignored_folder(repo):
    hook = local("needs", "sh -c 'cd modules && cat list'", pass_filenames=False)
    repo.commit(config(hook) | {".gitignore": "modules/\n", "modules/list": ""})
    repo.write({"lintkit.toml": '[pre-commit]\nreads = ["modules/"]\n'})
    assert repo.check("--all").status == 0


def test_meta_hooks_see_the_whole_tree(repo):
    meta = {"repo": "meta", "hooks": [{"id": "check-hooks-apply"}]}
    repo.commit(config(meta, NO_BAD))
    assert "no-bad does not apply" in repo.lintkit("check", "--all").out
    repo.commit({"a.txt": "", "pyproject.toml": "[project]\n"})
    assert repo.check("--all").status == 0


def test_stages_skip_and_only_choose_the_hooks(repo, tmp_path):
    def failing(name, **keys):
        return local(name, f"{name} says no", "fail", files="txt", **keys)

    repo.branch(
        config(
            failing("plain", alias="nickname"),
            failing("plain"),
            failing("push", stages=["push"]),
            failing("manual", stages=["manual"]),
            failing("message", stages=["commit-msg"]),
        )
    )
    repo.commit({"a.txt": "text\n"})
    assert failed(repo.check()) == {"nickname", "plain"}
    assert failed(repo.check(env={"SKIP": "other, nickname"})) == {"plain"}
    assert failed(repo.check(env={"SKIP": "plain"})) == set()
    assert failed(repo.check("--only", "plain")) == {"nickname", "plain"}
    assert repo.check("--only", "plain", env={"SKIP": "plain"}).status == 0
    assert failed(repo.check("--only", "manual")) == {"manual"}
    repo.lintkit("install")
    pushed = repo.run("git", "push", str(Repo.create(tmp_path / "remote", "--bare").path), "topic")
    assert set(re.findall(r"(\w+) says no", pushed.all)) == {"plain", "push"}
    repo.write({"lintkit.toml": '[pre-commit]\nskip = ["plain"]\n'})
    assert failed(repo.check()) == set()


def test_two_hooks_with_one_id_both_run(repo):
    other = local("no-bad", "worse", "pygrep", files=r"\.txt$")
    repo.branch(config(NO_BAD, other), {"a.txt": "bad\nworse\n"})
    assert failed(repo.check()) == {"no-bad", "no-bad-2"}
    assert failed(repo.check("--skip", "no-bad")) == set()


def test_new_arguments_are_a_change_of_settings(repo):
    repo.branch(config(NO_BAD) | {"a.txt": "bad\nBAD\n"})
    repo.write(config(local("no-bad", "bad", "pygrep", files=r"\.txt$", args=["-i"])))
    assert repo.check().places == [("a.txt", 2)]


def test_adopting_a_hook_fails_nobody(repo):
    repo.branch(config(published("no-todo")) | {"a.txt": "bad\n"})
    repo.write(config(published("no-todo"), NO_BAD) | {"a.txt": "bad\nfine\n"})
    assert repo.check().status == 0


def test_the_staged_config_is_the_one_that_runs(repo):
    repo.commit(config(NO_BAD))
    repo.stage({"a.txt": "bad\n"})
    repo.write({HOOK_FILE: "repos: ["})
    assert failed(repo.check("--staged")) == {"no-bad"}


def test_a_file_as_windows_saves_it_gives_the_same_verdict(repo):
    saved = "\ufeff" + config(NO_BAD)[HOOK_FILE].replace("\n", "\r\n")
    repo.commit({HOOK_FILE: saved, "a.txt": "bad\n"})
    assert failed(repo.check("--all")) == {"no-bad"}


def test_hooks_run_by_default_unless_a_config_or_lintkits_own_hook_says_otherwise(repo):
    repo.commit(config(NO_BAD) | {"a.txt": "bad\n", "a.py": "x=1\n"})
    assert failed(repo.check("--all")) == {"no-bad"}
    repo.write({"lintkit.toml": ""})
    assert failed(repo.check("--all")) == {"yapf"}
    repo.write({"lintkit.toml": "[pre-commit]\n[tools.yapf]\n"})
    assert failed(repo.check("--all")) == {"no-bad", "yapf"}
    (repo.path / "lintkit.toml").unlink()
    repo.write(config(NO_BAD, local("gate", f"{LINTKIT} hook check")))
    assert failed(repo.check("--all")) == {"yapf"}


def test_no_hook_runs_twice_and_lintkit_never_recurses(repo, tmp_path):
    log = tmp_path / "log"
    hooks = config(
        local("count", f"sh -c 'echo ran >> {log}'", pass_filenames=False),
        local("lintkit", f"{LINTKIT} hook check", require_serial=True),
        local("wrapped", f"sh -c '\"$0\" check --all' {LINTKIT}", pass_filenames=False),
    )
    repo.commit(hooks | {"lintkit.toml": "[pre-commit]\n"})
    assert repo.check("--all").status == 0 and log.read_text() == "ran\n"
    assert pre_commit(repo, "run", "--all-files").status == 0 and log.read_text() == "ran\n" * 2


def test_hooks_get_no_tokens(repo):
    repo.commit(config(local("peek", "sh -c 'test -z \"$API_TOKEN\" -a $PRE_COMMIT = 1'")))
    assert repo.check("--all", env={"API_TOKEN": "secret"}).status == 0


@pytest.mark.parametrize(
    "text, reason", [("repos: [", "expected node content"), ("repos: 3", "Expected `array`")]
)
def test_a_broken_file_exits_2_with_the_reason(repo, text, reason):
    repo.commit({HOOK_FILE: text})
    done = repo.lintkit("check", "--all")
    assert done.status == 2 and reason in done.all and HOOK_FILE in done.all


def test_repairing_a_broken_file_passes(repo):
    repo.branch({HOOK_FILE: "repos: [", "a.txt": "bad\n"}, config(NO_BAD))
    assert repo.check().status == 0


def test_hooks_that_cannot_be_had_exit_2_and_the_others_still_run(repo, tmp_path):
    hooks = config(
        published("no-such-id", "no-todo"),
        {"repo": (tmp_path / "gone").as_uri(), "rev": "v1", "hooks": [{"id": "uncloned"}]},
        local("unbuilt", "x", "python", language_version=str(tmp_path / "no-python")),
        local("unknown", "no-such-program"),
        local("unneeded", "x", "python", language_version=str(tmp_path / "x"), files="^nothing$"),
    )
    repo.commit(hooks | {"a.txt": "TODO\n"})
    done = repo.check("--all")
    reasons = {error["check"]: error["message"] for error in done.json["errors"]}
    assert done.status == 2 and done.places == [("a.txt", 1)]
    assert reasons.keys() == {"no-such-id", "uncloned", "unbuilt", "unknown"}
    assert "is not present in repository" in reasons["no-such-id"]
    assert "does not appear to be a git repository" in reasons["uncloned"]
    assert "no-python" in reasons["unbuilt"] and "no-such-program" in reasons["unknown"]
    assert repo.check("--all", env={"SKIP": ",".join(reasons)}).status == 1


def test_installed_hooks_work_offline_and_a_cleaned_store_is_filled_again(repo, tmp_path):
    entry = published("no-todo")
    source = Repo(entry["repo"].removeprefix("file://")).clone(tmp_path / "source").path
    env = {"PRE_COMMIT_HOME": str(tmp_path / "store")}
    hooks = config(entry | {"repo": source.as_uri()}, local("python", "python -c pass", "python"))
    repo.commit(hooks | {"a.txt": "TODO\n"})
    for _ in range(2):
        shutil.rmtree(tmp_path / "store", ignore_errors=True)
        done = repo.check("--all", env=env)
        assert failed(done) == {"no-todo"}
        assert "fetching the hooks" in done.err
        assert "installing the environment of python" in done.err
    shutil.rmtree(source)
    assert "0 repo(s) removed" in pre_commit(repo, "gc", env=env).out
    offline = repo.check("--all", env=env | {"LINTKIT_CACHE_DIR": str(tmp_path / "cache")})
    assert failed(offline) == {"no-todo"} and offline.err == ""


def test_an_ordinary_run_imports_neither_pre_commit_nor_yaml(repo):
    repo.branch(config(published("shout"), NO_BAD), {"a.txt": "fine\n"})
    repo.check()
    done = repo.check("--no-cache", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.err.split("\n")}
    assert "identify" in imported and imported.isdisjoint({"pre_commit", "yaml"})


@pytest.mark.parametrize("key", ['pass-env = ["A_KEY"]', 'tightening = "warn"', 'exclude = ["x"]'])
def test_a_first_config_with_a_key_that_a_report_advises_keeps_the_hooks_running(repo, key):
    repo.branch(config(NO_BAD), {"lintkit.toml": key, "a.txt": "bad\n", "a.py": "x=1\n"})
    assert failed(repo.check()) == {"no-bad"}
