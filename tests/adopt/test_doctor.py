import os
import re
from importlib.metadata import version

import pytest

from tests.adopt.test_init import LINTRUNNER
from tests.support import needs
from tests.support.hooks import config, local, published
from tests.support.repo import BIN
from tests.support.tools import preset

YAPF = f'[tools.yapf]\nversion = "{version("yapf")}"\n'


def facts(done):
    """What follows each label, with the lines of one label joined."""
    found = {}
    for label, _, fact in (line.partition(" ") for line in done.out.split("\n")):
        found[label] = f"{found.get(label, '')} {fact.strip()}".strip()
    return found


def test_it_shows_config_base_tools_hooks_and_cache_and_writes_nothing(repo):
    head = repo.commit({"lintkit.toml": YAPF, "a.py": "", "a.cc": ""})
    before = repo.contents()
    done = repo.lintkit("doctor")
    shown = facts(done)
    assert done.status == 0 and repo.contents() == before
    assert (shown["config"], shown["base"]) == ("lintkit.toml", f"master ({head[:10]})")
    origin = "installed beside lintkit"
    assert shown["yapf"] == f"{version('yapf')} (set in the config), 1 file; {origin}"
    assert shown["cache"].startswith(os.environ["LINTKIT_CACHE_DIR"])
    assert "Give clang-format a version" in done.out and "lintkit install" in done.out


@needs.posix
def test_it_tells_a_hook_that_works_from_one_that_cannot(repo):
    repo.lintkit("install")
    assert "lintkit install" not in repo.lintkit("doctor").out
    (repo.path / ".git/hooks/pre-push").chmod(0o644)
    repo.git("config", "lintkit.command", "/gone/lintkit")
    shown = facts(repo.lintkit("doctor"))
    assert "cannot start /gone/lintkit" in shown["pre-commit"]
    assert "not executable" in shown["pre-push"]


def test_a_typo_that_hides_the_headers_is_pointed_out(repo):
    config = 'exclude = ["vendor/"]\n[tools.clang-format]\ninclude = ["*.cc", "*.hh"]\n'
    repo.commit(
        {"lintkit.toml": config, "a.cc": "", "src/a.h": "", "src/b.h": "", "vendor/v.h": ""}
    )
    done = repo.lintkit("doctor")
    assert done.status == 0
    assert "In tools.clang-format.include, no file matches '*.hh'." in done.out
    assert "No tool covers 2 .h files: src/ (2)." in done.out


def test_a_spare_suffix_is_no_slip_while_every_source_is_covered(repo):
    config = '[tools.clang-format]\ninclude = ["*.cc", "*.hpp", "/scr/*.cc"]\n'
    repo.commit({"lintkit.toml": config, "a.cc": ""})
    assert "no file matches '/scr/*.cc'." in repo.lintkit("doctor").out


def test_what_would_stop_a_check_exits_2_and_hides_nothing_else(repo):
    config = 'base = "nowhere"\n[tools.clang-format]\nexecutable = "./missing"\n'
    repo.commit({"lintkit.toml": config, "a.py": "", ".style.yapf": "[wrong]\n"})
    done = repo.lintkit("doctor")
    shown = facts(done)
    assert done.status == 2 and "cache" in shown
    assert "'nowhere'" in shown["base"] and "./missing" in shown["clang-format"]
    assert ".style.yapf: it has no [style] section" in shown["yapf"]


def test_for_a_path_it_covers_rules_and_tools_that_are_off(repo):
    config = """
tools.yapf.enabled = false
rules.no-cc = {kind = "path", forbid = ["*.cc"]}
rules.no-fatal = {kind = "pattern", forbid = "FATAL", exclude = ["a.*"]}
"""
    repo.commit({"lintkit.toml": config, "a.cc": ""})
    shown = facts(repo.lintkit("doctor", "a.cc"))
    assert [shown[name] for name in ("yapf", "bidi", "no-cc", "no-fatal")] == [
        "not enabled",
        "applies",
        "forbidden if new",
        "excluded by 'a.*'",
    ]


