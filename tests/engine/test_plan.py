"""Which files are judged, and which keep their history."""

import pytest

from tests.support.samples import BAD_CC, BAD_PY, GOOD_PY, OLD_YAPF

OLD = "".join(f"value_{n}={n}\n" for n in range(10))


@pytest.mark.parametrize("tell_git", [True, False])
def test_a_renamed_file_keeps_its_history(repo, tell_git):
    repo.branch({"a.py": OLD, "b.py": OLD.replace("value", "other"), "c.cc": BAD_CC})
    for name in ("a.py", "b.py", "c.cc"):
        (repo.path / name).unlink()
    repo.write({"new/a.py": OLD, "d.py": OLD.replace("value", "other") + BAD_PY, "c.cpp": BAD_CC})
    if tell_git:
        repo.commit()
    assert repo.check().places == [("d.py", 11)]


def test_a_file_moved_from_where_other_settings_held_answers_for_what_is_new(repo):
    tabs = {"old/.style.yapf": "[style]\nuse_tabs=true", "old/a.py": "x=1\nif x:\n\ty = 1\n"}
    repo.branch(tabs)
    repo.git("mv", "old/a.py", ".")
    assert repo.check().places == [("a.py", 3)]


def test_a_file_that_is_renamed_into_a_tools_paths_is_new_to_it(repo):
    repo.branch({"lintkit.toml": 'exclude = ["gen/"]', "gen/b.py": OLD})
    repo.git("mv", "gen/b.py", ".")
    assert repo.check().places == repo.check("--all").places != []


def test_an_unrelated_new_file_takes_no_history_from_a_deleted_one(repo):
    repo.branch({"a.py": OLD}, {"b.py": "value_1=1\n"})
    repo.git("rm", "--quiet", "a.py")
    assert repo.check().places == [("b.py", 1)]


@pytest.mark.parametrize(
    "change, judged, failed",
    [
        ({"sub/.style.yapf": "[style]\ncolumn_limit = 12\n"}, 1, ["sub/b.py"]),
        ({"setup.cfg": "[yapf]\ncolumn_limit = 12\n"}, 2, ["a.py", "sub/b.py"]),
        ({"setup.cfg": "[yapf]\ncolumn_limit = 120\n"}, 2, []),
        ({".clang-format": "ColumnLimit: 12\n"}, 1, ["c.cc"]),
        ({"lintkit.toml": 'exclude = ["gen/"]\n' + OLD_YAPF}, 2, []),
        ({"setup.cfg": "[flake8]\na = 1\n[yapf]\n# why\nCOLUMN_LIMIT=100\n"}, 0, []),
        ({".clang-format": "---\n# why\nColumnLimit:   100  # why\n"}, 0, []),
        ({"lintkit.toml": 'exclude = ["gen/", "docs/"]\ntimeout = 9'}, 0, []),
        ({"pyproject.toml": "[tool.black]\nline-length = 9\n"}, 0, []),
    ],
)
def test_a_change_of_settings_answers_for_the_new_problems_alone(repo, change, judged, failed):
    repo.write(dict.fromkeys(["a.py", "sub/b.py", "gen/d.py"], f"{BAD_PY}f(first, second)\n"))
    repo.write({"lintkit.toml": 'exclude = ["gen/"]', "c.cc": f"{BAD_CC}int a = first + second;\n"})
    repo.write({"setup.cfg": "[yapf]\ncolumn_limit = 100\n", ".clang-format": "ColumnLimit: 100\n"})
    repo.branch({}, change)
    done = repo.check()
    assert done.places == [(path, 2) for path in failed]
    assert sum(done.json["checked"].values()) == judged
    assert ("judged before and after" in repo.lintkit("check").out) == bool(judged)


@pytest.mark.parametrize("name", ["lintkit.toml", ".yapfignore"])
def test_covering_more_files_fails_nobody_and_a_note_says_so(repo, name):
    leaves_out = {"lintkit.toml": 'exclude = ["gen/"]', ".yapfignore": "gen/*\n"}
    repo.branch({name: leaves_out[name], "gen/a.py": BAD_PY, "gen/b.py": BAD_PY}, {name: ""})
    done = repo.lintkit("check")
    assert done.status == 0 and "yapf now covers files" in done.out
    repo.write({"gen/b.py": BAD_PY + "y=2\n"})
    assert repo.check().places == [("gen/b.py", 2)]


