"""A file keeps its history when it is moved and edited."""

import pytest

pytestmark = pytest.mark.quick

LICENCE = "".join(f"// Clause {n} says that term{n} holds, as does rule{n}.\n" for n in range(150))


@pytest.mark.parametrize("state", ["untracked", "staged", "committed"])
def test_files_that_share_a_long_header_each_keep_their_own_history(repo, state):
    files = {n: f"{LICENCE}int  value{n}={n};\n" for n in range(40)}
    repo.branch({f"old/{n}.cc": text for n, text in files.items()})
    repo.git("rm", "--quiet", "-r", "old")
    repo.write({f"new/{n}.cpp": f"{text}int added;\n" for n, text in files.items()})
    if state != "untracked":
        repo.stage({}) if state == "staged" else repo.commit()
    done = repo.check()
    assert done.status == 0 and done.json["checked"]["clang-format"] == 40


@pytest.mark.parametrize("selection", [[], ["--staged"]])
def test_what_git_takes_for_a_rename_is_one_however_few_its_words(repo, selection):
    old = "x=[0, 0, 0, 0, 0, 0, 0, 0]\n" * 20
    repo.branch({"a.py": old})
    repo.git("mv", "a.py", "b.py")
    repo.stage({"b.py": old + "print(one, two, three, four, five, six)\n"})
    assert repo.git("status", "--short").startswith("R")
    assert repo.check(*selection).status == 0


def test_a_push_too_goes_by_what_git_takes_for_a_rename(repo):
    old = "x=[0, 0, 0, 0, 0, 0, 0, 0]\n" * 20
    repo.branch({"a.py": old})
    repo.git("mv", "a.py", "b.py")
    tip = repo.commit({"b.py": old + "print(one, two, three, four, five, six)\n"})
    pushed = f"refs/heads/topic {tip} refs/heads/topic {'0' * 40}\n".encode()
    done = repo.lintkit("hook", "pre-push", stdin=pushed)
    assert done.status == 0 and "Ran 1 tool" in done.out