def test_for_a_path_it_names_the_style_file_or_the_line_that_excludes_it(repo):
    repo.commit(
        {
            "lintkit.toml": 'exclude = ["gen/"]\n',
            ".yapfignore": "src/old*\n",
            "src/.style.yapf": "[style]\n",
            "src/a.py": "",
            "src/old.py": "",
            "src/gen/g.py": "",
            "src/.torch_pin": "",
        }
    )

    def about(path):
        return facts(repo.lintkit("doctor", path, cwd="src"))

    assert about("a.py")["yapf"] == "applies; settings: src/.style.yapf"
    assert about("a.py")["clang-format"] == "not a kind of file that it takes"
    assert about("gen/g.py")["yapf"] == "excluded by 'gen/'"
    assert about("old.py")["yapf"] == "excluded by 'src/old*' in .yapfignore"
    assert "1 file: excluded by 'gen/'" in about(".")["yapf"]
    assert about(".torch_pin")["pins"] == "src/.torch_pin is a pin"
    assert repo.lintkit("doctor", "missing.py").status == 2


def test_it_lists_hooks_and_the_stages_that_need_a_git_hook(repo):
    hooks = config(
        published("no-todo"),
        local("slow", "true", stages=["manual"], types=["python"], exclude="^gen/"),
        local("subject", "true", stages=["commit-msg"]),
    )
    repo.commit(hooks | {"a.txt": "", "a.py": "", "gen/b.py": "", "a.cc": ""})
    done = repo.lintkit("doctor")
    shown = facts(done)
    assert done.status == 0 and shown["config"] == "none, so the hooks run"
    assert shown["no-todo"].startswith("v1, 1 file; a script hook from file://")
    assert shown["slow"] == "1 file; a system hook (local), stage manual"
    assert shown["commit-msg"] == "subject"
    assert "lintkit install -t commit-msg" in done.out
    assert "No tool covers 1 .cc file" in done.out and ".py file" not in done.out
    assert facts(repo.lintkit("doctor", "a.py"))["no-todo"] == "not matched by the hook's `files`"
    repo.write(config(published("no-such-id")))
    broken = repo.lintkit("doctor")
    assert broken.status == 2 and "is not present in repository" in facts(broken)["no-such-id"]


def test_a_manual_hook_whose_program_is_absent_is_named_and_exits_0(repo):
    repo.commit(config(local("deep", "no-such-program", stages=["manual"])) | {"a.py": ""})
    done = repo.lintkit("doctor")
    assert done.status == 0 and "no program no-such-program" in facts(done)["deep"]


def test_the_environment_of_a_manual_hook_is_not_built(repo):
    hook = local("deep", "deep", "python", stages=["manual"], additional_dependencies=["./absent"])
    repo.commit(config(hook) | {"a.py": ""})
    done = repo.lintkit("doctor")
    assert done.status == 0 and "installing" not in done.err and "absent" not in done.all


@needs.posix
def test_it_says_when_pre_commit_was_installed_over_lintkit(repo):
    repo.commit(config(local("no-todo", "TODO", "pygrep")))
    repo.lintkit("install")
    repo.run(str(BIN / "pre-commit"), "install")
    done = repo.lintkit("doctor")
    assert "pre-commit was installed over lintkit, so both run" in facts(done)["pre-commit"]
    assert "in place of pre-commit: lintkit install" in done.out


@pytest.mark.parametrize("formatter", ["", preset("ruff-format")])
def test_it_says_when_python_has_no_formatter(repo, formatter):
    repo.commit(LINTRUNNER)
    repo.lintkit("init")
    repo.write({"lintkit.toml": repo.read("lintkit.toml") + formatter})
    assert ("Python has no formatter" in repo.lintkit("doctor").out) == (not formatter)


def test_a_table_for_a_hook_that_is_not_there_is_pointed_out(repo):
    tables = "".join(f'pre-commit.hooks.{name}.level = "warning"\n' for name in ("todo", "tood"))
    repo.commit(config(local("todo", "TODO", "pygrep")) | {"lintkit.toml": tables})
    assert re.findall(r"hooks.(\w+)\] has no effect", repo.lintkit("doctor").out) == ["tood"]


def test_for_a_path_it_names_the_settings_of_linters(repo):
    tables = "tools.ruff = {}\ntools.clang-tidy = {}\n"
    settings = {"src/ruff.toml": "", ".clang-tidy": "Checks: 'misc-*'\n"}
    repo.commit({"lintkit.toml": tables, "src/a.py": "", "src/a.cc": ""} | settings)
    assert facts(repo.lintkit("doctor", "src/a.py"))["ruff"] == "applies; settings: src/ruff.toml"
    shown = facts(repo.lintkit("doctor", "src/a.cc"))
    assert shown["clang-tidy"] == "applies; settings: .clang-tidy"
