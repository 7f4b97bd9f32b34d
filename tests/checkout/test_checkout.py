"""What a tool finds in the private checkout, and that nothing it does there lasts."""

import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import hooks, needs
from tests.support.repo import LINTKIT, Repo
from tests.support.tools import FIND_BAD, config, preset, script

pytestmark = needs.posix


def shell(line, more="", name="sh"):
    table = f'[tools.{name}]\nlint = ["sh", "-c", """{line}"""]\n'
    return f'{table}scope = "project"\ninclude = ["*"]\n{more}\n'


def said(repo, *options, **more):
    done = repo.check(*options, **more)
    assert done.status == 1, done
    return done.json["findings"][0]["message"].partition("\nIt fails on the base")[0].split("\n")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LINTKIT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_git_answers_as_in_a_commit_hook(repo):
    ask = "git diff --cached --name-status; git branch --show-current; git describe --tags; exit 1"
    repo.branch(config(shell(ask)) | {"gone": "x\n", "kept": ""})
    repo.git("tag", "v1")
    repo.commit({"added": "y\n"})
    (repo.path / "gone").unlink()
    os.symlink("nowhere", repo.path / "link")
    assert said(repo) == ["A\tadded", "D\tgone", "A\tlink", "topic", "v1"]


def test_a_tool_sees_all_of_a_binary_file_that_is_not_staged(repo):
    repo.write(config(shell("wc -c <data.bin; exit 1")) | {"data.bin": bytes(50_000)})
    assert said(repo) == ["50000"]


def test_ignored_paths_and_submodules_are_there_only_if_asked_for(repo, tmp_path):
    inner = Repo.create(tmp_path / "inner")
    inner.commit({"f": "recorded\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", inner.path, "sub")
    line = "a=mad b=su; cat ${a}e/f ${b}b/f; exit 1"
    repo.stage(config(shell(line)) | {".gitignore": "made/\n", "made/f": "made\n"})
    repo.write({"sub/f": "edited\n"})
    assert 'add `reads = ["made"]`' in said(repo)[-1]
    repo.stage(config(shell(line, 'reads = ["made/", "sub"]')))
    assert said(repo) == ["made", "recorded"]
    assert said(repo, "--staged", env={"GIT_INDEX_FILE": ".git/index"}) == ["made", "recorded"]


@pytest.mark.parametrize(
    "harm",
    [
        "rm -r a.txt ci",
        "echo ok >a.txt; git add -A; git -c user.name=a -c user.email=a commit -m x",
        "rm -rf .git",
        "rm a.txt; mkdir a.txt; touch new.txt",
        "echo x >.git/index",
        "rm -r ci; ln -s $LINTKIT_USER_ROOT/ci ci",
        "git checkout -b other; git stash; git gc",
    ],
)
def test_a_wild_tool_harms_neither_the_user_nor_another_tool_nor_the_next_run(repo, harm):
    repo.branch(config(shell(harm), script()) | {"ci/mine.py": FIND_BAD}, {"a.txt": "bad\n"})
    before = repo.contents()
    for options in ((), ("--only=mine",)):
        findings = repo.check(*options).json["findings"]
        assert [one["message"] for one in findings if one["check"] == "mine"] == ["bad word"]
    assert repo.contents() == before


@pytest.mark.parametrize("damage", ["edit", "delete", "state", "index", "killed"])
def test_a_damaged_checkout_gives_the_same_verdict(repo, cache, damage):
    killer = shell("echo ok >a.txt; kill -9 $PPID", name="killer")
    repo.write(config(script(), killer) | {"ci/mine.py": FIND_BAD, "a.txt": "bad\n"})
    expected = repo.check("--only=mine").json
    [home] = cache.glob("checkouts/*-0")
    if damage == "killed":
        assert repo.check("--only=killer").status == -9
    elif damage == "delete":
        next(home.glob("*/repo/a.txt")).unlink()
    else:
        name = {"edit": "*/repo/a.txt", "state": "state", "index": "*/.git-folder/index"}[damage]
        next(home.glob(name)).write_text("ok\n")
    assert repo.check("--only=mine").json == expected


def test_a_full_disk_or_an_unusable_cache_is_never_green(repo, cache):
    repo.write(config(script()) | {"ci/mine.py": FIND_BAD, "a.txt": "ok\n" * 9000 + "bad\n"})

    def small_disk():
        import resource  # Windows lacks it

        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    assert repo.check(preexec_fn=small_disk).status == 2
    assert repo.check().status == 1
    shutil.rmtree(cache)
    cache.write_text("")
    assert repo.check().status == 1


def test_eight_runs_at_once_each_get_their_own_verdict(repo, cache):
    repo.write(config(script()) | {"ci/mine.py": FIND_BAD})
    repo.stage({"a.txt": "bad\n"})
    repo.write({"a.txt": "ok\n"})
    with ThreadPoolExecutor(8) as pool:
        runs = pool.map(lambda option: repo.check(option).status, ["--staged", "--all"] * 4)
    assert list(runs) == [1, 0] * 4


def test_old_checkouts_are_evicted(repo, cache):
    old = cache / "checkouts" / "old-0"
    old.mkdir(parents=True)
    os.utime(old, (0, 0))
    repo.write(config(script()) | {"ci/mine.py": FIND_BAD, "a.txt": ""})
    assert repo.check().status == 0 and not old.exists()


def test_a_sparse_partial_clone_fetches_the_base_of_its_changes_in_one_request(repo, tmp_path):
    old = {"ci/mine.py": FIND_BAD, **{f"in/{n}.txt": f"bad {n}\n" for n in range(3)}}
    repo.branch(config(script()) | old | {f"out/{n}.txt": f"{n}\n" for n in range(30)})
    repo.commit({f"in/{n}.txt": f"bad {n}\nok\n" for n in range(3)})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "in", "ci")
    packs = set(clone.path.glob(".git/objects/pack/*.pack"))
    assert clone.check("--base=origin/master").status == 0
    assert len(set(clone.path.glob(".git/objects/pack/*.pack")) - packs) == 1
    assert clone.git("rev-list", "--objects", "--missing=print", "HEAD").count("?") == 30


