import pytest

from lintkit.config.settings import PullRequestSettings, Section
from lintkit.rules.pull_request import Description

pytestmark = pytest.mark.quick

SECTIONS = Section("PR types", ("New features", "Bug fixes", "Others")), Section("Description")


def faults(body):
    return [one.message for one in Description(PullRequestSettings(SECTIONS), body).judge()]


def body(kind="Bug fixes", description="Fixes a crash."):
    return f"### PR types\n{kind}\n\n### Description\n{description}\n"


@pytest.mark.parametrize(
    "text",
    [
        body(),
        "\ufeff" + body().replace("\n", "\r\n"),
        f"Some text first.\n\n{body()}",
        "# pr TYPES:\nothers\n\n**Description**\uff1a\n---\n修复了崩溃\n",
        body("<!-- One of [ New features | Others ] -->\nBug fixes"),
        body("<!--\nOne of:\n\n### Others\n--> Bug fixes <!-- here -->"),
        body("bug FIXES, Others\uff0cnew features"),
        body("- `Bug fixes`\n- **Others**"),
        body("- [x] Bug fixes\n- [ ] Something else"),
        body(description="#### Cause\nA null pointer."),
        body(description="```\nf()\n```"),
        body(description='<img src="a.png">'),
        body(description="![](a.png)"),
    ],
)
def test_this_description_passes(text):
    assert faults(text) == []


def test_an_empty_description_lacks_each_section_by_name():
    first, second = faults("")
    assert 'no section "PR types"' in first and 'no section "Description"' in second


@pytest.mark.parametrize("wrap", ["```\n{}\n```", "<!--\n{}\n-->", "> {}"])
def test_a_heading_in_a_fence_a_comment_or_a_quotation_is_not_one(wrap):
    [fault] = faults(wrap.format("### Description") + "\n\nText.\n### PR types\nOthers\n")
    assert 'no section "Description"' in fault


@pytest.mark.parametrize("text", ["", "<!-- Say what\n\nyou did. -->", "<br>", "### Next\nText."])
def test_a_section_with_nothing_to_read_is_empty(text):
    assert faults(body(description=text)) == [
        'The section "Description" of the pull request description is empty.'
    ]


def test_another_required_section_does_not_fill_one_whatever_its_level():
    [fault] = faults("# Description\n### PR types\nOthers\n")
    assert "is empty" in fault


@pytest.mark.parametrize("kind, cause", [("Others, Bugs", '"Bugs"'), ("- [ ] Others", "is empty")])
def test_a_wrong_or_missing_value_lists_the_choices(kind, cause):
    [fault] = faults(body(kind))
    assert cause in fault and fault.endswith("New features, Bug fixes, Others.")
