"""Which content is judged, whatever the state and the settings of the checkout."""

import pytest

from lintkit.git.repository import Repository
from lintkit.git.unsaved import Unsaved
from lintkit.git.work_tree import WorkTree
from tests.support import needs
from tests.support.repo import Repo
from tests.support.samples import BAD_CC, BAD_PY, GOOD_CC, GOOD_PY, NEW_CLANG_FORMAT


def test_checking_writes_nothing_even_in_a_dirty_checkout(repo):
    repo.branch({"a.py": GOOD_PY, "b.cc": GOOD_CC, "touched.py": GOOD_PY})
    repo.stage({"a.py": BAD_PY})
    repo.write({"a.py": BAD_PY * 2, "b.cc": BAD_CC, "new.py": BAD_PY, "touched.py": GOOD_PY})
    before = repo.contents()
    for selection in ([], ["--staged"], ["--all"], ["a.py"], ["--whole-files"]):
        assert repo.check(*selection).status == 1
    assert repo.contents() == before


def test_untracked_files_count_unless_ignored_or_in_an_environment(repo):
    repo.write({".gitignore": "build/\n", "env/pyvenv.cfg": ""})
    repo.write(dict.fromkeys(["new.py", "build/a.py", "env/lib/a.py", "envy/a.py"], BAD_PY))
    assert repo.check("--all").places == [("envy/a.py", 1), ("new.py", 1)]
    assert repo.check("build/a.py").places == [("build/a.py", 1)]


@pytest.mark.parametrize("staged, working, status", [(BAD_PY, GOOD_PY, 1), (GOOD_PY, BAD_PY, 0)])
def test_staged_judges_the_index(repo, staged, working, status):
    repo.commit()
    repo.stage({"a.py": staged})
    repo.write({"a.py": working})
    assert repo.check("--staged").status == status


def test_staged_takes_the_config_and_the_style_from_the_index(repo):
    repo.stage({"a.py": "if a:\n  b\n", "b.py": BAD_PY, ".style.yapf": "[style]\nindent_width=2\n"})
    repo.stage({"lintkit.toml": 'exclude = ["b.py"]'})
    repo.write({"lintkit.toml": "", ".style.yapf": "[style]\n"})
    assert repo.check("--staged").status == 0


def test_the_index_and_the_git_folder_that_a_hook_is_given_are_used(repo, tmp_path):
    repo.commit({"sub/a.py": GOOD_PY})
    repo.git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    linked = Repo(tmp_path / "linked")
    linked.write({"sub/a.py": BAD_PY})
    env = {"GIT_INDEX_FILE": "../other-index", "GIT_DIR": linked.git("rev-parse", "--git-dir")}
    linked.git("add", "--all", env=env)
    assert linked.check("--staged", env=env).places == [("sub/a.py", 1)]
    assert linked.check("--staged").status == 0


def test_no_diff_setting_can_hide_a_file(repo):
    for setting in (
        "diff.noprefix=true",
        "color.ui=always",
        "diff.external=true",
        "status.showUntrackedFiles=no",
        "status.branch=true",
        "core.quotePath=false",
    ):
        repo.git("config", *setting.split("="))
    repo.branch({".gitattributes": "*.cc -diff\n", "a.cc": GOOD_CC}, {"a.cc": BAD_CC})
    repo.write({"sub/b.cc": BAD_CC})
    assert repo.check(cwd="sub").places == [("a.cc", 1), ("sub/b.cc", 1)]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_does_not_watch_is_judged_as_it_is(repo, flag):
    repo.branch({"a.py": GOOD_PY}, {"a.py": BAD_PY})
    repo.git("update-index", flag, "a.py")
    assert repo.check().places == [("a.py", 1)]


def test_a_crlf_checkout_gets_the_plain_verdict_and_keeps_its_line_ends(repo):
    style = "DeriveLineEnding: false\nUseCRLF: false\n"
    repo.branch(
        {
            ".gitattributes": "*.cc eol=crlf\n",
            ".clang-format": style,
            "lintkit.toml": NEW_CLANG_FORMAT,
            "a.cc": "int  old;\n",
        }
    )
    repo.write({"a.cc": "int  old;\r\nint b;\r\n"})
    assert repo.check().status == 0
    repo.write({"a.cc": "int  old;\r\nint  b;\r\n"})
    assert repo.check().places == [("a.cc", 2)]
    repo.commit()
    assert repo.lintkit("fix").status == 0
    assert repo.read("a.cc") == "int  old;\r\nint b;\r\n"


def test_a_sparse_checkout_gets_the_verdict_of_a_full_one(repo):
    repo.commit({"here/a.py": GOOD_PY, "away/b.py": BAD_PY, "away/.torch_pin": "#1\n"})
    repo.git("sparse-checkout", "set", "here")
    assert not (repo.path / "away").exists()
    assert repo.check("--all").places == [("away/.torch_pin", 1), ("away/b.py", 1)]


def test_a_submodule_named_like_a_source_is_skipped(repo):
    Repo.create(repo.path / "vendor.py").commit({"inner.py": BAD_PY})
    Repo.create(repo.path / "untracked").commit({"inner.py": BAD_PY})
    repo.git("add", "vendor.py")
    for selection in ("--all", "--staged"):
        done = repo.check(selection)
        assert done.status == 0 and done.json["checked"]["yapf"] == 0


