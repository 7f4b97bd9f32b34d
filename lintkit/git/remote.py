"""Fetches single commits and branches from `origin`, and adds one commit to a branch there."""

import os

from lintkit.git.repository import Call, GitError, Repository
from lintkit.model.errors import LintkitError

NAME = "origin"
_HELPER = '!f() { echo username=x-access-token; echo "password=$LINTKIT_GIT_TOKEN"; }; f'


def credentials(server: str, token: str, overriding: bool = False) -> dict[str, str]:
    """Gives the variables with which git offers `token` to `server` alone, and stores it nowhere.

    A header that the checkout left in git's config comes first, unless this is `overriding`.
    """
    # An empty value clears what the config files have.
    settings = [(f"credential.{server}.helper", value) for value in ("", _HELPER)]
    if overriding:
        settings.append((f"http.{server}/.extraheader", ""))
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env = {"LINTKIT_GIT_TOKEN": token, "GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings, first):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env


def clone_commit(url: str, commit: str, folder: str, env: dict[str, str]) -> Repository:
    """Makes the empty `folder` a clone that holds one commit, and has no files checked out."""
    hash_name = "sha256" if len(commit) == 64 else "sha1"
    Call(("init", "--quiet", f"--object-format={hash_name}"), folder, os.environ).output()
    repo = Repository(folder, env)
    repo.git("remote", "add", NAME, url)
    repo.fetch("--depth=1", NAME, commit)
    return repo


def fetch_commit(repo: Repository, name: str, what: str) -> str:
    """Gives the commit of the full id `name`, fetched without its history if the clone lacks it."""
    if not repo.commit(name):
        _fetch(repo, name, f"{what} ({name[:10]})")
    if commit := repo.commit(name):
        return commit
    raise LintkitError(f"{what} ({name[:10]}) is not a commit")


def fetch_branch(repo: Repository, branch: str) -> str:
    """Fetches the tip of a branch. A clone that is used again may hold an old one."""
    ref = f"refs/remotes/{NAME}/{branch}"
    try:
        _fetch(repo, f"+refs/heads/{branch}:{ref}", f"the branch {branch}")
    except GitError:
        # A job that fetched everything need not have kept its credentials.
        if repo.shallow or not repo.commit(ref):
            raise
    return fetch_commit(repo, ref, f"the branch {branch}")


def _fetch(repo: Repository, wanted: str, what: str) -> None:
    try:
        repo.fetch_tip(NAME, wanted)
    except GitError as error:
        raise GitError(f"cannot fetch {what} from {NAME}: {error}") from None


def advance(repo: Repository, branch: str, commit: str, env: dict[str, str]) -> bool:
    """Moves `branch` from the parent of `commit` to `commit`. False if it is anywhere else."""
    [parent] = repo.parents(commit)
    ref = f"refs/heads/{branch}"
    env = {**env, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}

    def is_at_parent() -> bool:
        return f"{parent}\t{ref}" in repo.git("ls-remote", NAME, ref, env=env).split("\n")

    if not is_at_parent():
        return False
    # A lease on the parent allows this one fast-forward and nothing else. A plain push would
    # also bring back a branch that was deleted, or commits that were taken off it.
    options = f"--force-with-lease={ref}:{parent}", "--no-verify", "--no-follow-tags"
    try:
        repo.git("push", *options, NAME, f"{commit}:{ref}", env=env)
    except GitError:
        if is_at_parent():
            raise
        return False
    return True
