"""What a hook gets besides the judged files: ignored modules, submodules, HOME, git and input."""

import os
import zipfile

import pytest

from tests.checkout.projects import everything_in, hook, succeed
from tests.support import hooks, needs, tools
from tests.support.hooks import local, real, write_scripts
from tests.support.repo import LINTKIT, Repo
from tests.support.tools import config, found, preset, script

pytestmark = needs.posix

API = "def ask(number: int) -> None: ...\n"
MYPY = preset("mypy", 'args = ["--ignore-missing-imports"]')


def add_submodule(repo, tmp_path, files, path="sub"):
    inner = Repo.create(tmp_path / f"inner-{path}")
    inner.commit(files)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", inner.path, path)
    return inner


def status_of(repo, entry, **options):
    repo.stage(hook(entry) | {"a.txt": "text\n"})
    return repo.check("--staged", **options).status


@pytest.mark.parametrize(
    "tool", [MYPY, preset("pylint", 'args = ["--errors-only"]')], ids=["mypy", "pylint"]
)
def test_a_wrong_call_into_a_generated_module_or_a_submodule_fails(repo, tmp_path, tool):
    add_submodule(repo, tmp_path, {"__init__.py": API})
    repo.branch(config(tool) | {".gitignore": "*_pb2.py\n", "api_pb2.py": API})
    repo.write({"a.py": "import api_pb2\nimport sub\n\napi_pb2.ask()\nsub.ask()\n"})
    assert repo.check().places == [("a.py", 4), ("a.py", 5)]


def test_isort_takes_an_ignored_package_for_first_party(repo):
    repo.branch(config(preset("isort")) | {".gitignore": "aaa/\n"})
    repo.write({"a.py": "import numpy\n\nimport aaa\n"})
    assert repo.check().status == 1
    repo.write({"aaa/__init__.py": ""})
    assert repo.check().status == 0


@pytest.mark.parametrize("changed, places", [("api.proto", [("old.py", 2)]), ("other.proto", [])])
def test_what_a_changed_source_breaks_through_its_generated_module_is_new(repo, changed, places):
    caller = {"old.py": "import api_pb2\napi_pb2.ask()\n", "new.py": "", "api.proto": ""}
    repo.branch(config(MYPY) | caller | {".gitignore": "*_pb2.py\n", "api_pb2.py": API})
    repo.write({changed: "changed\n"})
    assert repo.check().places == places
    repo.write({"new.py": "x = 1\n"})
    assert repo.check().places == places


@pytest.mark.parametrize(
    "module, header, make, changed, is_new",
    [
        ("models.py", "# Made from schema.yaml.\n", "", "schema.yaml", True),
        ("models.py", "", "models.py: data/schema.yaml\n", "data/schema.yaml", True),
        ("models/__init__.py", "", "\tgen -o models/ schema.yaml\n", "schema.yaml", True),
        ("models.py", "", "\tgen > models.py\n", "Makefile", True),
        ("models.py", "# From schema.yaml\n", "models.py: schema.yaml\n", "a-schema.yaml", False),
        ("models.py", "", "test: schema.yaml\n", "schema.yaml", False),
    ],
)
def test_a_module_is_taken_for_made_from_a_file_that_it_is_named_with(
    repo, module, header, make, changed, is_new
):
    files = {"old.py": "import models\nmodels.ask()\n", "Makefile": make, module: header + API}
    repo.branch(config(MYPY) | files | {".gitignore": "models.py\nmodels/\n"})
    repo.write({changed: f"{make}# changed\n", "new.py": "x = 1\n"})
    assert repo.check().places == [("old.py", 2)] * is_new


def test_a_module_that_is_generated_again_ends_a_cached_result(repo):
    repo.branch(config(MYPY) | {".gitignore": "*_pb2.py\n", "api_pb2.py": API})
    repo.write({"a.py": "import api_pb2\napi_pb2.ask(1)\n"})
    assert repo.check().status == 0
    repo.write({"api_pb2.py": API.replace("int", "str")})
    assert repo.check().status == 1


def test_of_what_git_ignores_only_modules_and_their_packages_are_there(repo):
    there = ["gen/v1/x_pb2.py", "made/__init__.py", "made/deep/a.pyi", "pkg/_c.abi3.so"]
    absent = [".env", "build/a.o", "build/conf.py", "made/data.bin", "pkg/a.o", "not-a-name/a.py"]
    ignore = ".env\nbuild/\ngen/\nmade/\nnot-a-name/\n*.o\n*.so\n"
    repo.write(dict.fromkeys([*there, *absent, "pkg/a.c"], "") | {".gitignore": ignore})
    repo.stage(hook("sh -c 'git ls-files -oi --exclude-standard; exit 1'") | {"a.txt": ""})
    assert repo.check("--staged").json["findings"][0]["message"].split("\n")[:5] == there


