"""Reads what git knows about hooks: their folder, and the settings that lintkit keeps for them."""

import os

from lintkit.git.repository import Repository

#: The shell command that starts lintkit. The scripts in hooks/ read it.
_COMMAND = "lintkit.command"
_FIX = "lintkit.fix"


def hooks_folder(repo: Repository) -> str:
    return os.path.normpath(repo.on_disk(repo.git("rev-parse", "--git-path", "hooks")))


def hooks_path_scope(repo: Repository) -> str | None:
    """Names the config that sets `core.hooksPath`, such as `local`, or gives None."""
    answer = repo.ask("config", "--show-scope", "--get", "core.hooksPath")
    return answer.partition("\t")[0] if answer else None


def is_tracked(repo: Repository, file: str) -> bool:
    return bool(repo.ask("ls-files", "--", f":(literal){file}"))


def recorded_command(repo: Repository) -> str | None:
    return repo.ask("config", "--get", _COMMAND)


def record_command(repo: Repository, command: str) -> None:
    repo.git("config", "--local", "--replace-all", _COMMAND, command)


def fixes_commits(repo: Repository) -> bool:
    return repo.ask("config", "--type=bool", "--get", _FIX) == "true"


def record_fixing(repo: Repository, fixes: bool) -> None:
    repo.git("config", "--local", "--replace-all", _FIX, str(fixes).lower())


def forget_settings(repo: Repository) -> None:
    for key in (_COMMAND, _FIX):
        repo.ask("config", "--local", "--unset-all", key)


def has_temporary_index() -> bool:
    """Tells whether a commit hook was given an index that git drops if the commit fails.

    `git commit -a` and `git commit PATH` do that.
    """
    return os.environ.get("GIT_INDEX_FILE", "").endswith(".lock")


def commits_named_paths() -> bool:
    """Tells whether a commit hook runs for `git commit PATH`, whose index git drops in any case."""
    return os.path.basename(os.environ.get("GIT_INDEX_FILE", "")).startswith("next-index-")
