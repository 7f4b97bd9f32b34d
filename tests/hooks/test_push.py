from tests.hooks.conftest import OLD
from tests.support.repo import Repo

BAD, GOOD = OLD + "new=2\n", OLD + "new = 2\n"


def push(repo, *refs):
    return repo.attempt("push", "origin", *refs)


def publish_both_branches(repo):
    repo.commit({"a.py": GOOD})
    repo.git("push", "--no-verify", "origin", "topic")
    repo.git("switch", "master")
    repo.commit({"theirs.py": "t=1\n"})
    repo.git("push", "--no-verify", "origin", "master")


def test_a_push_is_judged_by_its_commits_and_not_by_the_work_tree(guarded):
    guarded.commit({"a.py": BAD})
    refused = push(guarded, "topic")
    assert refused.status != 0 and "+new = 2" in refused.all and "+old = 1" not in refused.all
    assert guarded.paste(refused.fix_command).status == 0
    assert guarded.read("a.py") == GOOD
    assert push(guarded, "topic").status != 0
    guarded.commit()
    guarded.write({"a.py": BAD})
    assert push(guarded, "topic").status == 0


def test_a_branch_that_is_not_checked_out_is_judged(guarded):
    guarded.commit({"b.py": "b=1\n"})
    guarded.git("switch", "master")
    refused = push(guarded, "topic")
    assert refused.status != 0 and "+b = 1" in refused.all and "not checked out" in refused.all


def test_a_pin_may_reach_a_topic_branch_but_not_master_even_when_gone_from_the_disk(guarded):
    guarded.commit({".torch_pin": "#1\n"})
    allowed = push(guarded, "topic")
    assert allowed.status == 0 and "A pin is fine during review" in allowed.all
    (guarded.path / ".torch_pin").unlink()
    refused = push(guarded, "topic:master")
    assert refused.status != 0 and "A pin must not reach master" in refused.all


def test_a_forced_push_after_a_rebase_does_not_answer_for_master(guarded):
    publish_both_branches(guarded)
    guarded.git("rebase", "master", "topic")
    guarded.commit({"b.py": "b=1\n"})
    refused = push(guarded, "+topic")
    assert refused.status != 0 and "b.py" in refused.all and "theirs.py" not in refused.all


def test_a_merge_of_master_is_not_blamed_and_not_fixed(native):
    publish_both_branches(native)
    native.git("switch", "topic")
    native.git("merge", "--no-edit", "master")
    native.commit({"b.py": "b=1\n"})
    native.paste(push(native, "topic").fix_command)
    assert native.git("diff", "--name-only") == "b.py"


def test_what_slipped_onto_a_topic_branch_is_still_new_to_master(native):
    native.commit({"a.py": BAD})
    native.git("push", "--no-verify", "origin", "topic")
    assert "+new = 2" in push(native, "topic:master").all


def test_every_ref_of_a_push_is_judged(native):
    native.commit({"a.py": GOOD})
    native.git("switch", "-c", "worse")
    native.commit({"b.py": "b=1\n"})
    refused = push(native, "topic", "worse")
    assert refused.status != 0 and "PASSED" in refused.all and "+b = 1" in refused.all


def test_a_tag_is_judged_but_not_protected(native):
    native.commit({".torch_pin": "#1\n"})
    native.git("tag", "-a", "-m", "tag", "master-tag")
    native.git("tag", "a-blob", "HEAD:a.py")
    assert push(native, "--tags").status == 0
    native.commit({"a.py": BAD})
    native.git("tag", "v2")
    assert "+new = 2" in push(native, "v2").all


def test_a_deletion_has_nothing_to_judge(guarded):
    guarded.commit({"a.py": BAD})
    guarded.git("push", "--no-verify", "origin", "topic")
    assert push(guarded, ":topic").status == 0


def test_a_forced_push_over_commits_that_were_never_fetched_is_judged(native, tmp_path):
    other = Repo(tmp_path / "remote").clone(tmp_path / "other")
    other.commit({"theirs.py": "t = 1\n"})
    other.git("push", "origin", "master")
    native.commit({"a.py": BAD})
    refused = push(native, "+topic:master")
    assert "+new = 2" in refused.all and "+old = 1" not in refused.all


def test_the_first_push_of_a_history_is_judged_whole(guarded, tmp_path):
    Repo.create(tmp_path / "empty", "--bare")
    guarded.git("remote", "remove", "origin")
    guarded.git("remote", "add", "origin", str(tmp_path / "empty"))
    refused = push(guarded, "master")
    assert refused.status != 0 and "+old = 1" in refused.all


def test_input_that_is_not_from_git_is_an_error(native):
    for line in (b"nonsense\n", b"a " + b"1" * 40 + b" refs/heads/a " + b"0" * 40):
        assert native.lintkit("hook", "pre-push", stdin=line).status == 2