@needs.linux
def test_after_random_moves_it_holds_what_git_would_check_out(repo, tmp_path):
    listing = "find . -path ./.git -prune -o -printf '%p %y %l' -type f -perm -100 -printf ' x' "
    listing += "-printf ' %s\\\\n' -o -type f -printf ' %s\\\\n' -o -printf '\\\\n' | sort; exit 1"
    repo.commit(config(shell(listing, "")))
    chance = random.Random(1)
    for _ in range(12):
        for _ in range(4):
            path = repo.path.joinpath(*chance.choices("ab", k=chance.randint(1, 3)))
            for parent in reversed((path, *path.parents)):
                if parent.is_symlink() or parent.is_file():
                    parent.unlink()
            shutil.rmtree(path, ignore_errors=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            if (kind := chance.randrange(4)) == 1:
                path.symlink_to("..")
            elif kind:
                path.write_text("x" * chance.randrange(9))
                path.chmod(chance.choice((0o644, 0o755)))
        repo.commit()
        fresh = repo.clone(tmp_path / "fresh")
        expected = fresh.paste(listing.replace("\\\\", "\\")).out.strip().split("\n")
        assert said(repo, "--all") == expected
        shutil.rmtree(fresh.path)


def test_after_random_edits_a_cached_run_equals_one_without_the_cache(repo):
    tables = preset("flake8"), preset("isort"), preset("ruff"), script(more='reads = ["words"]')
    source = FIND_BAD.replace('"bad"', 'open("words").read()')
    repo.branch(
        config(*tables) | {"ci/mine.py": source, "words": "bad", "a.py": "", "a.txt": "bad\n"}
    )
    choices = {
        "a.py": ["import aaa\nimport numpy\n", "import os\nx = 'a long enough line'\n", "x = (\n"],
        "pkg/b.py": ["import aaa\nimport numpy\n", "print(y)\n", None],
        "aaa/__init__.py": ["", None],
        ".flake8": ["[flake8]\nmax-line-length = 9\n", "[flake8]\nignore = F401\n", None],
        "pyproject.toml": ["[tool.isort]\nforce_grid_wrap=1", "[tool.ruff]\nextend='r.toml'", None],
        "r.toml": ["lint.select = ['I']\n", "lint.select = ['F']\n"],
        "a.txt": ["bad\nworse\n", "worse\n"],
        "words": ["bad", "worse"],
    }
    chance = random.Random(2)
    verdicts = set()
    for _ in range(10):
        for path in chance.sample(sorted(choices), 2):
            if (text := chance.choice(choices[path])) is None:
                repo.paste(f"rm -f {path}")
            else:
                repo.write({path: text})
        if chance.random() < 0.3:
            repo.commit()
        options = "--base=HEAD", "--skip=bidi"
        cached = repo.run(LINTKIT, "check", "--format=json", *options)
        assert (
            cached.json == repo.run(LINTKIT, "check", "--format=json", "--no-cache", *options).json
        )
        verdicts.add(cached.out)
    assert len(verdicts) > 5


def test_a_hook_that_always_rewrites_its_files_does_not_make_the_others_run_twice(repo, tmp_path):
    log = tmp_path / "calls"
    rewrite = hooks.local(
        "rewrite", """sh -c 'text=$(cat "$0"); echo "$text" > "$0"'""", files="txt"
    )
    reader = hooks.local("reader", f"sh -c 'echo >> {log}; ! grep bad a.txt'", pass_filenames=False)
    repo.commit(hooks.config(rewrite, reader) | {"a.txt": "one\n"})
    for text, failed in ("two\n", set()), ("three\n", set()), ("bad\n", {"reader"}):
        log.write_text("")
        repo.stage({"a.txt": text})
        assert hooks.failed(repo.check("--staged")) == failed
        assert text == "two\n" or log.read_text() == "\n"
