"""`lintkit update` on the configs of pre-commit and prek."""

import os
import shutil

import pytest
from markdown_it import MarkdownIt

from tests.support import needs
from tests.support.hooks import HOOK_FILE
from tests.support.repo import LINTKIT

RUNNERS = ("pre-commit", "prek")
YAML = """\
# Ours.
repos:
-   repo: {url}  # theirs
    rev: {rev}
    hooks:
    -   id: words
"""
LAYOUTS = {
    "quotes and a comment": (HOOK_FILE, YAML.replace("{rev}", "'{rev}' # see the changelog")),
    "a mark and CRLF": (HOOK_FILE, "\ufeff" + YAML.replace("\n", "\r\n")),
    "flow": (HOOK_FILE, 'repos: [{{rev: &r {rev}, repo: "{url}", hooks: [{{id: words}}]}}]'),
    "a folder": ("sub/.pre-commit-config.yml", YAML),
    "TOML": (
        "prek.toml",
        '[[repos]]\r\nrepo = "{url}"\r\nrev = "{rev}" # ours\r\nhooks = [{{ id = "words" }}]\r\n',
    ),
}


def adopt(repo, hooks, rev="v1.0", text=""):
    repo.commit({HOOK_FILE: YAML.format(url=hooks.url, rev=rev), "a.txt": text})


def has(repo, hooks, rev):
    return repo.read(HOOK_FILE) == YAML.format(url=hooks.url, rev=rev)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nothing_but_the_revision_changes(repo, hooks, layout):
    name, text = LAYOUTS[layout]
    hooks.release("v1.0", age=30)
    hooks.release("v1.1", age=20)
    repo.commit({HOOK_FILE: "repos: []"} | {name: text.format(url=hooks.url, rev="v1.0")})
    done = repo.lintkit("update")
    assert repo.read(name) == text.format(url=hooks.url, rev="v1.1"), done


def test_a_frozen_revision_stays_frozen_beside_one_that_is_not(repo, hooks):
    old, new = hooks.release("v1.0", age=30), hooks.release("v1.1", age=20)

    def both(commit, tag):
        frozen = YAML.format(url=hooks.url, rev=f"{commit} # frozen: {tag} (audited)")
        return frozen + YAML.format(url=hooks.url, rev=tag).partition("repos:\n")[2]

    repo.commit({HOOK_FILE: both(old, "v1.0")})
    done = repo.lintkit("update")
    assert repo.read(HOOK_FILE) == both(new, "v1.1"), done


def test_a_tag_that_looks_like_a_number_is_quoted(repo, hooks):
    hooks.release("1.9.1", age=30)
    hooks.release("1.10", age=20)
    adopt(repo, hooks, "1.9.1")
    repo.lintkit("update")
    assert has(repo, hooks, "'1.10'")


@pytest.mark.parametrize(
    "options, taken", [([], "v1.1"), (["--cooldown=0"], "v1.2"), (["--cooldown=9"], "v1.0")]
)
def test_young_releases_are_passed_over(repo, hooks, options, taken):
    for tag, age in (("v1.0", 30), ("v1.1", 7.1), ("v1.2", 6.9)):
        hooks.release(tag, age)
    adopt(repo, hooks)
    assert repo.lintkit("update", *options).status == 0
    assert has(repo, hooks, taken)


@pytest.mark.parametrize("tag", ["v2.0rc1", "other-package-v5.0", "v0.9.1"])
def test_a_later_tag_that_is_no_newer_release_is_passed_over(repo, hooks, tag):
    hooks.release("v1.0", age=30)
    hooks.release(tag, age=20)
    adopt(repo, hooks)
    assert repo.lintkit("update").out == "1 up to date.\n"


def test_the_tags_that_a_config_excludes_for_prek_are_passed_over(repo, hooks):
    for tag, age in (("v1.0", 30), ("v1.1", 20), ("v2.0", 10)):
        hooks.release(tag, age)
    adopt(repo, hooks)
    repo.write({HOOK_FILE: repo.read(HOOK_FILE) + "update: {exclude_tags: ['v2*']}\n"})
    assert "v1.0 -> v1.1" in repo.lintkit("update").out


@pytest.fixture
def stricter(repo, hooks):
    hooks.release("v1.0", age=30, pattern="old|kept")
    hooks.release("v1.1", age=20, pattern="new|kept")
    adopt(repo, hooks, text="old\nkept\nnew\nnew\n")


def test_new_problems_and_those_that_went_are_counted(repo, stricter):
    assert "2 new problems, 0 fixable; 1 old problem gone." in repo.lintkit("update").out


def test_a_check_afterwards_fails_for_the_problems_that_were_shown(repo, stricter):
    repo.lintkit("update")
    assert repo.check().places == [("a.txt", 3), ("a.txt", 4)]


