"""A config that only prek can run means to lintkit what it means to prek."""

import random
import re

import pytest
import yaml

from lintkit.tools.hooks.prek_manifest import BUILTIN_HOOKS, PREK_VERSION
from tests.support import needs
from tests.support.hooks import HOOK_FILE, config, failed, local, real, write_scripts
from tests.support.repo import BIN, Repo

pytestmark = needs.posix

NO_BAD = local("no-bad", "bad", "pygrep", files=r"\.txt$")
NO_BAD_YAML = config(NO_BAD)[HOOK_FILE]
# An inline table on several lines is TOML 1.1.
NO_BAD_TOML = """\
repos = [{
  repo = "local",
  hooks = [{ id = "no-bad", name = "no-bad", entry = "bad", language = "pygrep", files = "txt" }],
}]
"""
EMPTY = config()


def prek(repo, *args, **options):
    return repo.run(str(BIN / "prek"), "--refresh", "--color=never", *args, **options)


def builtin(name, **keys):
    return {"repo": "builtin", "hooks": [{"id": name, **keys}]}


def below(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def logging(name, log, **keys):
    """A hook that writes down where it runs, and each file that it is given."""
    script = f'for f; do echo {name} "$(git rev-parse --show-prefix)" "$f" >> {log}; done'
    return local(name, script, shell="sh", **keys)


def given_by_both(repo, log):
    """What the logging hooks were given by lintkit, and by prek."""
    logs = []
    for run in (lambda: repo.check("--all", "--skip=bidi"), lambda: prek(repo, "run", "-a")):
        log.write_text("")
        done = run()
        assert done.status == 0, done
        logs.append(set(log.read_text().splitlines()))
    return logs


@pytest.mark.parametrize(
    "name, text",
    [
        ("prek.toml", NO_BAD_TOML),
        ("prek.toml", "\ufeff" + NO_BAD_TOML.replace("\n", "\r\n")),
        (".pre-commit-config.yml", NO_BAD_YAML),
        ("pyproject.toml", f"[tool.prek]\n{NO_BAD_TOML}"),
        ("Cargo.toml", f"[workspace.metadata.prek]\n{NO_BAD_TOML}"),
    ],
    ids=["toml", "toml from Windows", "yml", "pyproject", "cargo"],
)
def test_every_name_of_a_config_is_run(repo, name, text):
    repo.commit({name: text, "a.txt": "bad\n"})
    assert failed(repo.check("--all")) == {"no-bad"}


def test_a_manifest_that_only_depends_on_prek_is_no_config(repo):
    manifest = '[tool.poetry.dependencies]\nprek = {version = "0.6"}\n'
    repo.commit({"pyproject.toml": manifest, "a.py": "x=1\n"})
    assert failed(repo.check("--all")) == {"yapf"}


def test_of_two_configs_in_a_folder_preks_choice_runs_with_a_warning(repo):
    repo.commit(EMPTY | {"prek.toml": NO_BAD_TOML, "a.txt": "bad\n"})
    done = repo.check("--all")
    assert failed(done) == {"no-bad"} and HOOK_FILE in " ".join(done.json["notes"])


def test_configs_in_sub_folders_are_found_and_given_files_as_under_prek(repo, tmp_path):
    log = tmp_path / "log"
    folders = {
        "a": {"exclude": "^gen/"},
        "a/b": {"orphan": True},
        "a/b/c": {},
        "a b": {"files": {"glob": "*.txt"}},
        **{name: {} for name in (".hidden", "{{cookiecutter.x}}", "p/no", "p/yes", "build/x")},
    }
    files = config(logging("root", log), exclude="^a/gen/")
    for number, (folder, keys) in enumerate(folders.items()):
        own = config(logging(f"h{number}", log), **keys) | {"x.txt": "", "gen/y.py": ""}
        files |= below(folder, own)
    repo.commit(files)
    repo.commit({"p/.prekignore": "/*\n!/yes\n", ".gitignore": "build/\n"})
    ours, theirs = given_by_both(repo, log)
    assert ours == theirs and {line.split()[0] for line in ours} == {
        *("root", "h0", "h1", "h2", "h3", "h7")
    }


def test_globs_and_expressions_choose_the_files_that_they_do_under_prek(repo, tmp_path):
    log, chance = tmp_path / "log", random.Random(0)
    parts = ["*", "**", "a", "*.py", "?", "[ab]*", "[!a]*", "{a,b}", "*.{py,t?t}", "a**", r"\[x]"]
    globs = ["/".join(chance.choices(parts, k=chance.randint(1, 3))) for _ in range(40)]
    patterns = [{"glob": one} for one in (*globs, globs[:3], [], "{**/a,b/**}", "a,b")]
    patterns += [r"[[:digit:]]", r"\p{Lu}", r"(?<x>a)/", r"^(?i)A"]
    hooks = [logging(f"h{n}", log, files=pattern) for n, pattern in enumerate(patterns)]
    names = "x", "a.py", "a/a/a", "a/b.txt", "a/c/b.py", "b/a", "b/.py", "B1", "c/[x]", "a,b"
    repo.commit(config(*hooks) | dict.fromkeys(names, ""))
    ours, theirs = given_by_both(repo, log)
    assert ours == theirs and len(ours) > 80


def test_a_hook_in_a_sub_folder_has_its_messages_placed_and_its_old_ones_forgiven(repo):
    ruff = config(real("ruff", "ruff check --config=lint.toml", types=["python"]))
    own = ruff | {"lint.toml": 'lint.select = ["F821"]\n', "a.py": "old\n"}
    repo.branch(EMPTY | below("sub", own) | {"a.py": ""}, {"sub/a.py": "old\nnew\n"})
    done = repo.check()
    assert failed(done) == {"sub:ruff"} and done.places == [("sub/a.py", 2)]


def test_a_settings_file_that_a_hook_in_a_sub_folder_names_is_watched(repo):
    ruff = config(real("ruff", "ruff check --config=conf/lint.toml", types=["python"]))
    own = ruff | {"conf/lint.toml": 'lint.select = ["F401"]\n', "a.py": "old\n"}
    repo.branch(EMPTY | below("sub", own))
    assert repo.check("--all").status == 0
    repo.write({"sub/conf/lint.toml": 'lint.select = ["F821"]\n'})
    assert repo.check().places == [("sub/a.py", 1)]


def test_a_script_in_a_sub_folder_needs_no_executable_bit(repo):
    own = config(local("own", "{config_dir}/check.sh", "script", files="txt"))
    script = {"check.sh": '#!/bin/sh\n! grep -Hn bad "$@"\n', "a.txt": "bad\n"}
    repo.commit(EMPTY | below("sub", own | script))
    assert repo.check("--all").places == [("sub/a.txt", 1)] and prek(repo, "run", "-a").status == 1


def test_preks_selectors_choose_and_skip_hooks(repo):
    own = config(NO_BAD) | {"a.txt": "bad\n"}
    repo.commit(own | below("a", own) | below("a/b", own))
    assert failed(repo.check("--all", "--only", "a/")) == {"a:no-bad", "a/b:no-bad"}
    assert failed(repo.check("--all", "--skip", "a:no-bad")) == {"no-bad", "a/b:no-bad"}
    assert failed(repo.check("--all", env={"PREK_SKIP": "a/b/,.:no-bad"})) == {"a:no-bad"}


def test_exclude_leaves_out_a_config(repo):
    repo.commit(EMPTY | {"vendor/prek.toml": "not TOML", "a.txt": ""})
    assert repo.check("--all").json["errors"][0]["path"] == "vendor/prek.toml"
    repo.write({"lintkit.toml": 'exclude = ["vendor/"]\n[pre-commit]\n'})
    assert repo.check("--all").status == 0


def test_priority_and_depth_order_the_edits_as_under_prek(repo, tmp_path):
    def replacing(old, new, **keys):
        return local(old, f"perl -pi -e s/^{old}/{new}/", files="txt", **keys)

    root = config(
        replacing("two", "late", priority="last"),
        replacing("one", "wrong"),
        replacing("two", "early", priority=0),
        priorities={"last": 9},
    )
    repo.commit(root | below("sub", config(replacing("one", "two")) | {"a.txt": "one\n"}))
    theirs = repo.clone(tmp_path / "theirs")
    prek(theirs, "run", "-a")
    repo.lintkit("fix", "--all")
    assert repo.read("sub/a.txt") == theirs.read("sub/a.txt") == "early\n"


def test_shell_runs_the_entry_as_a_script_that_stops_at_a_failure(repo):
    entry = 'test "$1" = first\nfalse | true\necho reached\n'
    repo.commit(config(*(local(one, entry, shell=one, args=["first"]) for one in ("sh", "bash"))))
    assert failed(repo.check("--all")) == {"bash"}


def test_env_is_laid_over_the_manifests_and_the_configs_default(repo, tmp_path):
    source = Repo.create(tmp_path / "source")
    hook = local("env", 'test "$A $B $C" = "default manifest 3"', shell="sh")["hooks"][0]
    manifest = yaml.safe_dump([hook | {"env": {"B": "manifest", "C": "manifest"}}])
    rev = source.commit({".pre-commit-hooks.yaml": manifest})
    entry = {"repo": str(source.path), "rev": rev, "hooks": [{"id": "env", "env": {"C": 3}}]}
    repo.commit(config(entry, default_env=dict.fromkeys("ABC", "default")))
    assert repo.check("--all").status == prek(repo, "run", "-a").status == 0


def test_a_new_env_is_a_change_of_settings(repo):
    def banning(word):
        return config(
            local("ban", '! grep -Hn $WORD "$@"', shell="sh", files="txt", env={"WORD": word})
        )

    repo.branch(banning("bad") | {"a.txt": "worse\n"}, banning("worse"))
    assert repo.check().places == [("a.txt", 1)]


def test_env_holds_while_a_hook_is_installed(repo, tmp_path):
    (tmp_path / "constraints.txt").write_text("six<0\n")
    env = {"UV_CONSTRAINT": str(tmp_path / "constraints.txt")}
    repo.commit(config(local("a", "true", "python", additional_dependencies=["six"], env=env)))
    done = repo.check("--all", env={"PRE_COMMIT_HOME": str(tmp_path / "store")})
    assert "six<0" in done.json["errors"][0]["message"]


def test_pass_filenames_limits_the_files_of_one_call(repo, tmp_path):
    log = tmp_path / "log"
    hook = local("two", f"echo $# >> {log}", shell="sh", files="txt", pass_filenames=2)
    repo.commit(config(hook) | {f"{number}.txt": "" for number in range(5)})
    assert repo.check("--all").status == 0 and sorted(log.read_text().split()) == ["1", "2", "2"]


def test_include_deleted_gives_a_hook_the_files_that_a_change_removes(repo):
    def guard(name, **keys):
        return local(name, 'ls "$@"', shell="sh", types=["python"], **keys)

    repo.commit(config(guard("told", include_deleted=True), guard("plain")) | {"a.py": ""})
    repo.git("rm", "a.py")
    assert failed(repo.check("--staged")) == {"told"} and prek(repo, "run").status == 1


def test_preks_own_hook_refuses_to_go_without_the_deleted_files_that_it_asks_for(repo):
    repo.commit(config(builtin("deny-filename-pattern", args=["a"], include_deleted=True)))
    assert "deleted files" in repo.check("--all").json["errors"][0]["message"]


def test_preks_own_hook_is_given_a_broken_link(repo):
    repo.commit(config(builtin("check-symlinks")))
    (repo.path / "[broken] link").symlink_to("nothing")
    repo.git("add", ".")
    assert failed(repo.check("--staged")) == {"check-symlinks"}


def test_stage_fixed_lets_a_commit_through_with_that_hooks_fixes(repo):
    hooks = builtin("trailing-whitespace", stage_fixed=True), builtin("end-of-file-fixer")
    repo.commit(config(*hooks))
    repo.lintkit("install")
    repo.stage({"a.txt": "no end"})
    assert repo.run("git", "commit", "-m", "change").status == 1
    repo.stage({"a.txt": "space \n"})
    assert repo.run("git", "commit", "-m", "change").status == 0
    assert repo.run("git", "show", "HEAD:a.txt").out == "space\n"


def test_a_script_is_found_by_its_bare_name_if_no_program_has_it(repo):
    repo.commit(config(local("own", "own.sh")) | {"own.sh": "#!/bin/sh\n"})
    assert repo.check("--all").status == prek(repo, "run", "-a").status == 0
    repo.write({"own.sh": "#!/bin/sh\nexit 1\n"})
    assert repo.check("--all").status == 1


def test_a_config_outside_the_repository_finds_the_files_beside_it(repo, tmp_path):
    shared = Repo(tmp_path / "shared")
    shared.write(config(local("rules", "test -f {config_dir}/rules", pass_filenames=False)))
    shared.write({"rules": ""})
    repo.commit({"a.txt": ""})
    assert repo.lintkit("run", "-a", "--config", str(shared.path / HOOK_FILE)).status == 0


def test_a_python_script_gets_the_dependencies_that_it_declares(repo):
    script = '#!/usr/bin/env python\n# /// script\n# dependencies = ["six"]\n# ///\nimport six\n'
    write_scripts(repo, {"check.py": script})
    repo.commit(config(local("own", "./check.py", "python")))
    assert repo.check("--all").status == 0


def test_the_rows_for_preks_own_hooks_choose_the_files_and_stages_that_prek_does(repo):
    listed = prek(repo, "util", "list-builtins", "--output-format=json").json
    assert PREK_VERSION in prek(repo, "--version").out
    assert [hook["id"] for hook in listed] == list(BUILTIN_HOOKS)
    names = "a.json a.json5 a.jsonc a.toml a.xml a.yml constraints.txt aux.c a:b d./e f. com1x"
    write_scripts(repo, dict.fromkeys(names.split(), "") | {"run": "#!/bin/sh\n"})
    (repo.path / "link").symlink_to("run")
    Repo.create(repo.path / "module").commit()
    repo.commit(config(*map(builtin, BUILTIN_HOOKS)) | {"data": b"\0"})
    # The same filters on local hooks, which take nothing from prek's own table.
    rows = [local(name, "true", **keys) for name, keys in BUILTIN_HOOKS.items()]
    (repo.path / ".git/rows.yaml").write_text(config(*rows)[HOOK_FILE])

    def chosen(*options):
        stages = [
            hook["stages"] for hook in prek(repo, *options, "list", "--output-format=json").json
        ]
        run = prek(repo, *options, "run", "-av", "--dry-run", "--stage=pre-push").out
        parts = re.split(r"(?m)^\S.*(?:Dry Run|Skipped)$", run)
        return stages, [sorted(re.findall(r"(?m)^  - (.*)|would be run", part)) for part in parts]

    assert chosen("--config=.git/rows.yaml") == chosen()


def test_builtin_hooks_fail_and_fix_as_under_prek(repo, tmp_path):
    hooks = config(
        builtin("trailing-whitespace", exclude="^keep"),
        builtin("check-jsonc"),
        builtin("check-yaml"),
        builtin("deny-pattern", args=["TODO"], files="txt"),
    )
    faults = {"a.txt": "a \n", "keep.txt": "a \n", "-b.txt": "TODO\n", "c.jsonc": "{"}
    repo.commit(hooks | faults | below("sub", config(builtin("end-of-file-fixer")) | {"d": "d"}))
    theirs = repo.clone(tmp_path / "theirs")
    ids = set(re.findall(r"- hook id: (\S+)", prek(theirs, "run", "-a").out))
    ours = failed(repo.check("--all"))
    assert {name.removeprefix("sub:") for name in ours} == ids and len(ids) == 4
    repo.lintkit("fix", "--all")
    assert repo.git("diff") == theirs.git("diff")


def test_a_builtin_fixer_leaves_old_lines_alone(repo):
    hooks = config(builtin("trailing-whitespace"))
    repo.branch(hooks | {"a.txt": "old \n\n\n"}, {"a.txt": "old \n\n\nnew \n"})
    assert repo.check().places == [("a.txt", 4)]


def test_a_builtin_hook_that_judges_commits_gets_those_of_the_push(repo, tmp_path):
    repo.commit(config(builtin("check-commit-trailers", args=["--require", "Bug"])))
    clone = repo.clone(tmp_path / "clone")
    clone.lintkit("install")
    clone.commit({"a.txt": "a\n"}, "Add a\n\nBug: 1")
    assert clone.run("git", "push", "origin", "HEAD:topic").status == 0
    clone.commit({"a.txt": "b\n"}, "Change a")
    refused = clone.run("git", "push", "origin", "HEAD:topic")
    assert refused.status == 1 and "Bug" in refused.all


def test_meta_hooks_read_a_config_that_only_prek_can(repo):
    meta = {"repo": "meta", "hooks": [{"id": "check-hooks-apply"}]}
    repo.commit(EMPTY | below("sub", config(meta, builtin("check-json"))) | {"a.json": "{}"})
    assert "check-json does not apply" in repo.lintkit("check", "--all").out
    repo.commit({"sub/a.json": "{}", "sub/pyproject.toml": "[project]\n"})
    assert repo.check("--all").status == 0


def test_values_that_yaml_would_not_take_for_text_are_text(repo):
    hook = "{id: n, name: 1.10, language: system, entry: test, args: [1.10, =, 1.10], files: ~"
    repo.commit({HOOK_FILE: f"repos: [{{repo: local, hooks: [{hook}, pass_filenames: no}}]}}]"})
    assert repo.check("--all").status == 0


@pytest.mark.parametrize(
    "files, named",
    [
        (config(builtin("no-such-hook")), "no-such-hook"),
        (config(NO_BAD, minimum_prek_version="99.0.0"), "minimum_prek_version"),
        (config(local("a", "true", priority="first")), "first"),
        (config(local("a", "true", shell="zsh")), "shell"),
        (config(local("a", "bad", "pygrep", shell="sh")), "shell"),
        (config(local("a", "true", files={"glob": "{a"})), "{a"),
        (config(local("a", "true", pass_filenames=0)), "pass_filenames"),
        (config(local("a", "true", "cobol")), "cobol"),
        (EMPTY | below("sub", config(local("a", "true", "bun"))), "bun"),
    ],
)
def test_what_cannot_be_honoured_exits_2_by_name(repo, files, named):
    repo.commit(files)
    done = repo.check("--all")
    assert done.status == 2 and named in done.json["errors"][0]["message"]


def test_a_key_that_neither_runner_knows_gives_a_warning_that_names_it(repo):
    hook = local("a", "true", pass_filename=False, groups=["ci"], **{"x-note": 1})
    repo.commit(config(hook | {"revv": "1"}, fail_slow=True, ci={}))
    done = repo.check("--all")
    named = re.findall(r"`(\S+)`", " ".join(done.json["notes"]))
    assert done.status == 0 and named == ["fail_slow", "revv", "pass_filename"]


@pytest.mark.parametrize("hook", [builtin, real], ids=["builtin", "stock"])
def test_no_commit_to_branch_guards_only_a_commit(repo, tmp_path, hook):
    guard = hook("no-commit-to-branch", always_run=True, pass_filenames=False)
    repo.branch(config(guard, NO_BAD))
    repo.commit({"a.txt": "a\n"})
    repo.git("tag", "v1")
    repo.git("switch", "master")
    repo.lintkit("install")
    remote = str(Repo.create(tmp_path / "remote", "--bare").path)
    assert repo.run("git", "push", remote, "topic", "v1").status == 0
    assert repo.check("--all").status == repo.lintkit("debt").status == 0
    repo.stage({"b.txt": "b\n"})
    refused = repo.run("git", "commit", "-m", "change")
    assert refused.status == 1 and "no-commit-to-branch" in refused.all