def test_writes_reach_neither_the_developers_modules_and_submodules_nor_the_next_run(
    repo, tmp_path
):
    add_submodule(repo, tmp_path, {"f": "kept\n"})
    repo.write({".gitignore": "*_pb2.py\n", "api_pb2.py": "kept\n"})
    check = "grep kept sub/f && grep kept api_pb2.py && test ! -e sub/new"
    repo.stage(hook(f"sh -c '{check} && echo | tee sub/f sub/new api_pb2.py'") | {"a.txt": ""})
    before = everything_in(repo.path)
    for _ in range(2):
        assert (done := repo.check("--staged")).status == 0, done
    assert everything_in(repo.path) == before


def test_a_submodule_inside_a_submodule_is_there(repo, tmp_path):
    middle = add_submodule(repo, tmp_path, {"f": ""})
    add_submodule(middle, tmp_path, {"g": ""}, "deep")
    middle.commit()
    succeed(repo, "git -c protocol.file.allow=always submodule update --init --remote --recursive")
    assert status_of(repo, "sh -c 'cd su?/de?p && test -f g'") == 0


@pytest.mark.parametrize("target, status", [("sub/f", 0), ("out", 0), ("out/f", 0), ("out/no", 1)])
def test_check_symlinks_follows_a_link_into_a_submodule_or_an_ignored_folder(
    repo, tmp_path, target, status
):
    add_submodule(repo, tmp_path, {"f": ""})
    (repo.path / "link").symlink_to(target)
    repo.write({".gitignore": "out/\n", "out/f": ""})
    repo.stage(hooks.config(real("check-symlinks", types=["symlink"])))
    assert repo.check("--staged").status == status


def use_lfs(repo):
    succeed(repo, "git lfs install --local && git lfs track '*.json'")


def use_a_cipher(repo):
    repo.git("config", "filter.cipher.clean", "gzip -n")
    repo.git("config", "filter.cipher.smudge", "gunzip")
    repo.write({".gitattributes": "*.json filter=cipher\n"})


FILTERS = [pytest.param(use_lfs, marks=needs.programs("git-lfs")), use_a_cipher]


@pytest.mark.parametrize("use_filter", FILTERS)
def test_a_file_under_a_filter_is_judged_in_its_working_form(repo, use_filter):
    use_filter(repo)
    repo.commit(hooks.config(real("check-json", types=["json"])))
    repo.stage({"a.json": "{}\n"})
    repo.write({"a.json": "{\n"})
    assert [repo.check("--staged").status, repo.check("--all").status] == [0, 1]


@pytest.mark.parametrize("use_filter", FILTERS)
def test_a_script_reads_a_filtered_file_that_it_is_not_given(repo, use_filter):
    use_filter(repo)
    repo.commit({"a.json": "secret\n"})
    assert status_of(repo, "sh -c 'grep secret *.json && git diff --exit-code'") == 0


@needs.programs("git-lfs")
@pytest.mark.parametrize("name", ["detect-private-key", "trailing-whitespace-fixer"])
def test_a_hook_is_not_spared_a_file_for_what_its_pointer_lacks(repo, name):
    use_lfs(repo)
    repo.commit(hooks.config(real(name, files="json$")))
    repo.stage({"a.json": "BEGIN RSA " + "PRIVATE KEY \n"})
    assert repo.check("--staged").status == 1


