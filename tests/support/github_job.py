"""A project on the stand-in for GitHub, and jobs that check it out as the runner does."""

import json
import re
import tempfile
import time
import urllib.parse
from base64 import b64encode
from pathlib import Path

from tests.support.github_server import NAME, TOKEN, GitHub
from tests.support.repo import Repo

ZEROS = "0" * 40
_LOGIN = "AUTHORIZATION: basic " + b64encode(f"x-access-token:{TOKEN}".encode()).decode()


class Project:
    """`work` is where people commit."""

    def __init__(self, folder):
        self.folder = folder
        self.work = Repo.create(folder / "work")
        self.origin = Repo.create(folder / "origin", "--bare")
        self.origin.git("config", "receive.denyNonFastForwards", "true")
        self.github = GitHub(self.origin)

    def publish(self, source, ref):
        self.origin.git("fetch", "--quiet", "--no-tags", str(self.work.path), f"+{source}:{ref}")

    def commit(self, branch, files=None):
        """Commits to a branch, which starts at master if it is new, and publishes it."""
        if self.work.git("branch", "--list", branch):
            self.work.git("switch", "--quiet", branch)
        elif branch != "master":
            self.work.git("switch", "--quiet", "-c", branch, "master")
        commit = self.work.commit(files)
        self.publish(branch, f"refs/heads/{branch}")
        return commit

    def open_pull(self, branch="topic", base="master", source=NAME, body=None):
        number = len(self.github.pulls) + 1
        ref = f"refs/heads/{branch}"
        if source != NAME:
            self.origin.git("update-ref", "-d", ref)
            self.publish(branch, ref := f"refs/pull/{number}/head")
        self.github.pulls[number] = {
            "branch": branch,
            "ref": ref,
            "source": source,
            "body": body,
            "base": base,
            "base_sha": self.origin.git("rev-parse", base),
        }
        return number

    def fork(self, base, change, name="kim/widgets"):
        """A fork with a pull request from its branch topic."""
        self.commit("master", base)
        self.commit("topic", change)
        fork = self.github.forks[name] = self.work.clone(self.folder / "fork", "--bare")
        self.open_pull(source=name)
        return fork

    def propose(self, base, change, **options):
        """A job for a new pull request."""
        self.commit("master", base)
        self.commit("topic", change)
        return self.pull_job(self.open_pull(**options))

    def pull_job(self, number=1, name="pull_request", **options):
        pull = self.github.pull(number)
        parents = self.origin.git("rev-parse", pull["base"]["ref"]), pull["head"]["sha"]
        tree = self.origin.git("merge-tree", "--write-tree", *parents)
        merge = self.origin.git(
            "commit-tree", tree, "-p", parents[0], "-p", parents[1], "-m", "Merge"
        )
        self.origin.git("update-ref", ref := f"refs/pull/{number}/merge", merge)
        return Job(self, name, {"pull_request": pull}, merge, ref, **options)

    def push_job(self, ref, before=ZEROS, forced=False):
        after = self.origin.git("rev-parse", ref)
        event = {
            "ref": ref,
            "before": before,
            "after": after,
            "forced": forced,
            "head_commit": None,
        }
        return Job(self, "push", event, self.origin.git("rev-parse", f"{ref}^0"), ref)

    def job(self, name, event=None, ref="refs/heads/master", **options):
        return Job(self, name, event or {}, self.origin.git("rev-parse", ref), ref, **options)

    def job_after(self, number=1, event="pull_request", **options):
        """The `workflow_run` job that follows a pull request's."""
        head = self.github.pull(number)["head"]
        run = {
            "id": 7,
            "event": event,
            "head_sha": head["sha"],
            "head_branch": head["ref"],
            "head_repository": head["repo"],
            "pull_requests": [],
        }
        return self.job("workflow_run", {"workflow_run": run}, **options)


class Job:
    def __init__(self, project, name, event, sha, ref, checkout=True, keep_credentials=True):
        self.temp = Path(tempfile.mkdtemp(dir=project.folder))
        self.repo = Repo(tempfile.mkdtemp(dir=project.folder))
        self.event = event | {"repository": {"full_name": NAME, "default_branch": "master"}}
        self.event_file = self.temp / "event.json"
        self.event_file.write_text(json.dumps(self.event))
        server = project.github.url
        self.env = {
            "CI": "true",
            "GITHUB_ACTIONS": "true",
            "GITHUB_API_URL": f"{server}/api/v3",
            "GITHUB_GRAPHQL_URL": f"{server}/api/graphql",
            "GITHUB_SERVER_URL": server,
            "GITHUB_REPOSITORY": NAME,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(self.event_file),
            "GITHUB_JOB": "this-job",
            "GITHUB_REF": ref,
            "GITHUB_SHA": sha,
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_WORKSPACE": str(self.repo.path),
            "RUNNER_TEMP": str(self.temp),
            "GH_TOKEN": "",
            "no_proxy": "127.0.0.1",
        }
        if checkout:
            git, header = self.repo.git, f"http.{server}/.extraheader"
            git("init", "--quiet")
            git("remote", "add", "origin", f"{server}/{NAME}")
            git("config", header, _LOGIN)
            tracking = re.sub("^refs/(heads|(?=pull))/?", "refs/remotes/origin/", ref)
            git(
                "fetch",
                "-q",
                "--no-tags",
                "--depth=1",
                "origin",
                f"+{sha}:{tracking}",
                env=self.env,
            )
            git("checkout", "--quiet", "--detach", sha)
            if not keep_credentials:
                git("config", "--unset", header)

    def step(self, run, *args, env=None, **options):
        """Runs a step, and adds what the runner would collect from it."""
        for name in ("output", "summary"):
            (self.temp / name).write_bytes(b"")
        began = time.perf_counter()
        done = run(*args, env=self.env | (env or {}), **options)
        done.seconds = time.perf_counter() - began
        written = (self.temp / "output").read_text(encoding="utf-8")
        found = re.findall(r"^([\w-]+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)$", written, re.M | re.S)
        done.outputs = {name: plain or delimited for name, plain, _, delimited in found}
        done.summary = (self.temp / "summary").read_text(encoding="utf-8")
        done.commands = commands_in(done.out) + commands_in(done.err)
        return done

    def lintkit(self, *args, token=TOKEN, env=None):
        return self.step(self.repo.lintkit, *args, env={"GITHUB_TOKEN": token, **(env or {})})

    def check(self, *args, **options):
        return self.lintkit("check", "--format=json", *args, **options)

    def report(self, *args):
        return self.lintkit("check", *args).outputs["report"]

    def act(self, command, report=None, **options):
        return self.lintkit("github", command, "--report", report or self.report(), **options)


def commands_in(log):
    """(name, properties, message) of each command that the runner would act on."""
    commands, resume = [], None
    for line in re.split(r"\r\n?|\n", log):
        found = re.match(r"\s*::([\w-]+) ?(.*?)::(.*)", line)
        found = found or re.search(r"##\[([\w-]+) ?(.*?)\](.*)", line)
        if not found:
            continue
        name, listed, message = found.groups()
        if resume:
            resume = None if name == resume else resume
        elif name == "stop-commands":
            resume = message
        else:
            pairs = (pair.partition("=") for pair in listed.split(",") if pair)
            properties = {key: urllib.parse.unquote(value) for key, _, value in pairs}
            commands.append((name, properties, urllib.parse.unquote(message)))
    assert resume is None, "commands were left stopped"
    return commands
