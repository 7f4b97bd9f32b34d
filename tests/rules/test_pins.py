import pytest

pytestmark = pytest.mark.quick

PIN = {"patches/.torch_pin": "#123\n"}


def levels(done):
    return [finding["level"] for finding in done.json["findings"]], done.status


@pytest.mark.parametrize(
    "options, expected",
    [
        ([], (["error"], 1)),
        (["--all"], (["error"], 1)),
        (["--base=HEAD"], (["error"], 1)),
        (["--base=release"], (["warning"], 0)),
        (["--base=release", "--target=master"], (["error"], 1)),
        (["--target=release"], (["warning"], 0)),
        (["--staged"], (["warning"], 0)),
    ],
)
def test_a_pin_is_an_error_only_on_its_way_to_a_protected_branch(repo, options, expected):
    repo.branch({})
    repo.git("branch", "release")
    repo.commit(PIN)
    assert levels(repo.check(*options)) == expected


def test_a_pin_that_the_base_already_had_or_that_is_excluded_still_fails(repo):
    repo.commit({**PIN, "lintkit.toml": 'exclude = ["patches/"]'})
    assert levels(repo.check()) == levels(repo.check("--staged")) == (["error"], 1)


def test_paths_and_branches_can_be_chosen(repo):
    config = '[pins]\npaths = ["/*.pin", "!keep.pin"]\nbranches = ["r[0-9]*"]\n'
    repo.commit({"lintkit.toml": config, "a.pin": "", "keep.pin": "", "sub/b.pin": "", **PIN})
    assert repo.check("--all").places == [("a.pin", 1)]
    assert levels(repo.check("--all")) == (["warning"], 0)
    assert levels(repo.check("--all", "--target=r2.4")) == (["error"], 1)


@pytest.mark.parametrize("state", ["write", "stage", "commit"])
def test_fix_never_deletes_a_pin_and_the_printed_command_does(repo, state):
    repo.branch({"sub/keep": ""})
    getattr(repo, state)(PIN)
    done = repo.lintkit("fix", cwd="sub")
    assert done.status == 1 and repo.read("patches/.torch_pin")
    [command] = [line for line in done.out.split("\n") if "rm " in line]
    assert repo.paste(command, cwd="sub").status == 0
    assert repo.check().status == 0


@pytest.mark.parametrize(
    "config, options", [("", ["--target=origin/master"]), ('base = "origin/develop"', [])]
)
def test_a_remotes_name_does_not_unprotect_a_branch(repo, config, options):
    repo.branch({"lintkit.toml": config}, PIN)
    for name in ("master", "develop"):
        repo.git("update-ref", f"refs/remotes/origin/{name}", "HEAD")
    assert levels(repo.check(*options)) == (["error"], 1)