@needs.programs("go")
def test_go_finds_the_modules_in_the_developers_home(repo, tmp_path):
    home, source = tmp_path / "home", tmp_path / "proxy/example.invalid/lib/@v"
    library = {"go.mod": "module example.invalid/lib\n", "lib.go": "package lib\nfunc F() {}\n"}
    Repo(source).write({"v1.0.0.mod": library["go.mod"], "v1.0.0.info": '{"Version":"v1.0.0"}'})
    with zipfile.ZipFile(source / "v1.0.0.zip", "w") as archive:
        for name, content in library.items():
            archive.writestr(f"example.invalid/lib@v1.0.0/{name}", content)
    env = {"HOME": str(home), "GOFLAGS": "-modcacherw", "GOSUMDB": "off", "GOPROXY": "off"}
    env |= {"GOCACHE": f"{os.environ['LINTKIT_TEST_INSTALLS']}/go", "CGO_ENABLED": "0"}
    text = 'package app\nimport "example.invalid/lib"\nfunc G() { lib.F(%s) }\n'
    repo.write(
        {"go.mod": "module app\ngo 1.20\nrequire example.invalid/lib v1.0.0\n", "a.go": text % ""}
    )
    succeed(repo, "go mod tidy", env=env | {"GOPROXY": (tmp_path / "proxy").as_uri()})
    repo.stage(hook("go vet ./...", files="go$", pass_filenames=False))
    assert repo.check("--staged", env=env).status == 0
    repo.stage({"a.go": text % "1"})
    assert repo.check("--staged", env=env).status == 1


# It needs a login, and then checks that all which git borrows is mounted, read-only.
DOCKER = """\
#!/bin/sh
test "$1" = run || { echo '{}'; exit; }
test -f "$HOME/.docker/config.json" || exit 1
borrowed=$(git count-objects -v | sed -n 's/^alternate: //p')
test -n "$borrowed" || exit 1
for folder in $borrowed; do
    echo "$*" | grep -qF -- "--volume=$folder:$folder:ro" || exit 1
done
"""


