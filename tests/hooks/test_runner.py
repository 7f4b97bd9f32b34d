import shlex

from tests.hooks.conftest import OLD, PINNED_YAPF, ROOT, runner_config
from tests.support.repo import LINTKIT, Repo

BAD, GOOD = OLD + "new=2\n", OLD + "new = 2\n"


def configure(repo, **options):
    repo.commit({".pre-commit-config.yaml": runner_config(repo.home, **options)})


def test_all_files_and_files_judge_whole_where_a_plain_run_judges_the_staged_change(managed):
    managed.stage({"a.py": GOOD})
    assert managed.by_hand().status == 0
    for options in (["--all-files"], ["--files", "a.py"]):
        refused = managed.by_hand(*options)
        assert refused.status != 0 and "+old = 1" in refused.all
    assert managed.by_hand("--files", "docs/notes.txt").status == 0
    managed.paste(refused.fix_command)
    assert managed.read("a.py") == "old = 1\nnew = 2\n"


def test_a_range_answers_only_for_its_change(managed):
    managed.commit({"a.py": BAD})
    refused = managed.by_hand("--from-ref", "master", "--to-ref", "HEAD")
    assert refused.status != 0 and "+new = 2" in refused.all and "+old = 1" not in refused.all


def test_the_fix_hook_edits_files_and_never_stages(managed):
    configure(managed, hook="lintkit-fix")
    managed.stage({"a.py": BAD})
    managed.write({"untracked.py": "u=1\n"})
    refused = managed.try_commit()
    assert refused.status != 0 and "Fixed a.py" in refused.all and "untracked" not in refused.all
    assert (managed.read("a.py"), managed.git("show", ":a.py")) == (GOOD, BAD.strip())
    assert managed.try_commit("-a").status == 0


def test_the_runners_exclude_and_args_hold(managed):
    configure(managed, more="exclude: ^vendor/\n        args: [--skip, clang-format]")
    managed.stage({"vendor/v.py": "v=1\n", "a.cc": "int  a;\n", "-b.py": "b=1\n"})
    refused = managed.try_commit()
    assert "FAILED: 1 finding in 1 file" in refused.all
    managed.paste(refused.fix_command)
    assert managed.try_commit().status == 0
    assert managed.read("vendor/v.py") == "v=1\n"


def test_a_change_of_style_has_untouched_files_judged(managed):
    managed.commit({".style.yapf": "[style]\n", "b.py": "if a:\n    b\n"})
    managed.stage({".style.yapf": "[style]\nindent_width = 2\n"})
    assert "+  b" in managed.try_commit().all


def test_an_additional_dependency_meets_a_pin_with_no_network(managed, tmp_path):
    managed.commit({"lintkit.toml": f'[tools.yapf]\nversion = "{PINNED_YAPF}"\n'})
    managed.stage({"a.py": BAD})
    refused = managed.try_commit(
        env={"PIP_NO_INDEX": "1", "LINTKIT_CACHE_DIR": str(tmp_path / "c")}
    )
    assert "yapf formats this" in refused.all and "installing" not in refused.all


def test_a_list_that_the_runner_splits_is_all_judged_with_short_fix_commands(managed):
    padding = {f"docs/{'n' * 200}{n}.txt": "" for n in range(800)}
    managed.stage(padding | {f"src/f{n}.py": "f=1\n" for n in range(200)})
    refused = managed.try_commit()
    assert refused.all.count("+f = 1") == 200
    assert len(refused.fix_command) < 600


def test_a_nested_prek_project_is_judged_by_the_real_index(native):
    native.stage({"docs/b.py": "b=1\n"})
    done = native.lintkit("hook", "check", "b.py", cwd="docs", env={"GIT_INDEX_FILE": ".git/index"})
    assert done.status == 1 and "docs/b.py:1" in done.out


def test_the_wheel_that_the_runner_built_ships_the_hook_scripts(managed, tmp_path):
    managed.stage({"a.py": BAD})
    program = shlex.split(managed.try_commit().fix_command)[0]
    fresh = Repo.create(tmp_path / "fresh")
    assert program != LINTKIT and fresh.run(program, "install").status == 0
    assert fresh.read(".git/hooks/pre-push") == (ROOT / "hooks/pre-push").read_text()


def test_install_prints_the_lines_for_the_runners_config_and_changes_nothing(managed):
    before = managed.contents()
    done = managed.lintkit("install")
    assert done.status == 0 and "- id: lintkit" in done.out
    assert f"{managed.manager} install --hook-type" in done.out
    assert managed.contents() == before
