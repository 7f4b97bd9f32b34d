"""Reads the trigger of a GitLab pipeline from its predefined variables."""

import os
import re

from lintkit.git.repository import Repository
from lintkit.model.errors import LintkitError
from lintkit.selection.trigger import Cause, Proposal, Push, Queued, Schedule, Trigger, existing


def trigger(repo: Repository) -> Trigger | None:
    """Reads why the pipeline runs. Gives None in another repository, such as one the job cloned."""
    project = os.environ.get("CI_PROJECT_DIR")
    if not project or os.path.realpath(project) != repo.root:
        return None
    commit = _commit("CI_COMMIT_SHA")
    target = _text("CI_COMMIT_BRANCH")
    cause: Cause | None = None
    if branch := _text("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"):
        target = branch
        train = _text("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train"
        if train and (base := _commit("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")):
            cause = Queued(base)
        else:
            # Not the branch itself: in a fork's pipeline, `origin` has only the fork's copy of it.
            cause = Proposal(branch, _commit("CI_MERGE_REQUEST_DIFF_BASE_SHA"), commit)
            commit = _commit("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or commit
    elif _text("CI_PIPELINE_SOURCE") == "schedule":
        cause = Schedule()
    elif target and (before := _commit("CI_COMMIT_BEFORE_SHA")):
        cause = Push(target, before, may_be_forced=True)
    return Trigger(cause, commit, target, _text("CI_DEFAULT_BRANCH"))


def _text(variable: str) -> str | None:
    return os.environ.get(variable) or None


def _commit(variable: str) -> str | None:
    """Checks the form of a commit's id, because it goes on git's command line."""
    value = os.environ.get(variable, "")
    if not re.fullmatch("|[0-9a-f]{40}|[0-9a-f]{64}", value):
        raise LintkitError(f"{variable} is not a commit id. Does the pipeline override it?")
    return existing(value)