def test_a_docker_hook_has_its_login_and_the_objects_that_git_borrows(repo, tmp_path):
    write_scripts(Repo(tmp_path), {"bin/docker": DOCKER, "home/.docker/config.json": "{}"})
    env = {"HOME": str(tmp_path / "home"), "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    repo.stage(hooks.config(local("image", "some-image", "docker_image")))
    done = repo.check("--staged", env=env)
    assert done.status == 0, done


@pytest.mark.parametrize("more, status", [("", 1), ("reads = []", 0)])
def test_only_a_tool_whose_results_are_not_cached_has_the_developers_home(
    repo, tmp_path, more, status
):
    Repo(tmp_path).write({"home/.personal": ""})
    source = "import os\nraise SystemExit(os.path.exists(os.path.expanduser('~/.personal')))"
    repo.write(config(script(more=more)) | {"ci/mine.py": source, "a.txt": ""})
    assert repo.check(env={"HOME": str(tmp_path / "home")}).status == status


@pytest.mark.parametrize(
    "url, shown",
    [
        ("https://me:secret@example.invalid/a.git", "https://example.invalid/a.git"),
        ("https://token@example.invalid/a.git", "https://example.invalid/a.git"),
        ("ssh://git:secret@example.invalid:22/a.git", "ssh://git@example.invalid:22/a.git"),
        ("git@example.invalid:a.git", "git@example.invalid:a.git"),
    ],
)
def test_git_tells_the_user_and_the_remotes_without_credentials(repo, url, shown):
    repo.git("config", "user.name", 'A "B" \\ C; D')
    repo.git("remote", "add", "origin", url)
    ask = "sh -c 'git config user.name; git remote get-url origin; exit 1'"
    repo.stage(hook(ask) | {"a.txt": ""})
    told = repo.check("--staged").json["findings"][0]["message"]
    assert told.split("\n")[:2] == ['A "B" \\ C; D', shown]


def test_a_plug_in_that_needs_a_secret_gets_advice_that_works(repo):
    plug_in = "import os\nfrom mypy.plugin import Plugin\nos.environ['SECRET_KEY']\n"
    files = {
        "mypy.ini": "[mypy]\nplugins = own.py\n",
        "own.py": f"{plug_in}plugin = lambda _: Plugin\n",
    }
    repo.write(config(MYPY) | files)
    assert 'pass-env = ["SECRET_KEY"]' in repo.lintkit("check", env={"SECRET_KEY": "x"}).all
    repo.write(config(MYPY, top='pass-env = ["SECRET_KEY"]'))
    assert repo.check(env={"SECRET_KEY": "x"}).status == 0


def test_a_config_cannot_ask_for_the_token_of_the_job(repo):
    repo.write({"lintkit.toml": 'pass-env = ["GITHUB_TOKEN", "MY_TOKEN"]\n[pre-commit]\n'})
    entry = """sh -c 'test "$GITHUB_TOKEN$MY_TOKEN" = mine'"""
    assert status_of(repo, entry, env={"GITHUB_TOKEN": "job", "MY_TOKEN": "mine"}) == 0


@needs.programs("rg")
def test_rg_searches_the_files_and_not_its_standard_input(repo):
    repo.write({"b.c": "// FIXME\n"})
    assert status_of(repo, "bash -c '! rg FIX[M]E'") == 1


@needs.programs("cargo")
def test_cargo_keeps_its_build_and_still_sees_each_edit(repo, tmp_path):
    manifest = '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n'
    repo.write(
        {"Cargo.toml": manifest, "src/lib.rs": "fn f() -> u8 { 1   }\n", ".gitignore": "target\n"}
    )
    succeed(repo, "cargo generate-lockfile --offline")
    repo.commit(hook(f"sh -c 'cargo check --offline 2>{tmp_path}/log'"))
    for text in ("one\n", "two\n"):
        repo.stage({"a.txt": text})
        assert repo.check("--staged").status == 0
    assert "Checking" not in (tmp_path / "log").read_text()
    repo.stage({"src/lib.rs": "fn f() -> u8 { 1.0 }\n"})
    assert repo.check("--staged").status == 1


def test_the_change_and_its_base_each_keep_their_own_caches(repo):
    source = """import pathlib
cache, text = pathlib.Path(".own_cache"), open("a.txt").read()
cache.mkdir(exist_ok=True)
(cache / text).touch()
print("a.txt:1: it has seen", *sorted(one.name for one in cache.iterdir()))
"""
    repo.branch(config(script()) | {"ci/mine.py": source, "a.txt": "base"})
    for text in ("one", "two"):
        repo.write({"a.txt": text})
        done = repo.check()
    assert [one["message"] for one in done.json["findings"]] == ["it has seen one two"]


def test_a_killed_runs_tool_cannot_write_into_the_next_runs_checkout(repo, tmp_path):
    note = tmp_path / "place"
    repo.stage(hook(f"sh -c 'pwd >{note}; kill -9 $PPID'") | {"a.txt": "new work\n"})
    assert repo.check("--staged").status == -9
    late_write = f"echo old draft >$(cat {note})/a.txt; true"
    repo.stage(hook(f"sh -c '{late_write}'"))
    repo.lintkit("fix", "--staged")
    assert repo.read("a.txt") == "new work\n"


def test_a_new_file_that_a_hook_stages_is_a_finding(repo):
    repo.stage(hook("sh -c 'echo made >new.c; git add new.c; touch report'") | {"a.txt": ""})
    assert [path for _, path, _ in found(repo.check("--staged"))] == ["new.c"]


def test_a_cache_that_a_command_names_is_the_checkouts_own(repo):
    entry = "sh -c 'mkdir -p $0 && date > $0/state' .tool_cache/"
    files = {".gitignore": ".tool_cache/\n", ".tool_cache/state": "mine\n", "a.txt": ""}
    repo.commit(hooks.config(local("mine", entry, pass_filenames=False)) | files)
    assert repo.check("--all").status == 0 and repo.read(".tool_cache/state") == "mine\n"


@needs.posix
def test_mypy_finds_a_folder_beside_the_repository_that_its_settings_name(repo, tmp_path):
    Repo(tmp_path / "library").write({"shapes.py": "def area(side: int) -> int: ...\n"})
    settings = {"mypy.ini": "[mypy]\nmypy_path = ../library\nignore_missing_imports = True\n"}
    repo.branch(tools.config(tools.preset("mypy")) | settings | {"a.py": "import shapes\n"})
    repo.write({"a.py": "import shapes\nshapes.area('wide')\n"})
    assert repo.check().places == [("a.py", 2)]


@needs.linux
def test_a_cache_that_cannot_hold_the_checkout_changes_no_verdict(repo, tmp_path):
    cache = tmp_path.joinpath(*["c" * 200] * 18)  # so that the file's full name is too long
    repo.stage(
        hook("sh -c '! grep -Hn bad \"$@\"' -") | {f"{'d' * 250}/{'e' * 250}/a.txt": "bad\n"}
    )
    done = repo.check("--staged", env={"LINTKIT_CACHE_DIR": str(cache)})
    assert done.status == 1 and [line for _, line in done.places] == [1]


def test_a_checkout_that_can_be_written_nowhere_is_named_as_the_cause(repo):
    assert status_of(repo, "true") == 0
    repo.stage({"a.txt": "text\n" * 20_000})
    done = repo.paste(f"ulimit -f 16; {LINTKIT} check --staged")
    assert done.status == 2 and "cannot write a private checkout" in done.err