def test_a_file_added_with_intent_is_in_the_work_tree_but_not_staged(repo):
    repo.commit()
    repo.write({"a.py": BAD_PY, ".torch_pin": "#1\n"})
    repo.git("add", "-N", ".")
    assert repo.check().places == [(".torch_pin", 1), ("a.py", 1)]
    assert repo.check("--staged").status == 0


def test_a_repository_with_sha256_ids_works(tmp_path):
    repo = Repo.create(tmp_path, "--object-format=sha256")
    repo.branch({"a.py": BAD_PY}, {"a.py": BAD_PY + "y=2\n"})
    assert repo.check().places == [("a.py", 2)]


def test_a_file_past_the_size_limit_is_refused_but_large_data_is_skipped(repo):
    repo.write({"big.py": b"x = 1\n" * 2**20, "data.py": bytes(2**23), "a.py": BAD_PY})
    for _ in ("untracked", "committed"):
        done = repo.check("--all")
        [error] = done.json["errors"]
        assert error["path"] == "big.py" and "past the limit of 4 MiB" in error["message"]
        assert done.places == [("a.py", 1)]
        repo.commit()


def test_a_style_that_asks_for_crlf_is_met_by_a_crlf_checkout(repo):
    repo.write({".gitattributes": "*.cc text eol=crlf\n", ".clang-format": "LineEnding: CRLF\n"})
    repo.write({"lintkit.toml": NEW_CLANG_FORMAT})
    repo.commit({"a.cc": "int a;\r\n", "b.cc": "int a;\r\nint  b;\r\n"})
    assert repo.check("--all").places == [("b.cc", 2)]
    assert repo.lintkit("fix", "--all").status == 0
    assert repo.read("b.cc") == "int a;\r\nint b;\r\n"


def test_an_environment_is_known_even_if_git_ignores_its_mark(repo):
    repo.write({".gitignore": "pyvenv.cfg\n", "env/pyvenv.cfg": "", "env/lib/a.py": BAD_PY})
    assert repo.check("--all").status == 0


@pytest.mark.parametrize("name", ["gen", "vendor", "vendor/inner.py"])
def test_naming_only_what_cannot_be_judged_is_not_a_pass(repo, name):
    Repo.create(repo.path / "vendor").commit({"inner.py": BAD_PY})
    repo.commit({".gitignore": "gen/\n", "gen/a.py": BAD_PY})
    done = repo.lintkit("fix", name)
    assert done.status == 2 and "nothing to judge" in done.err


@needs.posix
def test_a_style_that_no_other_clone_would_have_is_an_error(repo):
    repo.write({".gitignore": ".style.yapf\n", ".style.yapf": "[style]\n"})
    repo.write({"a.py": BAD_PY, "a.cc": BAD_CC})
    (repo.path / ".clang-format").symlink_to("submodule/.clang-format")
    done = repo.lintkit("fix", "--format=json")
    assert [error["path"] for error in done.json["errors"]] == [".clang-format", ".style.yapf"]
    assert (repo.read("a.py"), repo.read("a.cc")) == (BAD_PY, BAD_CC)


def test_a_line_break_in_a_folders_name_does_not_escape_a_pattern(repo):
    repo.write({"a\nb/c.py": BAD_PY})
    for patterns in ('["*.py"]', '["*.py", "!x.py"]'):
        repo.write({"lintkit.toml": f"[tools.yapf]\ninclude = {patterns}"})
        assert repo.check("--all").status == 1


@needs.posix
@pytest.mark.parametrize(
    "file_mode, executables", [("true", {"kept", "made", "new"}), ("false", {"kept", "unmade"})]
)
def test_the_work_tree_has_the_modes_that_git_add_would_store(repo, file_mode, executables):
    def set_modes(mode, *names):
        for name in names:
            (repo.path / name).chmod(mode)

    repo.write(dict.fromkeys(["kept", "made", "unmade", "gone"], "a\n"))
    set_modes(0o755, "kept", "unmade", "gone")
    repo.commit()
    repo.git("config", "core.fileMode", file_mode)
    repo.write(dict.fromkeys(["kept", "new", "plain"], "b\n"))
    set_modes(0o755, "made", "new")
    set_modes(0o644, "unmade")
    (repo.path / "gone").unlink()
    assert WorkTree(Repository(str(repo.path))).listing.executables == executables


def test_a_binary_working_file_is_read_whole_and_has_gits_id(repo):
    content = b"\0" + b"a" * 10_000
    repo.write({"data": content})
    tree = WorkTree(Repository(str(repo.path)))
    assert tree.text("data") is None and tree.read("data") == content
    assert tree.blob_id("data") == repo.git("hash-object", "data")


@pytest.mark.parametrize("line_end", ["\r", "\r\n"])
def test_yapfs_settings_are_read_with_any_line_ends(repo, line_end):
    settings = {".style.yapf": "[style]\nindent_width = 2\n", ".yapfignore": "# made\nb.py\nc.py\n"}
    repo.write({name: text.replace("\n", line_end) for name, text in settings.items()})
    repo.write({"a.py": "if a:\n  b\n", "b.py": BAD_PY})
    assert repo.check("--all").status == 0


def test_an_unsaved_file_has_the_size_of_its_buffer(repo):
    repo.commit({"a.py": "1234"})
    snapshot = Unsaved(Repository(str(repo.path)), "new.py", b"12")
    assert snapshot.sizes(snapshot.files) == {"a.py": 4, "new.py": 2}