def test_a_base_whose_style_no_longer_runs_takes_the_new_one(repo):
    repo.branch({".clang-format": "NoSuchKey: 1\n", "a.cc": BAD_CC}, {".clang-format": "{}\n"})
    assert repo.check().status == 0


def test_a_config_in_a_sub_folder_is_refused(repo):
    repo.write({"sub/lintkit.toml": "", "sub/deep/a.py": GOOD_PY})
    done = repo.lintkit("check", cwd="sub/deep")
    assert done.status == 2 and "sub/lintkit.toml: the config belongs at the" in done.err


def test_text_with_a_nul_is_refused_and_a_binary_file_is_named(repo):
    repo.write({"a.cc": 'int a;\nconst char* b = "\0";\n', "b.h": bytes(range(256))})
    [error] = repo.check().json["errors"]
    assert error["path"] == "a.cc" and error["message"].startswith("line 2: it is text with a NUL")
    assert "clang-format passed over what is not text: b.h" in repo.lintkit("check", "b.h").out


def test_adding_the_first_config_judges_nothing_whole(repo):
    repo.branch({"a.py": BAD_PY}, {"lintkit.toml": OLD_YAPF, "a.py": BAD_PY + "y = 2\n"})
    assert repo.check().status == 0


def test_whole_files_adds_the_old_problems_of_changed_files_only(repo):
    repo.branch({"a.py": BAD_PY, "b.py": BAD_PY}, {"a.py": BAD_PY + GOOD_PY})
    assert repo.check().places == []
    assert repo.check("--whole-files").places == [("a.py", 1)]


def test_paths_are_judged_whole_unless_a_base_is_given(repo):
    names = ["sub/a.py", "sub/deep/b.py", "subway.py"]
    repo.branch(dict.fromkeys(names, BAD_PY), dict.fromkeys(names[1:], BAD_PY + "y=2\n"))
    assert len(repo.check("sub").places) == len(repo.check(".", cwd="sub").places) == 3
    assert repo.check("sub", "--base=master").places == [("sub/deep/b.py", 2)]


def test_patterns_apply_to_named_paths_too(repo):
    config = 'exclude = ["gen/"]\n[tools.yapf]\ninclude = ["/*.py", "gen/"]\nexclude = ["b.py"]'
    names = ["a.py", "b.py", "gen/c.py", "sub/d.py"]
    repo.write({"lintkit.toml": config, **dict.fromkeys(names, BAD_PY)})
    assert repo.check(*names).places == [("a.py", 1)]


def test_only_and_skip_choose_checks(repo):
    repo.write({"a.py": BAD_PY, "b.cc": BAD_CC, ".torch_pin": "#1\n"})
    assert repo.check("--only=yapf").json["checked"] == {"yapf": 1}
    assert repo.check("--skip=yapf", "--skip=pins").places == [("b.cc", 1)]


def test_the_shards_together_give_exactly_the_unsharded_findings(repo):
    repo.write({f"{n}.py": BAD_PY * n for n in range(1, 10)})
    repo.commit({".torch_pin": "#1\n", **{f"{n}.cc": BAD_CC * n for n in range(1, 7)}})
    shards = [repo.check("--all", f"--shard={n}/3") for n in (1, 2, 3)]
    assert sorted(place for shard in shards for place in shard.places) == repo.check("--all").places
    assert [shard.json["checked"] for shard in shards] == [{"yapf": 3, "clang-format": 2}] * 3


def test_deleting_the_config_is_a_change_of_settings(repo):
    narrow = '[tools.yapf]\nstyle = "{indent_width: 2}"'
    repo.branch({"lintkit.toml": narrow, "a.py": "if a:\n  b\n"})
    repo.git("rm", "--quiet", "lintkit.toml")
    assert repo.check().places == [("a.py", 2)]


def test_naming_a_file_that_no_tool_takes_is_remarked_on(repo):
    repo.write({"notes.md": "text\n"})
    assert "No tool judged any of these files" in repo.lintkit("check", "notes.md").out
