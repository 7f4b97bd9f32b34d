import collections
import json
import os
import re
from pathlib import Path

import pytest

from lintkit.engine.result import Result
from lintkit.git.repository import Repository
from lintkit.git.snapshot import Snapshot
from lintkit.github import markdown, report
from lintkit.github.actions import annotations
from lintkit.model.findings import Finding
from lintkit.report.commands import Audience
from lintkit.selection import compare
from tests.github.samples import CLEAN, MESSY, code_blocks, numbered, prose
from tests.support import needs
from tests.support.github_job import commands_in
from tests.support.repo import BIN

HOSTILE = {
    "::error::`@everyone`, ##[error]<b>%0A.py": (
        's = """\n::error::forged\n ##[warning]forged\n```\n@everyone\n"""\nx=1\n'
        f't = """\n{"`" * 300}\n@everyone\r::error::forged\n"""\ny=1\n'
    ),
    "::error::@everyone\n::error::broken.py": "def (:\n",
    "b.py": "x=1  # ##[error]forged\n",
}


def test_a_finding_is_annotated_with_its_fix(project):
    done = project.propose(CLEAN, MESSY).lintkit("check")
    [(level, place, message)] = done.commands
    assert (level, place["file"], place["line"], place["endLine"]) == ("error", "a.py", "2", "2")
    assert "-b=2\n+b = 2" in message and "lintkit fix --base" in message
    assert "-b=2\n+b = 2" in done.out
    assert (done.status, done.outputs["verdict"], done.outputs["count"]) == (1, "failed", "1")


def test_a_column_and_a_code_are_shown_and_a_finding_needs_no_place(repo):
    findings = [
        Finding("flake8", "a.py", 3, 3, "Unused.", column=7, code="F401"),
        Finding("mypy", "a.py", 4, 6, "Wrong.", column=2),
        Finding("script", "", 0, 0, "It failed."),
    ]
    result = Result(compare.whole(Snapshot(Repository(str(repo.path))), None), findings)
    log = "".join(annotations.render(result, Audience()))
    assert [place for _, place, _ in commands_in(log)] == [
        {"file": "a.py", "line": "3", "endLine": "3", "col": "7", "title": "lintkit (flake8/F401)"},
        {"file": "a.py", "line": "4", "endLine": "6", "title": "lintkit (mypy)"},
        {"title": "lintkit (script)"},
    ]
    page = markdown.document([], report.of_result(result, Audience()), [], 10_000)
    assert "in `a.py:3:7`, from `flake8/F401`" in page and "**Error**, from `script`" in page


def test_a_pass_has_no_annotation_and_no_patch(project):
    done = project.propose(CLEAN, {"b.py": "b = 1\n"}).lintkit("check")
    assert (done.status, done.commands, done.outputs["verdict"]) == (0, [], "passed")
    assert "PASSED" in done.summary and "patch" not in done.outputs


@needs.posix
def test_the_summarys_command_and_the_patch_work_in_the_contributors_clone(project):
    job = project.propose({"a.py": numbered(9, {1})}, {"a.py": numbered(9, {1, 9})}, source="kim/w")
    done = job.lintkit("check")
    assert "-v9=9\n+v9 = 9\n" in code_blocks(done.summary, "diff")[0]
    path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for command in (code_blocks(done.summary, "sh")[0], f"git apply {done.outputs['patch']}"):
        assert project.work.paste(command, env=path).status == 0
        assert project.work.read("a.py") == numbered(9, {1})
        project.work.git("restore", ".")


@needs.posix
def test_names_and_texts_cannot_forge_a_command_or_mention_anyone(project):
    project.commit("master", CLEAN)
    project.commit("@everyone`", CLEAN)
    project.commit("topic", HOSTILE)
    job = project.pull_job(project.open_pull(base="@everyone`"))
    done = job.lintkit("check")
    assert {place["file"] for _, place, _ in done.commands} == set(HOSTILE)
    assert len(done.commands) == len(job.check().places) + 1
    job.act("review", done.outputs["report"])
    posted = [one["body"] for one in project.github.comments + project.github.review_comments]
    assert len(posted) > 1 and "@everyone" in done.summary
    for page in (done.summary, *posted):
        assert not re.search("@everyone|forged|<b>", prose(page))
        assert "`" * 255 not in page


@needs.posix
@pytest.mark.parametrize("report_format", ["text", "json", "patch", "sarif", "gitlab"])
def test_no_other_format_lets_a_command_into_the_log(project, report_format):
    done = project.propose(CLEAN, HOSTILE).lintkit("check", "--format", report_format)
    assert (done.status, done.commands) == (2, [])
    if report_format == "json":
        assert {path for path, _ in done.places} < set(HOSTILE)


def test_five_thousand_findings_stay_inside_every_limit(project, github):
    files = {
        f"f{n:02}.cpp": "\n".join(f"int  {'v' * 50}{n}_{i};\n\nint ok;\n" for i in range(100))
        for n in range(50)
    }
    job = project.propose(CLEAN, files)
    done = job.lintkit("check")
    assert done.outputs["count"] == "5000"
    assert collections.Counter(name for name, _, _ in done.commands) == {"error": 10, "notice": 1}
    assert len({place.get("file") for _, place, _ in done.commands}) == 11
    assert "leave out 4990 findings" in done.commands[-1][2]
    assert len(done.summary.encode()) <= 2**20
    assert accounted_for(done.summary) == 5000
    assert len(json.loads(Path(done.outputs["sarif"]).read_text())["runs"][0]["results"]) == 5000

    assert job.act("review", done.outputs["report"]).status == 0
    [comment] = github.comments
    assert len(comment["body"].encode()) < 65536 and "Left out" in comment["body"]
    assert len(github.review_comments) == 30 and accounted_for(comment["body"]) == 4970
    job.act("review", done.outputs["report"])
    assert len(github.writes) == 2


def accounted_for(page):
    left_out = re.search(r"Left out for lack of room: (\d+) findings", page)
    return page.count("\n-int  ") + (int(left_out[1]) if left_out else 0)


def test_a_long_diff_is_cut_to_fit_its_annotation_and_the_room_left_in_the_summary(project):
    job = project.propose(CLEAN, {"a.cpp": f"int  {'v' * 9000};\n"})
    summary = job.temp / "shared-summary"
    summary.write_text("." * (2**20 - 5000))
    done = job.lintkit("check", env={"GITHUB_STEP_SUMMARY": str(summary)})
    assert len(done.commands[0][2]) <= 4096
    assert summary.stat().st_size <= 2**20 and "room: 1 finding." in summary.read_text()