def test_a_dry_run_writes_nothing(repo, stricter):
    repo.git("status")
    before = repo.contents()
    assert "1 would be updated." in repo.lintkit("update", "--dry-run").out
    assert repo.contents() == before


@needs.posix
def test_markdown_has_a_table_in_which_the_projects_text_is_only_code(repo, stricter):
    repo.commit({"@kim `x` <b>|.txt": "new\n"})
    page = MarkdownIt().enable("table").render(repo.lintkit("update", "--format=markdown").out)
    assert page.count("<td") == 4
    assert r"<td><code>@kim \x60x\x60 &lt;b&gt;\x7c.txt:1" in page


def test_a_release_that_does_not_run_is_left_out_with_the_reason(repo, hooks):
    hooks.release("v1.0", age=30)
    hooks.release("v2.0", age=20, hook="renamed")
    adopt(repo, hooks)
    done = repo.lintkit("update")
    assert done.status == 0 and "Left out" in done.out and "`words` is not present" in done.out
    assert has(repo, hooks, "v1.0")


def test_a_hook_for_messages_is_left_out_if_it_cannot_be_installed(repo, hooks):
    hooks.release("v1.0", age=30, stages=["commit-msg"])
    hooks.release("v2.0", age=20, stages=["commit-msg"], language="python")  # but it is no package
    adopt(repo, hooks)
    assert "Left out" in repo.lintkit("update", "--dry-run").out


@needs.posix
def test_a_clone_needs_neither_runner_from_install_to_update(repo, hooks, tmp_path):
    hooks.release("v1.0", age=30)
    hooks.release("v1.1", age=20)
    subject = "-   repo: local\n    hooks: [{id: wip, name: wip, language: pygrep, entry: WIP, "
    subject += "stages: [commit-msg]}]\ndefault_stages: [pre-commit, pre-push]\n"
    subject += "default_install_hook_types: [pre-commit, pre-push, commit-msg]\n"
    repo.commit({HOOK_FILE: YAML.format(url=hooks.url, rev="v1.0") + subject})
    clone = repo.clone(tmp_path / "clone")
    folders = os.environ["PATH"].split(os.pathsep)
    kept = [one for one in folders if not any(shutil.which(name, path=one) for name in RUNNERS)]
    steps = [
        ((LINTKIT, "install"), 0),
        (("git", "commit", "-m", "WIP"), 1),
        (("git", "commit", "-m", "Add a.txt"), 0),
        (("git", "push", "origin", "HEAD:topic"), 0),
        ((LINTKIT, "update"), 0),
    ]
    clone.stage({"a.txt": "fine\n"})
    for command, status in steps:
        done = clone.run(*command, env={"PATH": os.pathsep.join(kept)})
        assert done.status == status, done
    assert "rev: v1.1" in clone.read(HOOK_FILE)


def test_a_repository_that_is_out_of_reach_is_exit_2_and_the_others_move(repo, hooks, tmp_path):
    hooks.release("v1.0", age=30)
    hooks.release("v1.1", age=20)
    lost = f"-   {{repo: '{(tmp_path / 'lost').as_uri()}', rev: v1, hooks: [{{id: lost}}]}}\n"
    repo.commit({HOOK_FILE: YAML.format(url=hooks.url, rev="v1.0") + lost})
    done = repo.lintkit("update")
    assert (done.status, done.out.split("\n")[-2]) == (2, "1 updated, 1 could not be looked up.")


@pytest.mark.parametrize("name", ["words", "word-hooks"])
def test_only_takes_a_hook_or_its_repository(repo, hooks, stricter, name):
    repo.write({"lintkit.toml": '[pre-commit]\n[tools.yapf]\nversion = "0.30.0"\n'})
    assert repo.lintkit("update", "--only", name).out.endswith("\n1 updated.\n")


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("repos: [", [], "not a valid config of hooks"),
        ("repos: [{repo: a, rev: [], hooks: []}]", [], "repos[0].rev"),
        (YAML.format(url="a", rev="v1"), ["--only=wrods"], "Did you mean 'words'?"),
        ("repos: []", ["--cooldown=-1"], "not a number from 0"),
    ],
    ids=range(4),
)
def test_bad_input_is_exit_2(repo, text, options, message):
    repo.write({HOOK_FILE: text})
    done = repo.lintkit("update", *options)
    assert done.status == 2 and message in done.err


def test_a_revision_that_yaml_takes_for_a_number_is_read_as_a_check_reads_it(repo, hooks):
    hooks.release("1.10", age=30)
    hooks.release("1.11.1", age=20)
    adopt(repo, hooks, "1.10")
    assert repo.lintkit("update").status == 0 and has(repo, hooks, "1.11.1")
